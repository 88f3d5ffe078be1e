import pytest

from tmx.documents.document import Status, Suggestion
from tmx.errors import InputError
from tmx.segment import Segment

TWO = "<source>A. B.</source>"
TWO += '<seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>'


MT = '<alt-trans origin="MT"><target>m</target></alt-trans>'


def xliff(body, header=""):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff" '
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" version="1.2">'
        f'<file original="a.docx" source-language="tr" target-language="en">'
        f"{header}<body>{body}</body></file></xliff>"
    )


def one(content, attributes="", header=""):
    return xliff(f'<trans-unit id="u" {attributes}>{content}</trans-unit>', header)


def trados(definition, target="b", children=""):
    return one(
        '<source>a</source><seg-source><mrk mtype="seg" mid="1_x0020_a">a</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="1_x0020_a">{target}</mrk></target>'
        f'<sdl:seg-defs><sdl:seg id="1 a" {definition}>{children}</sdl:seg></sdl:seg-defs>'
    )


@pytest.mark.parametrize(
    ("attributes", "target", "status"),
    [
        ("", "", "empty"),
        ("", "<target> </target>", "empty"),
        ("", "<target>a</target>", "empty"),
        ('approved="yes"', "", "empty"),
        ("", '<target state="final"/>', "locked"),
        ('translate="no"', "", "locked"),
        ("", "<target>b</target>", "unmarked"),
        ("", '<target state="translated">a</target>', "confirmed"),
        ("", '<target state="signed-off">b</target>', "reviewed"),
        ("", '<target state="new">b</target>', "draft"),
        ("", '<target state="x-unknown">b</target>', "draft"),
        ("", '<target state-qualifier="leveraged-mt">b</target>', "draft"),
        ("", '<target state-qualifier="rejected-grammar">b</target>', "rejected"),
        ('approved="yes"', '<target state="needs-review-translation">b</target>', "confirmed"),
        ('approved="yes"', '<target state="needs-translation">b</target>', "draft"),
        ('approved="no"', "<target>b</target>", "draft"),
        ('mq:status="NotStarted"', "<target/>", "empty"),
        ('mq:status="NotStarted" mq:locked="locked"', "<target/>", "locked"),
        ('mq:status="MachineTranslated"', "<target>b</target>", "draft"),
        ('mq:status="ManuallyConfirmed"', '<target state="needs-review-translation">b</target>', "confirmed"),
        ('mq:status="Proofread"', "<target>b</target>", "reviewed"),
        ('mq:status="Rejected"', "<target>b</target>", "rejected"),
    ],
)
def test_states(opened, attributes, target, status):
    assert opened(one(f"<source>a</source>{target}", attributes)).units[0].status == status


@pytest.mark.parametrize(
    ("definition", "target", "status"),
    [
        ("", "", "empty"),
        ('locked="true"', "", "locked"),
        ('conf="Draft" origin="source" locked="false"', "a", "empty"),
        ('origin="nmt"', "b", "draft"),
        ('conf="Draft" origin="interactive"', "b", "draft"),
        ('conf="Translated" origin="mt"', "b", "confirmed"),
        ('conf="ApprovedSignOff"', "b", "reviewed"),
        ('conf="RejectedTranslation"', "b", "rejected"),
    ],
)
def test_trados_states(opened, definition, target, status):
    assert opened(trados(definition, target)).units[0].status == status


def test_translate_is_inherited_and_binary_units_are_left_alone(opened):
    body = (
        '<group translate="no"><group><trans-unit id="1"><source>a</source></trans-unit>'
        '<trans-unit id="1" translate="yes"><source>b</source></trans-unit></group></group>'
        '<bin-unit id="3" mime-type="image/png"><bin-source/></bin-unit>'
    )
    assert [(u.place, u.status) for u in opened(xliff(body)).units] == [("1", "locked"), ("1~2", "empty")]


