import pytest
from lxml import etree

from tmx.errors import InputError


def xliff(content, attributes=""):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:m="urn:oasis:names:tc:xliff:matches:2.0" '
        f'version="2.0" srcLang="en"><file id="f" {attributes}><unit id="u">{content}</unit></file></xliff>'
    )


def segment(source, rest="", attributes=""):
    return f"<segment {attributes}><source>{source}</source>{rest}</segment>"


@pytest.mark.parametrize(
    ("attributes", "target", "status"),
    [
        ("", "a", "empty"),
        ('state="final"', "", "locked"),
        ("", "b", "unmarked"),
        ('state="initial"', "b", "draft"),
        ('subState="tashih:needs-review"', "b", "draft"),
        ('state="translated" subState="tool:mt"', "b", "draft"),
        ('state="translated" subState="tashih:needs-review"', "b", "confirmed"),
        ('state="translated"', "a", "confirmed"),
        ('state="reviewed"', "b", "reviewed"),
    ],
)
def test_states(opened, attributes, target, status):
    assert opened(xliff(segment("a", f"<target>{target}</target>", attributes))).units[0].status == status


def test_what_must_not_be_translated(opened):
    assert opened(xliff(segment("a"), 'translate="no"')).units[0].status == "locked"
    spans = 'a <mrk id="1" translate="no">b</mrk> <sm id="2" translate="no"/>c<em startRef="2"/>.'
    across = segment('d<sm id="3" translate="no"/>') + segment("e") + segment('<em startRef="3"/>f')
    units = opened(xliff(segment(spans) + across + segment("g"))).units
    assert str(units[0].source) == "a <m0/> <m1/>."
    assert [unit.status for unit in units] == ["empty", "locked", "locked", "locked", "empty"]


def test_a_match_refers_to_its_segment_and_has_its_own_data(opened, filled):
    data = '<originalData><data id="d">[br]</data><data id="unused">x</data></originalData>'
    content = xliff(data + segment('a<ph id="s1" dataRef="d"/><cp hex="0007"/>'))
    output = filled(content, target="<x0/>b\x07")
    match = etree.fromstring(output).find(".//{*}match")
    assert (match.get("ref"), match.get("type")) == ("#s1_", "mt")
    assert [data.text for data in match.iter("{*}data")] == ["[br]"]
    assert b'<segment id="s1_" state="initial"' in output and b'trgLang="de"' in output
    (before,), (after,) = opened(content).units, opened(output).units
    assert (after.place, after.source.text, after.target.tags[0].code) == (before.place, "a\x07", "[br]")
    assert (str(after.target), after.shown.target) == ("<x0/>b\x07", after.target)


def test_codes_that_span_segments_are_isolated_in_a_match(filled):
    content = segment('<sc id="1"/><sm id="2"/>a') + segment('b<em startRef="2"/><ec startRef="1"/>')
    root = etree.fromstring(filled(xliff(content)))
    codes = [dict(code.attrib) for code in root.iterfind(".//{*}match/{*}target/*")]
    assert codes == [{"id": "1", "isolated": "yes"}] * 2
    assert len(root.findall(".//{*}segment/{*}target/*")) == 4


@pytest.mark.parametrize(
    ("source", "suggested", "written"),
    [
        ('<ph id="1"/>a<ph id="2"/>', "<x1/>b<x0/>", "<x1/>b<x0/>"),
        ('<ph id="1" canReorder="firstNo"/>a<ph id="2" canReorder="no"/>', "<x1/>b<x0/>", "<x0/>b<x1/>"),
        ('<sc id="1"/>a<ec startRef="1"/>', "</g0>b<g0>", "<g0>b</g0>"),
        ('<pc id="1">a</pc><pc id="2"/>', "<g0><g1>b</g0></g1>", "<g0></g0>b<g1></g1>"),
        ('a<ph id="1"/>', "b", "b<x0/>"),
    ],
)
def test_codes_move_only_where_that_is_valid(opened, filled, source, suggested, written):
    assert str(opened(filled(xliff(segment(source)), target=suggested)).units[0].target) == written


def test_order_space_language_and_parts_without_text(filled):
    content = (
        '<segment><source xml:space="preserve">a</source></segment>'
        + '<ignorable><source><ph id="1"/></source></ignorable>'
        + segment("c", '<target order="1">human</target>')
        + segment('<ph id="2"/>')
    )
    targets = etree.fromstring(filled(xliff(content, 'xml:lang="en"'))).findall(".//{*}unit/*/{*}target")
    assert [target.get("order") for target in targets] == ["3", None, "1", None]
    assert [len(target) for target in targets] == [0, 1, 0, 1]
    assert targets[0].values() == ["3", "preserve", "de"]


@pytest.mark.parametrize(
    ("attributes", "shown"),
    [('ref="#s" type="mt"', "m"), ('ref="#/f=f/u=u/k" type="mt"', "m"), ('ref="#s"', None)],
)
def test_another_tools_match(opened, attributes, shown):
    match = f"<m:matches><m:match {attributes}><source>a</source><target>m</target></m:match></m:matches>"
    (unit,) = opened(xliff(match + segment('<mrk id="k">a</mrk>', "<target>b</target>", 'id="s"'))).units
    assert (unit.shown and unit.shown.target.text) == shown


def test_filling_again_replaces_the_match(opened, filled):
    again = filled(filled(xliff(segment("a")), target="a"), target="b")
    assert again.count(b"<m:match ") == 1
    assert opened(again).units[0].shown.target.text == "b"


def test_a_repeated_segment_id_is_refused(opened):
    with pytest.raises(InputError, match="two segments"):
        opened(xliff(segment("a", attributes='id="1"') * 2))
