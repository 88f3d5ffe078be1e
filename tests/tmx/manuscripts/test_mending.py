import pytest

from tmx.manuscripts.mending import mended
from tmx.segment import Segment

SOURCE = Segment.parse("<g0>Red</g0> and <g1>Ankara</g1> <x2/>.")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("<x2/> <g1>a <g0>b</g0></g1>", "<x2/> <g1>a <g0>b</g0></g1>"),
        ("<g0>a</g0> <g1>b</g1>.", "<g0>a</g0> <g1>b</g1> <x2/>."),
        ("<g0>a</g0> Ankara <x2/><x2/><x9/>.", "<g0>a</g0> <g1>Ankara</g1> <x2/>."),
        ("<g0>a <g1>b</g0> c</g1> <x2/>.", "<g0>a b</g0> c <x2/><g1></g1>."),
        ("</g0>a<g0> <g1>b</g1> <x2/>", "a <g1>b</g1> <x2/><g0></g0>"),
    ],
)
def test_each_tag_comes_back_once_and_well_nested(target, expected):
    assert str(mended(SOURCE, Segment.parse(target))) == expected
