from collections import Counter
from datetime import UTC, datetime
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from server.usecases.memory_export import export_memory
from tests.memory_helpers import PAIR, TR_EN, current, learn, log, send, show, table, tmx, tu
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.exchange.tmx_reading import TmxFile
from tmx.exchange.tmx_segments import SegmentReader, write_segment
from tmx.segment import Segment, Tag, TagKind
from tmx.store.entry import Skip
from tmx.store.log import all_entries
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]

RICH = tu(
    '<bpt i="1" x="1" type="bold">&lt;b></bpt>Kalp<ept i="1">&lt;/b></ept> <hi x="2">hızlı</hi>'
    '<ph x="3">&lt;img alt="<sub>resim</sub>"></ph><it pos="begin" x="4">&lt;i></it> &lt;x9/>',
    '<hi x="2">Fast</hi> <bpt i="7" x="1" type="bold">&lt;b></bpt>heart<ept i="7">&lt;/b></ept>'
    '<ph x="3" stray="1">&lt;img></ph>',
    'tuid="9" creationid="editor-1" creationdate="20200102T030405Z" stray="1"',
    '<prop type="x-field">cardiology</prop><note xml:lang="en">a &amp; b</note>',
)


def multilingual(*tags, source="*all*"):
    variants = "".join(f'<tuv lang="{tag}"><seg>in {tag}</seg></tuv>' for tag in tags)
    return tmx(f"<tu>{variants}</tu>", header=f'srclang="{source}"')


@pytest.fixture
def read(tmp_path):
    def read(content, languages=None, encoding="utf-8"):
        path = tmp_path / "a.tmx"
        path.write_text(f'<?xml version="1.0" encoding="{encoding}"?>{content}', encoding=encoding)
        return list(TmxFile(path, languages))

    return read


@pytest.fixture
def mixed_memory(each_database, tmp_path):
    learn(each_database, tmp_path / "rich.tmx", tmx(RICH, header='srclang="tr" datatype="html"'))
    learn(each_database, tmp_path / "a.tsv", table(("x", "A"), ("x", "B"), ("x", "A")))
    shown = show(each_database, "y", "<b0>draft</b0>\ttext")
    send(each_database, "<b0>y</b0><x1/>", "<b0>a</b0>\r\n\v<x1/></i2>", suggestion_id=shown, seconds=1.5)
    for target, microsecond in ("later", 9), ("earlier", 1):
        moment = datetime(2024, 1, 1, microsecond=microsecond, tzinfo=UTC)
        send(each_database, "z", target, edited_at=moment, author='"1"', document="d", place=target)
    export_memory(each_database, None, None, tmp_path / "out.tmx")
    return each_database


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1254", "iso-8859-9"])
def test_declared_encodings(read, encoding):
    assert read(tmx(tu("ışığı", "the light")), encoding=encoding)[0].source.text == "ışığı"


@pytest.mark.parametrize("turkish", ["tr-TR", "TR", "tur", "tr_TR"])
def test_the_pair_comes_from_the_file(read, turkish):
    [entry] = read(multilingual("EN-GB", turkish, source="tr"))
    assert (entry.source_tag, entry.target_tag) == (turkish, "EN-GB")


def test_an_open_or_wrong_pair_is_refused_with_the_languages(read):
    with pytest.raises(InputError, match=r"has de, en, tr; .* --pair"):
        read(multilingual("tr", "en", "de", source="tr"))
    with pytest.raises(InputError, match="--pair"):
        read(multilingual("tr", "en"))
    with pytest.raises(InputError, match="no unit is in tr-en; the file has de, tr"):
        read(multilingual("tr", "de"), TR_EN)
    with pytest.raises(InputError, match="not a TMX file"):
        read("<html/>", TR_EN)


def test_two_regions_of_one_language_are_a_pair(read):
    [entry] = read(multilingual("en-gb", "EN-US", source="en-us"))
    assert (entry.source_tag, entry.target_tag) == ("EN-US", "en-gb")
    [entry] = read(multilingual("en-GB", "tr", "en-US"), Languages("en-GB", "en-US"))
    assert (entry.source_tag, entry.target_tag) == ("en-GB", "en-US")
    with pytest.raises(InputError, match="needs two languages"):
        read(multilingual("tr-TR", "tr", source="tr"))


