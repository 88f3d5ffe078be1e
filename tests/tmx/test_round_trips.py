"""For any text and tags, what is written is read again. Filling XLIFF and PO is in documents/."""

import io
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from html import escape
from itertools import count
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from lang.codes import Pair
from tests.word_files import field, p, r, word_file
from tmx.documents.document import Edit, Status, Suggestion
from tmx.documents.in_memory import as_path
from tmx.documents.reading import open_document, open_manuscript
from tmx.exchange.languages import Languages
from tmx.exchange.tmx_reading import TmxFile
from tmx.exchange.tmx_writing import write_tmx
from tmx.glossary import concepts, writing
from tmx.glossary.reading import read_glossary
from tmx.html_text import HtmlText
from tmx.manuscripts.extracting import to_xliff
from tmx.manuscripts.mending import mended
from tmx.manuscripts.merging import EditedXliff
from tmx.retagging import with_tags_of
from tmx.segment import Segment, Tag, TagKind
from tmx.store.entry import Entry

TR_EN = Languages("tr", "en")
TEXT = st.lists(st.sampled_from([*"aİş <>&\"'\\\t\r\n\xa0\u2028𝐅", "]]>", "<x1/>", "&amp;"])).map("".join)
WORDED = st.tuples(TEXT, TEXT).map("ğ".join)
TAGS = st.builds(Tag, st.sampled_from(TagKind), st.sampled_from(["g0", "g1", "x2"]))
TREES = st.recursive(
    st.sampled_from(["a", " ş ", None]), lambda inner: st.lists(inner, max_size=3), max_leaves=8
)
SEGMENTS = st.lists(TEXT | TAGS, max_size=5).map(lambda parts: Segment.of([*parts, "ğ"]))
STATES = sorted(Path(__file__).parents[1].glob("fixtures/states/[de]*")) + sorted(
    Path(__file__).parents[1].glob("fixtures/states/xliff?-[de]*")
)


def nested(tree, numbers):
    if not isinstance(tree, list):
        return [tree or Tag(TagKind.ALONE, f"x{next(numbers)}")]
    name = f"g{next(numbers)}"
    inside = [part for child in tree for part in nested(child, numbers)]
    return [Tag(TagKind.OPEN, name), *inside, Tag(TagKind.CLOSE, name)]


def is_well_nested(segment):
    opened = []
    for tag in segment.tags:
        if tag.kind is TagKind.OPEN:
            opened.append(tag.name)
        elif tag.kind is TagKind.CLOSE and (not opened or opened.pop() != tag.name):
            return False
    return not opened


@given(TREES, SEGMENTS)
def test_mending_gives_any_target_the_sources_tags(tree, target):
    source = Segment.of(nested(tree, count()))
    sound = mended(source, target)
    assert Counter(sound.tags) == Counter(source.tags) and is_well_nested(sound)
    assert "".join(sound.text.split()) == "".join(target.text.split())
    assert mended(source, sound) == sound


@given(TREES, st.randoms())
def test_a_translation_keeps_its_tags_through_another_tools_names(tree, chance):
    source, renamed = (Segment.of(nested(tree, count(first))) for first in (0, 50))
    target = Segment.of(chance.sample(source.parts, len(source.parts)))
    there = with_tags_of(renamed, source, target)
    assert Counter(there.tags) == Counter(renamed.tags)
    assert with_tags_of(source, renamed, there) == target


@given(
    st.lists(
        TEXT.map(lambda text: escape(text, False))
        | st.sampled_from(["<b>", "</b>", "<p>", "<br>", "<!--a-->"])
    )
)
def test_html_that_is_not_translated_stays(pieces):
    page = HtmlText("".join(pieces))
    assert page.with_targets(page.segments) == "".join(pieces)


