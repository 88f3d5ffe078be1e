import pytest

from tmx.documents.placeholders import keeps_placeholders, placeholders_as_tags, placeholders_as_text
from tmx.segment import Segment


@pytest.mark.parametrize(
    ("source", "target", "kept"),
    [
        ("%s of %d", "%s von %d", True),
        ("%s of %d", "%d von %s", False),
        ("%1$s of %2$d", "%2$d von %1$s", True),
        ("%(a)s {b} %1", "%1 {b} %(a)s", True),
        ("{count} files", "{Anzahl} Dateien", False),
        ("%.2f%%", "%,2f%%", False),
        ("%s and %s", "%s", False),
        ("50% of all", "50 % von allen", True),
    ],
)
def test_what_counts_as_kept(source, target, kept):
    assert keeps_placeholders(Segment.of([source]), Segment.of([target])) is kept


def test_placeholders_become_tags_and_text_again():
    source = Segment.of(["%-5lu rows in ${dir}: {0:>3}"])
    tagged = placeholders_as_tags(source)
    assert (str(tagged), placeholders_as_text(tagged)) == ("<x0/> rows in <x1/>: <x2/>", source)
