from hypothesis import given
from hypothesis import strategies as st

from tmx.segment import Segment, TagKind


def test_tags_as_omegat_writes_them():
    segment = Segment.parse("a <b0>< & <b></b0><x1/><br2></x3/>")
    assert segment.text == "a < & <b></x3/>"
    assert [tag.kind for tag in segment.tags] == [TagKind.OPEN, TagKind.CLOSE, TagKind.ALONE, TagKind.OPEN]


@given(st.text("<>/b0 ş", max_size=30))
def test_any_text_comes_back_as_written(written):
    assert str(Segment.parse(written)) == written
