"""Extracting, and merging what CAT tools hand back."""

import re

import pytest
from lxml import etree

from server.usecases.manuscripts import extract_manuscript, merge_manuscript
from tests.xliff_checks import schemas
from tmx.documents.reading import open_document
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.manuscripts.merging import EditedXliff

PAPER = "# Title\n\nA *red* fox; it eats `a<b`. It sleeps.\n\n12\n"
FOX = 'A <g id="0">red</g> fox; it eats <ph id="1">`a&lt;b`</ph>.'
EN_DE = Languages("en", "de_DE")


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.md").write_text(PAPER)
    return tmp_path / "paper.md"


@pytest.fixture
def xliff(paper):
    return extract_manuscript(paper, EN_DE)[0].decode()


@pytest.fixture
def merge(paper):
    def merge(xliff, encoding="UTF-8"):
        paper.with_suffix(".xlf").write_text(xliff.replace("UTF-8", encoding), encoding)
        content, merged = merge_manuscript(EditedXliff(paper.with_suffix(".xlf")), paper)
        return content.decode(), merged

    return merge


def with_target(xliff, source, target):
    copy = f"<target>{source}</target>"
    assert copy in xliff
    return xliff.replace(copy, target)


def test_the_xliff_is_valid(shared, xliff):
    strict, *_ = schemas(shared / "formats/schemas")
    strict.assertValid(etree.fromstring(xliff.encode()))


def test_the_xliff_has_the_segments_that_translate_would_see(paper, xliff):
    paper.with_suffix(".xlf").write_text(xliff)
    assert [(unit.place, unit.source, unit.status) for unit in open_document(paper).units] == [
        (unit.place, unit.source, unit.status) for unit in open_document(paper.with_suffix(".xlf")).units
    ]


def test_what_became_of_each_segment_is_told(xliff, merge):
    xliff = with_target(xliff, "Title", '<target state="needs-review-translation">Titel</target>')
    xliff = with_target(xliff, FOX, '<target state="final">Ein <g id="0">roter</g> Fuchs frisst.</target>')
    xliff = with_target(xliff, "It sleeps.", '<target state="x-rejected">Nein.</target>')
    text, merged = merge(xliff)
    assert text == "# Titel\n\nEin *roter* Fuchs frisst `a<b`. It sleeps.\n\n12\n"
    assert merged.translated == ["line1.1", "line3.1"]
    assert (merged.unconfirmed, merged.broken_tags, merged.untranslated) == (
        ["line1.1"],
        ["line3.1"],
        ["line3.2"],
    )


def segmented(first, second):
    return f'<mrk mtype="seg" mid="1">{first}</mrk> <mrk mtype="seg" mid="2">{second}</mrk>'


SEG_SOURCE = f"<seg-source>{segmented(*FOX.replace('; ', ';|').split('|'))}</seg-source>"
EATS = 'er frisst <ph id="1">`a&lt;b`</ph>.'
RED = 'Ein <g id="0">roter</g> Fuchs;'


@pytest.mark.parametrize(
    "resave",
    [
        lambda xliff: xliff.replace(f"<target>{RED} {EATS}", f"{SEG_SOURCE}<target>{segmented(RED, EATS)}"),
        lambda xliff: re.sub(r'<g id="0">(\w+)</g>', r'<bpt id="0">{}</bpt>\1<ept id="0">{}</ept>', xliff),
        lambda xliff: re.sub(r'<ph id="1">.*?</ph>', '<x id="7"/>', xliff),
        lambda xliff: re.sub(r'unit id="line(\d)\.', r'unit id="\1', xliff).replace("paper.md", "other"),
        lambda xliff: re.sub(r"(<trans-unit.*\n)(<trans-unit.*\n)", r"\2\1", xliff),
        lambda xliff: re.sub(r"(<source>|<target>|Fuchs;)", "\\1\r\n    ", xliff),
        lambda xliff: xliff.replace(
            "Fuchs", '<mrk mtype="x-sdl-deleted">Hund</mrk><mrk mtype="x-note">Fuchs</mrk>'
        ),
    ],
    ids=["segmented", "paired codes", "other ids", "renumbered", "reordered", "indented", "reviewed"],
)
def test_a_tool_may_save_the_file_its_own_way(xliff, merge, resave):
    text, merged = merge(resave(with_target(xliff, FOX, f"<target>{RED} {EATS}</target>")), "UTF-16")
    assert text == PAPER.replace("A *red* fox; it eats", "Ein *roter* Fuchs; er frisst")
    assert (merged.translated, merged.broken_tags) == (["line3.1"], [])


def test_half_a_translation_is_not_merged(xliff, merge):
    text, merged = merge(with_target(xliff, FOX, f"{SEG_SOURCE}<target>{segmented(RED, '')}</target>"))
    assert (text, merged.translated) == (PAPER, [])


@pytest.mark.parametrize(
    ("now", "message"),
    [
        (PAPER.replace("sleeps", "runs"), "has changed since .* segment line3.2 differs"),
        (PAPER.replace("*red* fox", "red *fox*"), "has changed since .* segment line3.1 differs"),
        (PAPER + "\nMore.", "has changed since .* segment line7.1 is not in it"),
        (PAPER.replace("12", ""), "has changed since .* last segments are gone"),
        ("Something else.", r"not the manuscript that .*paper.xlf was extracted from \(paper.md\)"),
    ],
)
def test_another_or_a_changed_manuscript_is_refused(paper, xliff, merge, now, message):
    paper.write_text(now)
    with pytest.raises(InputError, match=f"paper.md: {message}"):
        merge(xliff)


def test_a_manuscript_whose_sentences_are_the_same_is_taken(paper, xliff, merge):
    paper.write_text("\n\n" + PAPER)
    assert merge(with_target(xliff, "Title", "<target>Titel</target>"))[0].startswith("\n\n# Titel")


def test_extract_needs_languages_and_text(paper):
    with pytest.raises(InputError, match="give --pair"):
        extract_manuscript(paper, None)
    paper.write_text("    code\n")
    with pytest.raises(InputError, match="no text to translate"):
        extract_manuscript(paper, EN_DE)
