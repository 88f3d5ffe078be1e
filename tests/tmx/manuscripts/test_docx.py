import pytest
from lxml import etree

from tests.word_files import END, begin, field, find, p, r, relationships, texts, unzipped, word_file, zipped
from tmx.errors import InputError

B, I = "<w:b/>", "<w:i/>"  # noqa: E741
LOW = '<w:vertAlign w:val="subscript"/>'
TAB, BREAK = r("<w:tab/>"), r("<w:br/>")
NOTE = r('<w:footnoteReference w:id="2"/>', '<w:vertAlign w:val="superscript"/>')
FORMULA = "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"
ZOTERO = field("ADDIN ZOTERO_ITEM CSL_CITATION {}", "(Ak, 2020. Second ed.)")
STYLES = "".join(
    f'<w:style w:styleId="{style}"><w:name w:val="{name}"/></w:style>'
    for style, name in [("Kaynaka", "Bibliography"), ("Kod", "HTML Code")]
)


def mark(number, name="_Ref1"):
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'


def unmark(number):
    return f'<w:bookmarkEnd w:id="{number}"/>'


def link(*runs):
    return f'<w:hyperlink w:anchor="a">{"".join(runs)}</w:hyperlink>'


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def cell(content):
    return f"<w:tc>{content}</w:tc>"