@given(
    st.sampled_from(STATES),
    WORDED,
    WORDED,
    st.sampled_from([Status.DRAFT, Status.CONFIRMED, Status.REVIEWED]),
)
def test_an_edit_comes_back_with_its_state_and_starting_text(path, suggested, typed, status):
    document = open_document(path)
    unit = next(unit for unit in document.units if unit.status is not Status.LOCKED)
    start, target = (Segment.of([f"a{text}z", *unit.source.tags]) for text in (suggested, typed))
    document.fill(unit, Suggestion(start, "mt", "model"))
    document.edit(unit, Edit(target, status, "editor", datetime(2020, 1, 2, tzinfo=UTC)))
    units = open_document(as_path(path.name, document.to_bytes("en"))).units
    [again] = (one for one in units if one.place == unit.place)
    in_po = {Status.REVIEWED: Status.CONFIRMED} if path.suffix == ".po" else {}
    assert (again.target, again.status) == (target, in_po.get(status, status))
    assert again.shown == Suggestion(start, "mt", "model")


ENTRIES = st.builds(
    Entry,
    SEGMENTS,
    SEGMENTS,
    st.sampled_from(["tr", "tr-TR"]),
    st.sampled_from(["en", "en-GB"]),
    start=st.none() | st.builds(Suggestion, SEGMENTS, st.sampled_from(["mt", "memory"]), TEXT),
    seconds=st.none() | st.floats(0, 1e6),
    author=st.none() | WORDED,
    document=TEXT,
    place=TEXT,
    reviewed=st.booleans(),
    edited_at=st.none() | st.datetimes(timezones=st.just(UTC)),
    correction=st.booleans(),
    continued=st.booleans(),
)


@given(st.lists(ENTRIES, min_size=1, max_size=2))
def test_tmx_keeps_all_that_an_entry_says(entries):
    write_tmx(stream := io.BytesIO(), iter(entries), "tr")
    read = TmxFile(as_path("out.tmx", stream.getvalue()), None)
    assert [replace(entry, properties=None) for entry in read] == entries


TERMS = st.text("aş ;|/#'\"=-,<&", max_size=6).map(lambda text: concepts.clean(f"{text}ğ{text}"))


@given(
    st.lists(
        st.tuples(TERMS, TERMS, st.sampled_from(["preferred", "admitted", "deprecated"])),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(writing.ENDINGS),
)
def test_a_glossary_keeps_its_terms(tmp_path_factory, rows, ending):
    path = tmp_path_factory.getbasetemp() / f"terms{ending}"
    path.write_bytes(b"".join(writing.glossary_pieces(rows, Pair("tr", "en"), ending)))
    listed, _ = read_glossary(path, TR_EN)
    assert [(source, target, status.name.lower()) for source, target, status in listed] == rows


RUNS = [
    *("Bir ", "iki. ", "Üç &amp; ", r("kalın ", "<w:b/>"), r("eğik", "<w:i/>"), r("<w:tab/>"), r("<w:br/>")),
    *(r('<w:footnoteReference w:id="1"/>'), field("SEQ Tablo", "1"), field("ADDIN ZOTERO", "(Ak)")),
    f"<w:hyperlink>{r('bu sayfa ')}{r('şu', '<w:b/>')}</w:hyperlink>",
]


@given(st.lists(st.sampled_from(RUNS), max_size=8))
def test_a_word_paragraph_goes_through_xliff_with_its_formatting(runs):
    def changed(segment):
        return Segment.of(part.replace("i", "ö") if isinstance(part, str) else part for part in segment.parts)

    path = as_path("in.docx", word_file(p("Sözcük ", *runs)))
    manuscript = open_manuscript(path, "tr")
    xliff = open_document(as_path("in.xlf", to_xliff(manuscript.units, path, TR_EN)))
    for unit in xliff.units:
        xliff.edit(unit, Edit(changed(unit.source), Status.CONFIRMED, "editor", datetime.now(UTC)))
    assert not EditedXliff(as_path("out.xlf", xliff.to_bytes("en"))).merge_into(manuscript, path).broken_tags
    after = open_manuscript(as_path("out.docx", manuscript.to_bytes("en")), "tr")
    assert [unit.source for unit in after.units] == [changed(unit.source) for unit in manuscript.units]
