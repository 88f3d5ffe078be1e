import pytest
from lxml import etree

from tests.conftest import ROOT
from tests.xliff_checks import assert_only_translations_changed
from tmx.documents.document import FILLABLE, Status, Suggestion
from tmx.documents.identity import file_key
from tmx.segment import Segment

FIXTURES = ROOT / "tests/fixtures/states"
EACH_FORMAT = pytest.mark.parametrize(
    "name", ["xliff1-empty.xlf", "xliff2-empty.xlf", "empty.sdlxliff", "empty.mqxliff", "empty.po"]
)


def fill(document, *notes):
    for unit in document.units:
        if unit.status in FILLABLE:
            document.fill(unit, Suggestion(Segment.parse("Text."), "mt", "client-model", notes))
    return document.to_bytes("en")


@EACH_FORMAT
def test_warnings_become_notes_and_a_new_suggestion_replaces_them(opened, name):
    document = opened((FIXTURES / name).read_bytes(), name)
    first = fill(document, "Check <this>\nnumber.\0", "And that.")
    assert first.count(b"number.") == first.count(b"And that.") == len(document.units)
    again = fill(opened(first, name), "Only this.")
    assert (again.count(b"number."), again.count(b"Only this.")) == (0, len(document.units))
    assert b"<note" not in fill(opened(again, name))


@EACH_FORMAT
def test_without_notes_nothing_of_ours_is_left(opened, name):
    content = (FIXTURES / name).read_bytes()
    fresh, earlier = opened(content, name), opened(fill(opened(content, name), "A warning."), name)
    fresh.without_notes()
    earlier.without_notes()
    output = fill(fresh, "A warning.")
    assert earlier.to_bytes("en") == output
    assert not any(left in output for left in (b"warning", b"client-model", b"alt-trans", b"match", b"note"))
    assert {unit.status for unit in opened(output, name).units} == {Status.DRAFT}
    assert file_key(opened(output, name).units) == file_key(fresh.units)


def test_samples_stay_valid_and_keep_other_peoples_notes(opened, shared):
    for path in sorted((shared / "formats/valid").glob("xliff?/*")):
        content = path.read_bytes()
        document = opened(content)
        empty = [unit for unit in document.units if unit.status is Status.EMPTY]
        for unit in empty:
            document.fill(unit, Suggestion(unit.source, "copy", notes=("A warning.",)))
        noted = document.to_bytes("en")
        assert_only_translations_changed(shared, path, content, noted)
        cleaned = opened(noted)
        cleaned.without_notes()
        before, during, after = (
            len(etree.fromstring(one).findall(".//{*}note"))
            for one in (content, noted, cleaned.to_bytes("en"))
        )
        assert (during, after) == (before + len(empty), before), path