CASES = {
    "runs parted for nothing visible": (
        p(
            r("One wo", '<w:lang w:val="en-GB"/>'),
            '<w:proofErr w:type="spellStart"/>',
            mark(0, "_GoBack") + unmark(0),
            r("<w:softHyphen/><w:lastRenderedPageBreak/>"),
            r("rd", '<w:rFonts w:hint="eastAsia"/><w:noProof/><w:spacing w:val="-2"/>'),
            r("<w:noBreakHyphen/>"),
            "play.",
        ),
        ["One word-play."],
    ),
    "formatted throughout": (
        p(r("All bold. ", B), r("Still", B), " ", r("bold.", B)),
        ["All bold.", "Still bold."],
    ),
    "a format across sentences": (
        p("It is ", r("so. Very ", I), "much so."),
        ["It is <g0>so.</g0>", "<g0>Very</g0> much so."],
    ),
    "a link with its style": (p("See ", link(r("this page", I)), "."), ["See <g0>this page</g0>."]),
    "a link across sentences": (p("See ", link(r("it. Do")), " so."), ["See <g0>it. Do</g0> so."]),
    "nothing but links": (p(link(r("One")), link(r("two"))), ["<g0>One</g0><g1>two</g1>"]),
    "a symbol font": (p("The ", r("a", '<w:rFonts w:ascii="Symbol"/>'), " wave"), ["The <x0/> wave"]),
    "a variable typed as text": (
        p("Add ", r("x", I), r("i", LOW), r("j", I + LOW), " to ", "H", r("2", LOW), "O."),
        ["Add <x0/> to H<g1>2</g1>O."],
    ),
    "an address": (p("See ", link(r("https://example.org/a")), "."), ["See <x0/>."]),
    "a link as a field": (p("See ", field('HYPERLINK "a"', "this"), "."), ["See <g0>this</g0>."]),
    "notes": (p("One", NOTE, " thing.", NOTE, " Two."), ["One<x0/> thing.", "Two."]),
    "a note's own mark": (
        p("One", r('<w:footnoteReference w:customMarkFollows="1" w:id="2"/><w:t>a</w:t>'), " thing"),
        ["One<x0/> thing"],
    ),
    "an equation": (p("Good. ", FORMULA, " holds.") + p(FORMULA), ["Good.", "<x0/> holds."]),
    "a citation": (p("It is so ", ZOTERO, ". Yes.", ZOTERO, " No."), ["It is so <x0/>.", "Yes.", "No."]),
    "EndNote's nested fields": (
        p("So ", field("ADDIN EN.CITE", field("ADDIN EN.CITE.DATA", "") + link(r("Ak 2020"))), "."),
        ["So <x0/>."],
    ),
    "Mendeley Cite": (
        p("So ", control('<w:tag w:val="MENDELEY_CITATION_v3_e30="/>', r("(Ak, 2020)")), ".")
        + control('<w:tag w:val="MENDELEY_BIBLIOGRAPHY"/>', p("Ak (2020). A book.")),
        ["So <x0/>."],
    ),
    "a bibliography": (
        p("Sources: ", begin("ADDIN ZOTERO_BIBL"), "One book.")
        + p("Two books.")
        + p("Three.", END, "After."),
        ["Sources:", "After."],
    ),
    "a bibliography in a bookmark": (
        p(mark(1, "ZOTERO_BREF_a"), "One book.") + p("Two books.") + unmark(1) + p("After."),
        ["After."],
    ),
    "a field that never ends": (p(begin("ADDIN X"), "One.") + p("Two."), ["One.", "Two."]),
    "styles of code and references": (
        p('<w:pPr><w:pStyle w:val="Kaynaka"/></w:pPr>', "A book.")
        + p("Run ", r("ls", '<w:rStyle w:val="Kod"/>')),
        ["Run <x0/>"],
    ),
    "a table of contents": (
        p(begin("TOC \\o"), link(r("Methods"), TAB, field("PAGEREF _Toc1", "3"))) + p(END),
        ["Methods"],
    ),
    "a simple field": (
        p("Table ", f'<w:fldSimple w:instr=" SEQ Table">{r("2")}</w:fldSimple>', " here"),
        ["Table <g0>2</g0> here"],
    ),
    "an index entry and hidden text": (
        p("A wo", field('XE "word"', ""), r("x", "<w:vanish/>"), "rd."),
        ["A word."],
    ),
    "tabs, breaks and symbols": (
        p("Name", TAB, "a long", BREAK, "line of ", r('<w:sym w:char="F061"/>'), " rays"),
        ["Name", "a long<x0/>line of <x1/> rays"],
    ),
    "content controls": (
        p("By ", control("<w:text/>", r("the team")), " on ", control("<w:date/>", r("1 May"))),
        ["By <g0>the team</g0> on <x1/>"],
    ),
    "nested tables": (
        table(cell(table(cell(p("Inner"))) + p("Outer")) + cell(p("0,5")) + cell(p("–"))),
        ["Inner", "Outer", "0,5"],
    ),
    "bookmarks that cross": (
        p("A ", mark(1), "b ", mark(2), "c", unmark(1), " d", unmark(2), " e."),
        ["A b <g0>c d</g0> e."],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_sentences_have_few_tags_and_translating_them_loses_nothing(sources, translated, name):
    body, expected = CASES[name]
    content = word_file(body, styles=STYLES)
    assert sources(content) == expected
    result = translated(content, {source: source.replace("o", "ö") + "!" for source in expected})
    kept = "//*[not(ancestor-or-self::w:rPr or self::w:r or self::w:t)]"
    stale = ("proofErr", "lastRenderedPageBreak", "noBreakHyphen")

    def census(file):
        return sorted((one.tag, one.items()) for one in find(file, kept) if not one.tag.endswith(stale))

    assert census(result) == census(content)
    assert "".join(texts(result)).count("!") >= len(expected)
    assert find(result, "//w:fldChar/@w:fldCharType") == find(content, "//w:fldChar/@w:fldCharType")


def test_formats_links_and_codes_follow_their_tags(translated):
    content = word_file(
        p(r("Red", B), " beats ", link(r("blue", I)), " in ", FORMULA, " ", ZOTERO, ".", NOTE)
    )
    result = translated(
        content,
        {"<g0>Red</g0> beats <g1>blue</g1> in <x2/> <x3/>.": "<x3/>: <g1>Blau </g1>& <x2/> < <g0>Rot</g0>."},
    )
    assert texts(result) == ["(Ak, 2020. Second ed.): Blau & x=1 < Rot."]
    assert find(result, "//w:r[w:rPr/w:b]/w:t/text()") == ["Rot"]
    assert find(result, "//w:hyperlink/w:r[w:rPr/w:i]/w:t/text()") == ["Blau"]
    assert find(result, "//w:p/w:r[last()]/w:footnoteReference")


def test_only_translated_text_gets_the_new_language(translated):
    british = '<w:b/><w:lang w:val="en-GB" w:bidi="ar-SA"/>'
    content = word_file(
        p(r("One. Two. ", british), r("Three.", "<w:b/><w14:ligatures/>")) + p("Four."), footer=p("Five.")
    )
    result = translated(content, {"One.": "Eins.", "Three.": "Drei."})
    assert find(result, "//w:r[w:rPr/w:lang/@w:val='de-DE']/w:t/text()") == ["Eins. ", "Drei."]
    assert "".join(find(result, "//w:r[w:rPr/w:lang/@w:val='en-GB']/w:t/text()")) == "Two. "
    assert find(result, "//w:lang/following-sibling::w14:ligatures")
    assert etree.tostring(find(result, "//w:p")[1]) == etree.tostring(find(content, "//w:p")[1])
    before, after = unzipped(content), unzipped(result)
    assert [name for name in before if before[name] != after[name]] == ["word/document.xml"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("<g0>Tabelle <g1>2</g1></g0> Werte", "Tabelle 2 Werte"),
        ("<g0><g1>Tabelle 2</g1></g0> Werte", "Tabelle 2 Werte"),
        ("<g0><g1>Tabelle</g1></g0> Werte", "Tabelle 2 Werte"),
        ("<g0>Tabelle <g1>7</g1></g0> Werte", "Tabelle 2 Werte"),
    ],
)
def test_a_caption_keeps_its_number_and_both_its_bookmarks(translated, target, expected):
    caption = p(mark(1), mark(2, "_Ref2"), "Table ", field("SEQ Table", "2"), unmark(1), unmark(2), " Values")
    result = translated(word_file(caption), {"<g0>Table <g1>2</g1></g0> Values": target})
    assert texts(result) == [expected]
    assert find(result, "//w:t[preceding::w:instrText][following::w:fldChar]/text()") == ["2"]
    assert find(result, "//w:t[preceding::w:bookmarkEnd]/text()") == [" Werte"]


def test_a_text_box_and_its_fallback_are_one_segment(sources, translated):
    box = f"<w:txbxContent>{p('Inside.')}</w:txbxContent>"
    both = (
        f"<mc:AlternateContent><mc:Choice><w:drawing><wp:anchor>{box}</wp:anchor></w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent>"
    )
    content = word_file(p("Out", r(both), "side."))
    assert sources(content) == ["Outside.", "Inside."]
    result = translated(content, {"Outside.": "Außen.", "Inside.": "Innen."})
    assert texts(result) == ["Außen.Innen.Innen.", "Innen.", "Innen."]


def test_tracked_changes_are_accepted(sources, translated):
    gone = r("<w:delText>secret </w:delText>") + unmark(1) + NOTE
    content = word_file(
        p(
            mark(1),
            "A ",
            f"<w:del>{gone}</w:del>",
            f"<w:ins>{r('new ')}</w:ins>",
            r("text.", "<w:rPrChange/>"),
        )
        + p("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "Joined ", f"<w:moveFrom>{r('moved ')}</w:moveFrom>")
        + p("lines ", f"<w:moveTo>{r('moved.')}</w:moveTo>")
        + p("<m:oMath><m:f><m:fPr><m:ctrlPr><w:del/></m:ctrlPr></m:fPr></m:f></m:oMath>")
        + table("<w:trPr><w:del/></w:trPr>" + cell(p("Row"))),
        footnotes=f'<w:footnote w:id="2">{p("Old.")}</w:footnote>'
        f'<w:footnote w:id="3">{p("Kept.")}</w:footnote>',
    )
    assert sources(content) == ["<g0>A </g0>new text.", "Joined lines moved.", "Kept."]
    result = translated(content, {})
    assert texts(result) + texts(result, "footnotes") == ["A new text.", "Joined lines moved.", "", "Kept."]
    assert not find(result, "//w:del | //w:ins | //w:delText | //w:rPrChange | //w:tbl | //m:f")


def test_a_comment_over_several_sentences_grows_to_hold_them(translated):
    start, end = '<w:commentRangeStart w:id="1"/>', '<w:commentRangeEnd w:id="1"/>'
    content = word_file(
        p("One ", start, "thing. Two", end, r('<w:commentReference w:id="1"/>'), " more. End.")
    )
    result = translated(content, {"One thing.": "Eins.", "Two more.": "Zwei."})
    inside = find(result, "//w:t[preceding::w:commentRangeStart][following::w:commentRangeEnd]/text()")
    assert "".join(inside) == "Eins. Zwei."
    assert find(result, "//w:commentRangeEnd/following::w:commentReference")


def test_a_translated_control_is_no_longer_bound_to_the_old_text(translated):
    content = word_file(control("<w:dataBinding/>", p("Title")) + control("<w:dataBinding/>", p("Name")))
    assert find(translated(content, {"Title": "Titel"}), "//w:sdt[.//w:dataBinding]//w:t/text()") == ["Name"]


def test_a_drop_cap_is_read_with_its_word(translated):
    content = word_file(p('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', "T") + p("he end. More."))
    assert texts(translated(content, {"The end.": "Das Ende."})) == ["D", "as Ende. More."]
    assert texts(translated(content, {"More.": "Mehr."})) == ["T", "he end. Mehr."]


def test_sentences_end_by_the_rules_of_the_source_language(sources):
    assert sources(word_file(p("Doç. Kaya geldi. Gitti.")), "tr") == ["Doç. Kaya geldi.", "Gitti."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a Word document"),
        (b"\xd0\xcf\x11\xe0 and so on", "password, or is in an old Office format"),
        (zipped({"content.xml": "<a/>"}), "not a Word document"),
        (zipped({"_rels/.rels": relationships({"officeDocument": "b.xml"}), "b.xml": "<b/>"}), "not a Word"),
        (word_file("<w:p>"), "word/document.xml, line 1: unreadable XML"),
        (word_file("<w:sdt>" * 300 + "</w:sdt>" * 300), "depth"),
        (word_file(p(begin("REF a") * 101, "Deep", END * 101)), "segment p1: .* depth limit of 100"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_used_is_refused(manuscript, content, message):
    with pytest.raises(InputError, match=f"in.DOCX.*{message}"):
        manuscript(content)