def test_regions_are_all_learned_unless_one_is_asked_for(read):
    content = multilingual("en-US", "tr", "en-GB")
    assert [entry.target_tag for entry in read(content, TR_EN)] == ["en-GB", "en-US"]
    assert [entry.target_tag for entry in read(content, Languages("tr", "en-gb"))] == ["en-GB"]


@pytest.mark.parametrize(
    ("attributes", "children", "skipped"),
    [
        ('creationid="MT!"', "", True),
        ('creationid="MT!" changeid="editor-1"', "", False),
        ("", '<prop type="origin">MT:[engine]</prop>', True),
        ("", '<prop type="x-Origin">TM</prop>', False),
        ("", '<prop type="x-Origin">mt</prop><prop type="x-ConfirmationLevel">Translated</prop>', False),
    ],
)
def test_unedited_mt_is_skipped(read, attributes, children, skipped):
    assert (read(tmx(tu("a", "b", attributes, children))) == [Skip.UNTOUCHED]) is skipped


def test_twin_tags_share_a_name_and_text_stays_text(read):
    [entry] = read(tmx(RICH))
    assert str(entry.source) == "<g0>Kalp</g0> <g1>hızlı</g1><x2/><g3> <x9/>"
    assert str(entry.target) == "<g1>Fast</g1> <g0>heart</g0><x2/>"
    assert entry.source.text == "Kalp hızlı <x9/>"


def test_omegats_tags_written_as_text_are_tags(read):
    [entry] = read(tmx(tu("a&lt;x0/>", "b&lt;x0/>"), header='srclang="tr" creationtool="OmegaT"'))
    assert entry.target.tags == [Tag(TagKind.ALONE, "x0")]


tags = st.builds(Tag, st.sampled_from(TagKind), st.sampled_from(["b0", "i1"]), st.text("<&a", max_size=2))


@given(st.lists(st.text() | tags).map(Segment.of))
def test_any_segment_comes_back(segment):
    seg = etree.parse(BytesIO(f"<seg>{write_segment(segment, {})}</seg>".encode())).getroot()
    assert SegmentReader().read(seg) == segment


def test_a_round_trip_loses_nothing(mixed_memory, tmp_path):
    assert learn(mixed_memory, tmp_path / "out.tmx", languages=None).stored.added == 0
    create_memory(mixed_memory.store, PAIR, "fresh")
    learn(mixed_memory, tmp_path / "out.tmx", languages=None, memory="fresh")
    originals, copies = log(mixed_memory), log(mixed_memory, "fresh")
    assert len(originals) == 7
    for original, copy in zip(originals, copies, strict=True):
        original.properties = original.properties or copy.properties  # Its date and author, as attributes.
        assert copy == original
    assert [current(mixed_memory, source, memory="fresh") for source in "xz"] == ["A", "later"]
    assert '<note xml:lang="en">a &amp; b</note>' in (tmp_path / "out.tmx").read_text(encoding="utf-8")


@pytest.fixture
def dtd(shared):
    return etree.DTD(shared / "formats" / "schemas" / "tmx-1.4" / "tmx14.dtd")


def test_an_export_passes_the_dtd(mixed_memory, tmp_path, dtd):
    assert dtd.validate(etree.parse(tmp_path / "out.tmx")), dtd.error_log


def test_every_sample_is_learned_once_and_exported_whole(sqlite, shared, tmp_path, dtd):
    for path in sorted((shared / "formats" / "valid" / "tmx").iterdir()):
        variants = etree.parse(path).iter("tuv")
        tags = (tag for variant in variants for name, tag in variant.items() if name.endswith("lang"))
        found = [language for language, _ in Counter(tag[:2].lower() for tag in tags).most_common(2)]
        languages, out = (
            Languages(*found) if len(found) > 1 else Languages("en-US", "en-GB"),
            tmp_path / path.name,
        )
        first, second = (create_memory(sqlite.store, languages.pair, f"{path.stem} {n}") for n in (1, 2))
        assert learn(sqlite, path, None, languages, first.name).stored.added > 0, path.name
        assert learn(sqlite, path, None, languages, first.name).stored.added == 0, path.name
        export_memory(sqlite, None, first.name, out)
        assert dtd.validate(etree.parse(out)), (path.name, dtd.error_log)
        learn(sqlite, out, None, None, second.name)
        assert list(all_entries(sqlite.store, second)) == list(all_entries(sqlite.store, first)), path.name
