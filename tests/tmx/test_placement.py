import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmx.placement import model_text, place_tags
from tmx.segment import Segment, Tag, TagKind
from tmx.tag_marks import object_of

X0, X1 = (object_of(Tag(TagKind.ALONE, name)) for name in ("x0", "x1"))


def placed(source, target, sources_of_words, used=""):
    """`sources_of_words` gives, for each word or mark of the target, the one that it translates."""
    source = Segment.parse(source)
    spans = [[word.span() for word in re.finditer(r"\w+|\S", text)] for text in (model_text(source), target)]
    links = [(spans[0][index], span, 1.0) for index, span in zip(sources_of_words, spans[1], strict=True)]
    return str(place_tags(source, target, links, Segment.parse(used).tags))


@pytest.mark.parametrize(
    ("source", "target", "alignment", "expected"),
    [
        ("<b0>Dosyayı</b0> açın.", "Open the file.", [1, 0, 0, 2], "Open <b0>the file</b0>."),
        ("<b0>a</b0> <i1>b</i1>", "B A", [1, 0], "<i1>B</i1> <b0>A</b0>"),
        ("<b0>a <i1>b</i1></b0> c", "C B A", [2, 1, 0], "C <b0><i1>B</i1> A</b0>"),
        ("<b0>a b.</b0>", "B A!", [0, 0, 0], "<b0>B A!</b0>"),
        ("<b0>a </b0><i1>b</i1>", "A B", [0, 1], "<b0>A </b0><i1>B</i1>"),
        ("<x0/>a b<x1/>", "B A", [1, 0], "<x0/>B A<x1/>"),
        ("a b<br0>c d", "A B C D", [0, 1, 2, 3], "A B<br0>C D"),
        ("a <x0/>, b", "A, B", [0, 2, 3], "A <x0/>, B"),
        ("a <x0/> <x1/> b", "A B", [0, 3], "A <x0/> <x1/> B"),
        ("a <x0/> b <x1/>.", f"{X1} B ({X0}) A.", [3, 2, 1, 1, 1, 0, 4], "<x1/> B (<x0/>) A."),
        ("<b0>a <x0/></b0> b", f"B {X0} A", [2, 1, 0], "B <b0><x0/> A</b0>"),
        ("CO<g0>2</g0> artar", "more CO2", [1, 0], "more CO<g0>2</g0>"),
        ("H<g0>2</g0>O ve V<g1>max</g1>", "Vmax and H2O", [2, 1, 0], "V<g1>max</g1> and H<g0>2</g0>O"),
        ("<g0>r</g0><g1>j</g1><g2>i</g2> x", "X rji", [1, 0], "X <g0>r</g0><g1>j</g1><g2>i</g2>"),
        ("<g0>Ad</g0><g1>Soyad</g1>", "Name Surname", [0, 1], "<g0>Name</g0><g1>Surname</g1>"),
        ("pick <b0>Print</b0> now", "nun „Drucken…“", [2, 1, 1, 1, 1], "nun „<b0>Drucken…</b0>“"),
        ("a</b0> b <i1>c", "A B C", [0, 1, 2], "A</b0> B <i1>C"),
        ("<b0>a <i1>b</b0> c</i1>", "A B C", [0, 1, 2], "<b0>A <i1>B</b0> C</i1>"),
        ("a <b0></b0>b", "A B", [0, 1], "A <b0></b0>B"),
        ("use <c0>ls -l</c0> now", "ls -l jetzt", [1, 0, 3, 4], "<c0>ls -l</c0> jetzt"),
        ("see <g0>table 2</g0>.", "siehe Tabelle 2.", [0, 1, 3, 2], "siehe <g0>Tabelle 2</g0>."),
        ("<b0>a</b0> <i1>b</i1>", "AB", [0], "<b0>AB</b0><i1></i1>"),
    ],
)
def test_tags_follow_their_words(source, target, alignment, expected):
    assert placed(source, target, alignment) == expected


def test_tags_that_a_prefix_has_used_are_left_out():
    assert placed("<b0>a b</b0> <i1>c</i1>", " B C", [1, 2], used="<b0>A") == " B</b0> <i1>C</i1>"


def test_a_lone_tag_between_words_keeps_them_apart_for_the_model():
    assert model_text(Segment.parse("one<x0/>two <b1>th</b1>ree<x2/>.")) == "one two three."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("where <x0/> is the rate (<x1/>)", f"where {X0} is the rate ({X1})"),
        ("<x0/> is small", f"{X0} is small"),
        ("<x0/> Results. <x1/> More.<x2/>", " Results.  More."),
        ("one <br0/> two", "one  two"),
    ],
)
def test_a_lone_tag_that_stands_for_a_word_is_shown_to_the_model(source, expected):
    assert model_text(Segment.parse(source)) == expected


WORDS = st.text("ab .", max_size=5)
NESTED = st.recursive(
    WORDS | st.just("<x#/>"),
    lambda inner: st.lists(inner, max_size=4).map("".join) | inner.map(lambda text: f"<g#>{text}</g#>"),
    max_leaves=12,
)
SPANS = st.tuples(st.integers(0, 30), st.integers(0, 5)).map(lambda span: (span[0], sum(span)))


def numbered(written):
    opened, parts = [], []
    for number, part in enumerate(re.split("(<[^>]+>)", written)):
        opened += [number] * (part == "<g#>")
        parts.append(part.replace("#", str(opened.pop() if part == "</g#>" else number)))
    return Segment.parse("".join(parts))


def parents(segment):
    path, found = [], {}
    for tag in segment.tags:
        if tag.kind is TagKind.CLOSE:
            assert path.pop() == tag.name
        else:
            found[tag.name] = path[-1:]
            path += [tag.name] * (tag.kind is TagKind.OPEN)
    return found


@given(
    NESTED, st.text("AB ,ab", max_size=25), st.lists(st.tuples(SPANS, SPANS, st.floats(0, 1)), max_size=20)
)
def test_whatever_the_links_all_text_and_tags_are_kept_and_nested_as_before(written, target, links):
    source = numbered(written)
    result = place_tags(source, target, links)
    assert Counter(result.tags) == Counter(source.tags)
    assert parents(result) == parents(source)
    assert "".join(result.text.split()) == "".join(target.split())
