import pytest

from tmx.retagging import with_edges_of, with_tags_of
from tmx.segment import Segment


@pytest.mark.parametrize(
    ("source", "stored_source", "stored_target", "expected"),
    [
        ("<g5>a</g5> b<x6/>", "<b0>a</b0>  b<x1/>", "<x1/>B <b0>A</b0>", "<x6/>B <g5>A</g5>"),
        ("<b1>a</b1> <b0>b</b0>", "<b0>a</b0> <b1>b</b1>", "<b1>B</b1> <b0>A</b0>", "<b0>B</b0> <b1>A</b1>"),
        ("a b", "<b0>a</b0> b", "B <b0>A</b0>", "B A"),
        ("a b", "a<x0/> b", "A<x0/>B", "A B"),
        ("a <b0>b</b0>", "<b0>a</b0> b", "B <b0>A</b0>", "None"),
        ("<b0>a</b0> b", "a b", "B A", "None"),
        ("<b0>a</b0> b", "<b0>a</b0> b", "B A", "None"),
    ],
)
def test_tags_are_carried_over_only_where_their_place_is_known(
    source, stored_source, stored_target, expected
):
    assert str(with_tags_of(*map(Segment.parse, (source, stored_source, stored_target)))) == expected


def test_outer_white_space_is_the_new_sources():
    assert str(with_edges_of(Segment.parse("a\n"), Segment.parse("  <b0>A </b0> "))) == "<b0>A </b0>\n"
