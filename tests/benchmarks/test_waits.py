import pytest

from benchmarks.waits import commands, requests
from benchmarks.waits.__main__ import grows_too_fast
from benchmarks.waits.client import untimed_routes


def test_every_command_and_route_is_timed():
    """A new one needs a line in benchmarks/waits/commands.py or requests.py."""
    assert [*commands.untimed_commands(), *untimed_routes()] == []


def test_what_is_left_out_is_noticed(monkeypatch):
    monkeypatch.delitem(commands.JOURNEYS, "corpora")
    monkeypatch.delitem(requests.JOURNEYS, "model-pages")

    assert "corpus split" in commands.untimed_commands()
    assert {"GET /api/v1/schedule", "PUT /api/v1/schedule"} <= set(untimed_routes())


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ((0.5, 0.45, 0.6), False),
        ((0.5, 1.5, 10.5), False),
        ((0.5, 1.5, 50), True),
        ((0.002, 0.02, 1.8), True),
    ],
    ids=["noise", "linear", "quadratic", "a quadratic request"],
)
def test_growth_is_judged_without_the_overhead(times, expected):
    assert grows_too_fast(*times) is expected
