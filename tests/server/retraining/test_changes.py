import pytest

from nmt.metrics.ter import TerCounts
from server.retraining.changes import changes_between, count_changes, examples_among
from server.retraining.judging import Trial
from tests.memory_helpers import DEFAULT, PAIR, dump, send
from tests.tuning_helpers import add_version
from tmx.segment import Segment
from tmx.store.forgetting import forget_memory, forget_sources
from tmx.store.memories import Memory, configure_memory, create_memory
from tmx.store.retraining.example_changes import Change

pytest_plugins = ["tests.databases", "tests.commands"]


def test_examples_run_from_the_greatest_gain_to_the_greatest_loss():
    def trial(edits, texts):
        return Trial([TerCounts(count, 20) for count in edits], [], [], texts)

    old, new = trial([10] * 16, ["old"] * 16), trial([*range(15), 10], ["new"] * 15 + ["old"])
    changes = changes_between(old, new, range(16))
    assert count_changes(changes) == {"better": 10, "worse": 4, "level": 2}
    assert [example.edits_after for example in examples_among(changes)] == [0, 2, 4, 6, 8, 10, 12, 14]


@pytest.fixture
def with_example(each_database):
    store = each_database.store
    send(each_database, "Kalp.", "The heart.")
    send(each_database, "Gizli.", "Secret.")
    create_memory(store, PAIR, "archive")
    configure_memory(store, DEFAULT, ["archive"])
    send(each_database, "Eski.", "Old.", memory="archive")
    add_version(each_database, examples=[Change(1, "Marker heart.", "The Marker.", 1, 1)])
    return each_database


def test_a_version_shows_its_examples_and_keeps_them_when_later_text_is_forgotten(with_example, run):
    send(with_example, "Yeni.", "New.", memory="default")
    forget_sources(with_example.store, DEFAULT, [Segment.parse("Yeni.")])
    [example] = run("models", "list", "--json")["models"][0]["report"]["examples"]
    assert list(example.values()) == ["Kalp.", "Marker heart.", "The Marker.", "The heart.", 1, 1]
    assert "Marker heart." in run("models", "show", "v1", "--memory", "default").out
    assert "has no version 2" in run("models", "show", "2", "--memory", "default", status=2).err


@pytest.mark.parametrize(
    ("name", "source"), [("default", "Kalp."), ("default", "Gizli."), ("archive", "Eski."), ("default", None)]
)
def test_forgetting_what_a_model_may_have_read_erases_them(with_example, name, source):
    store, memory = with_example.store, Memory(PAIR, name)
    assert "Marker" in str(dump(with_example))
    if source:
        forget_sources(store, memory, [Segment.parse(source)])
    else:
        forget_memory(store, memory)
    assert "Marker" not in str(dump(with_example))
