import tempfile

import pytest

from lang.codes import Pair
from server.usecases.replaying.replay import best_match
from server.usecases.throwaway import throwaway
from tmx.segment import Segment

PAIRS = [
    (Segment.parse(source), Segment.parse(target))
    for source, target in [
        ("The valve is closed.", "Das Ventil ist zu."),
        ("The pump has stopped.", "Die Pumpe steht."),
        ("The valve is closed.", "Das Ventil ist geschlossen."),
        ("The valve is closed.", "Das Ventil ist zu."),
        ("The valve is closed.", "Ventil geschlossen."),
        ("The pumps have stopped.", "Die Pumpen stehen."),
    ]
]
EN_DE = Pair("en", "de")


def recall_in_order(pairs, pair, history, progress=lambda *_: None):
    with throwaway(pairs[:history], pair) as past:
        return past.recall_then_learn(pairs[history:], progress)


@pytest.mark.parametrize("history", [0, 2, 4])
def test_a_segment_meets_all_earlier_ones_and_never_itself(history):
    found = [best_match(recalled) for recalled in recall_in_order(PAIRS, EN_DE, history)]
    assert len(found) == len(PAIRS) - history
    assert found[-1] == (pytest.approx(100 * 40 / 44), PAIRS[1][1])
    repeats = range(max(history, 2), 5)
    previous = {2: 0, 3: 2, 4: 3}
    assert [found[turn - history] for turn in repeats] == [
        (100, PAIRS[previous[turn]][1]) for turn in repeats
    ]


def test_the_first_segment_meets_an_empty_memory():
    (first,) = recall_in_order(PAIRS[:1], EN_DE, 0)
    assert best_match(first) == (0, Segment())


def test_the_memory_is_thrown_away(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TASHIH_DATABASE_URL", "not an address")
    during = []
    recall_in_order(PAIRS, EN_DE, 2, lambda *_: during.extend(tmp_path.glob("*/*.db")))
    assert during
    assert not list(tmp_path.iterdir())