@pytest.mark.parametrize(
    ("content", "origin", "marks"),
    [
        (one("<source>a</source>", 'approved="yes"'), "mt", ['approved="no"', 'qualifier="mt-suggestion"']),
        (one("<source>a</source>", 'mq:status="NotStarted"'), "mt", ['mq:status="MachineTranslated"']),
        (one("<source>a</source>", 'mq:status="NotStarted"'), "memory", ['"PreTranslated" mq:percent="100"']),
        (trados("", ""), "mt", ['conf="Draft" origin="mt"', "</alt-trans><sdl:seg-defs>"]),
        (trados("", ""), "memory", ['conf="Draft" origin="tm"']),
    ],
)
def test_each_tool_gets_its_own_marks(opened, filled, content, origin, marks):
    output = filled(content, target="b", origin=origin).decode()
    assert [mark for mark in marks if mark not in output] == []
    (unit,) = opened(output).units
    assert (unit.status, unit.shown) == (Status.DRAFT, Suggestion(Segment.parse("b"), origin, "org/model"))


def test_codes_have_one_name_in_source_and_target(opened):
    bold = '<bpt id="1">&lt;b></bpt>b<ept id="1">&lt;/b></ept>'
    image = '<ph id="2">&lt;img alt="<sub>c</sub>"></ph>'
    kept = '<mrk mtype="protected">pH</mrk>'
    content = (
        f'<source>{bold}{image}<!--n-->&lt;b0>{kept}<it id="3" pos="open"/></source>'
        f'<target>{kept}{image}<mrk mtype="x-note">d</mrk><mrk mtype="x-sdl-deleted">e</mrk>{bold}</target>'
    )
    (unit,) = opened(one(content)).units
    assert (str(unit.source), unit.source.text) == ("<g0>b</g0><x1/><b0><m2/><g3>", "b<b0>")
    assert str(unit.target) == "<m2/><x1/>d<g0>b</g0>"
    assert [tag.code for tag in unit.source.tags] == ["<b>", "</b>", '<img alt="c">', "pH", ""]


def test_trados_codes_author_and_date(opened):
    header = '<header><sdl:tag-defs><sdl:tag id="7"><sdl:ph>[br]</sdl:ph></sdl:tag></sdl:tag-defs></header>'
    source = opened(one('<source>a<x id="7"/><x id="7"/></source>', header=header)).units[0].source
    assert [(tag.name, tag.code) for tag in source.tags] == [("x0", "[br]"), ("x1", "[br]")]
    values = '<sdl:value key="last_modified_by">editor-1</sdl:value>'
    values += '<sdl:value key="modified_on">04/05/2026 18:00:00</sdl:value>'
    (unit,) = opened(trados("", children=values)).units
    assert (unit.author, unit.edited_at) == ("editor-1", "2026-04-05T18:00:00+00:00")


@pytest.mark.parametrize(
    ("stamp", "read"), [("2026-04-05T18:00:00Z", "2026-04-05T18:00:00+00:00"), ("0001-01-01T00:00:00Z", None)]
)
def test_memoq_dates(opened, stamp, read):
    assert opened(one("<source>a</source>", f'mq:lastchangedtimestamp="{stamp}"')).units[0].edited_at == read


def test_a_new_target_has_the_structure_of_the_segmented_source(opened, filled):
    marks = '<g id="1"><mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2"><x id="2"/></mrk></g>'
    output = filled(one(f"<source>a</source><seg-source>{marks.format('a')}</seg-source>"), target="b")
    assert f"{marks.format('b')}</target>" in output.decode()
    assert str(opened(output).units[0].shown.target) == "b"


@pytest.mark.parametrize("gap", ["", ' <mrk mtype="seg" mid="2"/>'])
def test_a_partly_filled_unit_keeps_its_human_segment(opened, filled, gap):
    output = filled(one(f'{TWO}<target state="translated"><mrk mtype="seg" mid="1">H.</mrk>{gap}</target>'))
    assert b'H.</mrk> <mrk mtype="seg" mid="2">' in output
    found = [(unit.target.text, unit.status, bool(unit.shown)) for unit in opened(output).units]
    assert found == [("H.", "confirmed", False), (".Bş", "draft", True)]


def test_a_missing_first_segment_is_put_first(filled):
    output = filled(one(f'{TWO}<target><mrk mtype="seg" mid="2">H.</mrk></target>'), target="M.")
    assert b'mid="1">M.</mrk> <mrk mtype="seg" mid="2">H.</mrk></target>' in output


