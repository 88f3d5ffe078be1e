import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tmx.documents.document import Suggestion
from tmx.errors import InputError
from tmx.manuscripts import markdown
from tmx.segment import Segment

PAPER = """\
---
title: A title
---

# First part {#sec:one}

The *cat* sat on
the **mat**.[^a] It cost $5 or $6 &amp; more.  
Then `a_b` gave $x^2$ [see @ak2020, p. 3; -@su].

> - [x] Task one is
>   done. Task two\\* is not.

| Name | Value |
|:-----|------:|
| a \\| b | `c\\|d` |

![A *red* fox](fox.png "Fox"){width=50%}

See [the site](https://example.org/a_b "T"), [guide] and https://example.org/x_y_.
As @ak2020 says^[A short note.], use <b>care</b> and <code>ls</code>.

::: warning
Mind it.
:::

Table: Some values

$$
a = b
$$

```python
print("code")
```

<div>
Raw block
</div>

[^a]: A note
    goes on.

[guide]: https://example.org
"""  # noqa: W291
TARGETS = {
    "First part": "Erster Teil",
    "The <g0>cat</g0> sat on the <g1>mat</g1>.": "Auf der <g1>Matte</g1> saß die <g0>Katze</g0>.",
    "It cost $5 or $6 & more.": "It cost $5 or $6 & more.",
    "Then <x0/> gave <x1/> <x2/>.": "Dann kam <x1/> von <x0/> <x2/>.",
    "Task one is done.": "Eins ist fertig.",
    "Task two* is not.": "Zwei* nicht.",
    "Name": "Name",
    "Value": "Wert",
    "a | b": "b | a",
    "A <g0>red</g0> fox": "Ein <g0>roter</g0> Fuchs",
    "See <g0>the site</g0>, <g1>guide</g1> and <x2/>_.": "Zur <g0>Seite</g0>, <g1>Hilfe</g1> und <x2/>.",
    "As <x0/> says<x1/>, use <g2>care</g2> and <x3/>.": "Laut <x0/><x1/> mit <x3/> und <g2>Sorgfalt</g2>.",
    "A short note.": "Kurz.",
    "Mind it.": "Achtung.",
    "Some values": "Werte",
    "A note goes on.": "Eine Anmerkung.",
}
CHANGES = {
    "First part": "Erster Teil",
    "The *cat* sat on\nthe **mat**.": "Auf der **Matte** saß die *Katze*.",
    "Then `a_b` gave $x^2$": "Dann kam $x^2$ von `a_b`",
    "Task one is\n>   done. Task two\\* is not.": "Eins ist fertig. Zwei\\* nicht.",
    "Value": "Wert",
    "a \\| b": "b \\| a",
    "A *red* fox": "Ein *roter* Fuchs",
    "See [the site]": "Zur [Seite]",
    "[guide] and https://example.org/x_y_": "[Hilfe][guide] und https://example.org/x_y",
    "As @ak2020 says^[A short note.], use <b>care</b> and <code>ls</code>": (
        "Laut @ak2020^[Kurz.] mit <code>ls</code> und <b>Sorgfalt</b>"
    ),
    "Mind it.": "Achtung.",
    "Some values": "Werte",
    "A note\n    goes on.": "Eine Anmerkung.",
}


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_only_the_translated_text_changes(sources, translated, start, line_end):
    expected = PAPER
    for old, new in CHANGES.items():
        expected = expected.replace(old, new)
    content = start + PAPER.replace("\n", line_end)
    assert sources(content) == list(TARGETS)
    assert translated(content, TARGETS) == start + expected.replace("\n", line_end)


