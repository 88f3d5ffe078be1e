import textwrap

import pytest

from tests.abstracts import ENGLISH, TURKISH
from tests.pdf_files import pdf_file
from tests.word_files import field, p, r, word_file
from tmx.documents.prose import read_prose
from tmx.documents.unwrapping import paragraphs_of
from tmx.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(name, content, language="en"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_prose(tmp_path / name, language)

    return read


@pytest.mark.parametrize("width", [40, 72, 1000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_gives_the_same_sentences_however_it_is_wrapped(read, width, line_end):
    paragraphs = [["Özet"], TURKISH[:3], TURKISH[3:]]
    text = "\ufeff" + "\n\n".join(textwrap.fill(" ".join(one), width) for one in paragraphs)
    assert read("tez.TXT", text.replace("\n", line_end), "tr") == paragraphs


def test_a_bar_may_stand_for_the_danda(read):
    assert read("pa.txt", "ਉਹ ਘਰ ਗਿਆ| ਮੀਂਹ ਪੈ ਰਿਹਾ ਸੀ |", "pa") == [["ਉਹ ਘਰ ਗਿਆ|", "ਮੀਂਹ ਪੈ ਰਿਹਾ ਸੀ |"]]


def test_lines_that_are_sentences_or_headings_stay_apart():
    for lines in (
        ["Abstract", *ENGLISH],
        ["The first of three headings here", "The second of three headings", "The end."],
    ):
        assert paragraphs_of(lines) == lines


def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen():
    lines = [
        "The long-term results of the echocardio-",
        "graphy were good, and so were the long-",
        "term results of surgery after the COVID-",
        "19 wave in the three hospitals studied.",
        "• A point",
    ]
    assert paragraphs_of(lines) == [
        "The long-term results of the echocardiography were good, and so were the long-term results of "
        "surgery after the COVID-19 wave in the three hospitals studied.",
        "A point",
    ]


def test_a_sentence_runs_on_past_running_heads_and_page_numbers(read):
    lines = ["Abstract", *textwrap.wrap(" ".join(ENGLISH), 50)]
    pages = [[f"Heart Journal {n + 11}", *lines[n * 4 : n * 4 + 4], f"- {n + 1} -"] for n in range(3)]
    assert read("paper.pdf", pdf_file(*pages)) == [["Abstract"], ENGLISH]


def test_word_keeps_citations_and_loses_its_header(read):
    body = p(
        r("Smoking "),
        r("raised", "<w:b/>"),
        r(" the risk "),
        field("ADDIN ZOTERO_ITEM", "(Ak, 2020)"),
        r(". It fell."),
    )
    content = word_file(body, header=p(r("Heart Journal")))
    assert read("paper.docx", content) == [["Smoking raised the risk (Ak, 2020).", "It fell."]]


def test_markdown_loses_its_marks(read):
    text = "# Results\n\nThe *mean*\nage was [63](a.html).[^1] Run `fit`\\\nagain.\n\n"
    text += "```\ncode\n```\n\n[^1]: A note.\n"
    assert read("paper.md", text) == [["Results"], ["The mean age was 63.", "Run `fit` again."], ["A note."]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf_file([], ["2"]), "OCR"),
        ("locked.pdf", pdf_file(ENGLISH, password="secret"), "encrypted"),
        ("cut.pdf", pdf_file(ENGLISH)[:300], "damaged"),
        ("old.doc", b"text", "unknown format"),
        ("latin.txt", "Özet".encode("cp1254"), "line 1: not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)