def test_segments_joined_by_another_tool_keep_their_mt(opened, filled):
    output = filled(one(TWO), target="M.").decode()
    joined = output.replace('<mrk mtype="seg" mid="1">M.</mrk> <mrk mtype="seg" mid="2">M.</mrk>', "M. M.")
    (unit,) = opened(joined).units
    assert (unit.source.text, unit.target.text, unit.shown.target.text) == ("A. B.", "M. M.", "M. M.")


@pytest.mark.parametrize(
    ("proposals", "shown"),
    [
        (MT, "m"),
        ('<alt-trans><target state-qualifier="leveraged-mt">m</target></alt-trans>', "m"),
        ('<mq:insertedmatch source="MT / engine"><target>m</target></mq:insertedmatch>', "m"),
        (MT + '<alt-trans origin="DeepL"><target>b</target></alt-trans>', "b"),
        (MT + '<alt-trans origin="TM"><target>b</target></alt-trans>', None),
        ('<alt-trans origin="en-mt.tmx" match-quality="90"><target>m</target></alt-trans>', None),
        ('<alt-trans alttranstype="previous-version"><target>m</target></alt-trans>', None),
        ('<alt-trans origin="MT"><source>other</source><target>m</target></alt-trans>', None),
        ('<alt-trans origin="MT"><target xml:lang="fr">m</target></alt-trans>', None),
    ],
)
def test_only_mt_counts_as_shown(opened, proposals, shown):
    (unit,) = opened(one(f"<source>a</source><target>b</target>{proposals}")).units
    assert (unit.shown and unit.shown.target.text) == shown


def test_filling_again_replaces_the_kept_suggestion(opened, filled):
    again = filled(filled(one("<source>a</source>"), target="a"), target="b\x00\x0b")
    assert again.count(b"<alt-trans") == 1
    assert opened(again).units[0].shown.target.text == "b"


@pytest.mark.parametrize(
    ("declared", "encoding", "bom"),
    [
        ("UTF-8", "utf-8", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("ISO-8859-1", "latin-1", ""),
    ],
)
def test_the_file_keeps_its_spelling(opened, filled, declared, encoding, bom):
    opening = (
        f"{bom}<?xml version='1.0' encoding='{declared}' ?>\r\n<!DOCTYPE xliff SYSTEM \"xliff.dtd\">\r\n"
    )
    body = "<source><![CDATA[<é>]]></source><!-- é -->"
    content = (
        f'{opening}<xliff version="1.0"><file source-language="fr">\r\n<trans-unit id="1">{body}</trans-unit>'
    )
    output = filled(f"{content}</file></xliff>\r\n".encode(encoding), target="ş\né", language="tr_TR")
    text = output.decode(encoding)
    assert text.startswith(opening) and text.endswith("</xliff>\r\n")
    assert "<![CDATA[<é>]]>" in text and "<!-- é -->" in text and text.count("\n") == text.count("\r\n")
    document = opened(output)
    assert (document.target_lang, document.units[0].target.text) == ("tr-TR", "ş\né")


def test_an_annotation_in_the_target_is_not_taken_for_a_segment(filled):
    output = filled(one('<source><mrk mtype="term" mid="t">a</mrk></source>'))
    assert (output.count(b'mtype="term"'), output.count(b'mid="t"')) == (4, 2)


def test_an_embedded_original_may_be_large(opened):
    header = f"<header><internal-file>{'A' * 11_000_000}</internal-file></header>"
    assert len(opened(one("<source>a</source>", header=header)).units) == 1


def test_files_must_share_a_pair(opened):
    file = '\n<file source-language="{}"><trans-unit id="1"><source>a</source></trans-unit></file>'
    assert len(opened(f"<xliff>{file.format('tr')}{file.format('TR-tr')}</xliff>").units) == 2
    with pytest.raises(InputError, match=r"line 3.*source language de.*tr"):
        opened(f"<xliff>{file.format('tr')}{file.format('de')}</xliff>")


def test_the_deepest_nesting_allowed_can_be_filled(opened, filled):
    output = filled(one("<source>" + '<g id="1">' * 245 + "a" + "</g>" * 245 + "</source>"))
    assert len(opened(output).units[0].target.tags) == 490