@pytest.mark.parametrize(
    ("content", "source", "target", "expected"),
    [
        ("**All of it. Yes.**", "Yes.", "Ja.", "**All of it. Ja.**"),
        ("Plain", "Plain", "See [1], p < 5 & a_b.", "See [1], p < 5 & a_b."),
        ("Plain", "Plain", "2019. Jahr", "2019\\. Jahr"),
        ("A *b* c", "A <g0>b</g0> c", "X<g0> y </g0>z", "X *y* z"),
        ("A _b_ c", "A <g0>b</g0> c", "X <g0>y</g0>z", "X <em>y</em>z"),
        ("A **b** c[^1] d", "A <g0>b</g0> c<x1/> d", "Nichts.", "Nichts[^1]."),
        ("A[^1] b", "A<x0/> b", "X<x0/>(y)", "X[^1]\\(y)"),
        ("A [b](c)", "A <g0>b</g0>", "Ja!<g0>y</g0>", "Ja\\![y](c)"),
        ("A [b]{.sc} \\cite{c}", "A <g0>b</g0> <x1/>", "<x1/> <g0>y</g0>", "\\cite{c} [y]{.sc}"),
        ("![fox]\n\n[fox]: a.png", "fox", "Fuchs", "![Fuchs][fox]\n\n[fox]: a.png"),
        ("> [!NOTE]\n> Mind it.", "Mind it.", "- Nein", "> [!NOTE]\n> \\- Nein"),
    ],
)
def test_markup_still_means_the_same_beside_new_words(translated, content, source, target, expected):
    assert translated(content, {source: target}) == expected


@pytest.mark.parametrize(
    "front", ["\n---\na: b\n...", "+++\na = 1\n\n[b]\nc = 2\n+++", "---\n---", "---\n\n***"]
)
def test_front_matter_is_not_translated(sources, front):
    assert sources(f"{front}\nText.\n\n---\n") == ["Text."]


MARKS = [*"\\`*_{}[]()<>#+-.!|~$&:=1 a", "&amp;", "[r]", "<b>", "1. ", "---", "```", "[^a]"]
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("markdown") / "in.md"


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(MARKS), min_size=1, max_size=8).map("".join).filter(str.strip),
    st.sampled_from(
        ["Word", "# Word", "- Word", "> Yes.\n> Word", "| Word |\n|-|", "Word\n===", "[Word](u)"]
    ),
)
def test_a_translation_stays_text(file, target, block):
    content = f"{block}\n\n[r]: /u\n"
    file.write_text(content)
    document = markdown.MarkdownManuscript(file, "en")
    document.fill(document.units[-1], Suggestion(Segment.of([target]), "mt"))
    shown = target.strip().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert RENDERER.render(document.to_bytes("de").decode()) == RENDERER.render(content).replace(
        "Word", shown
    )


SOUP = [
    *MARKS,
    "\n",
    "\r\n",
    "\n\n",
    "\t",
    "  \n",
    "> ",
    "- ",
    "**",
    "~~",
    "Ab. ",
    "Cd",
    "](u)",
    "![",
    "^[",
    "</b>",
    "@k",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*SOUP, "\n|-|\n"]), max_size=25).map("".join))
def test_any_text_can_be_translated_and_the_rest_of_its_paragraph_is_kept(file, soup):
    file.write_bytes(f"First. Then {soup}".encode())
    document = markdown.MarkdownManuscript(file, "en")
    first, *others = document.units
    document.fill(first, Suggestion(Segment.of(["Erst."]), "mt"))
    assert document.to_bytes("de").decode() == f"Erst. Then {soup}"
    for unit in others:
        document.fill(unit, Suggestion(Segment.of(["Neu ", *reversed(unit.source.parts)]), "mt"))
    assert document.to_bytes("de").count(b"Neu") == len(others)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("One\n\0", "line 2: not UTF-8"),
        ("One\n\n" + ">" * 60 + " Deep", "line 3: nested past the depth limit"),
        ("*a " * 101 + "b* " * 101, "segment line1: .* depth limit"),
        ("a" * (markdown.MAX_BYTES + 1), "limit of 10 MB"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_used_is_refused(manuscript, content, message):
    with pytest.raises(InputError, match=f"in.md.*{message}"):
        manuscript(content)
