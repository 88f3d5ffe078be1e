import pytest

from server.usecases.replaying.scores import SYSTEMS, by_band, score_turn, stretches, ter_by_system
from tmx.segment import Segment


def turn(learned=0, match=0, output="a", target="a"):
    outputs = dict.fromkeys(SYSTEMS, Segment.parse(output))
    return score_turn(learned, Segment.parse("source"), Segment.parse(target), match, outputs)


def test_counts_are_added_and_tags_ignored():
    turns = [turn(output="x"), turn(output="<b0>a</b0> b c", target="a b <b0>c</b0>")]
    assert ter_by_system(turns) == dict.fromkeys(SYSTEMS, 25)


def test_a_score_is_never_rounded_up_into_a_band():
    bands = by_band([turn(match=score) for score in (0, 84.9, 85, 99.9, 100, 49.9)])
    assert [(band, [t.match for t in turns]) for band, turns in bands.items()] == [
        ("100", [100]),
        ("95-99", [99.9]),
        ("85-94", [85]),
        ("75-84", [84.9]),
        ("0-49", [0, 49.9]),
    ]


@pytest.mark.parametrize(("count", "lengths"), [(1, [1]), (3, [1] * 3), (25, [2, 3] * 5), (500, [50] * 10)])
def test_stretches_cover_the_stream_once(count, lengths):
    turns = [turn(learned) for learned in range(count)]
    parts = stretches(turns)
    assert list(map(len, parts)) == lengths
    assert [t for part in parts for t in part] == turns
