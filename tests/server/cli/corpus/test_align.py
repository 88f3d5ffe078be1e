import subprocess
import sys
import textwrap
from pathlib import Path

import lxml.html
import pytest
from lxml import etree

from tests.abstracts import ENGLISH, LINKS, RECIPE, TURKISH
from tests.pdf_files import pdf_file
from tests.word_files import p, r, word_file

pytest_plugins = ["tests.commands"]

LEXICAL = "--pair", "tr-en", "--method", "lexical"
PAIRS = [(TURKISH[own[0]], " ".join(ENGLISH[at] for at in other)) for own, other in LINKS if other]


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())


def rows(table):
    return [line.split("\t") for line in table.splitlines()[1:]]


@pytest.fixture
def align(run, monkeypatch, tmp_path, model_cache):
    monkeypatch.setenv("TASHIH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TASHIH_CACHE", str(model_cache))
    write("tez.txt", TURKISH)
    write("thesis.txt", ENGLISH)
    return lambda *arguments, **expected: run("corpus", "align", *arguments, **expected)


def test_the_methods_that_use_the_encoder(align):
    def links(*options):
        return align("tez.txt", "thesis.txt", "--presplit", "--json", *options)["links"]

    assert links() == LINKS
    embedding = links("--method", "embedding")
    assert all(link in embedding for link in LINKS[:2] + LINKS[3:5])
    agreed = links("--method", "agree")
    assert agreed and all(link in LINKS and link in embedding for link in agreed)


def test_punjabi_needs_no_model(align, tmp_path):
    write(
        "pa.txt",
        [
            "ਇਸ ਅਧਿਐਨ ਵਿੱਚ 2019 ਅਤੇ 2021 ਦੇ ਵਿਚਕਾਰ ਅੰਕਾਰਾ ਦੇ 148 ਮਰੀਜ਼ਾਂ ਦੀ ਜਾਂਚ ਕੀਤੀ ਗਈ। "
            "ਮਰੀਜ਼ਾਂ ਦੀ ਔਸਤ ਉਮਰ 63 ਸੀ, ਅਤੇ 41 ਫ਼ੀਸਦੀ ਔਰਤਾਂ ਸਨ।"
        ],
    )
    write("en.txt", ENGLISH[:2])
    script = (
        "import sys; from server.cli.corpus.align import align;"
        "align(['en.txt', 'pa.txt', '--pair', 'en-pa'], standalone_mode=False);"
        "assert not {'torch', 'transformers', 'onnxruntime'} & set(sys.modules)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert [(row[0], row[1][:2]) for row in rows(printed)] == [(ENGLISH[0], "ਇਸ"), (ENGLISH[1], "ਮਰ")]


def test_empty_lines_keep_their_numbers(align):
    write("tez.txt", ["", TURKISH[0], "", TURKISH[1], ""])
    write("thesis.txt", ENGLISH[:2])
    found = align("tez.txt", "thesis.txt", *LEXICAL, "--presplit", "--json")
    assert found == {"links": [[[0], []], [[1], [0]], [[2], []], [[3], [1]]]}


def test_word_and_pdf_give_tmx_with_confidences(align):
    write("tez.docx", word_file(p(r(" ".join(TURKISH)))))
    write("thesis.pdf", pdf_file(textwrap.wrap(" ".join(ENGLISH), 60)))
    printed = align("tez.docx", "thesis.pdf", "--method", "lexical", "-o", "out.tmx")
    assert "6 pairs in 1 document, tr-en" in printed.out
    units = etree.parse("out.tmx").findall(".//tu")
    assert [tuple(seg.text for seg in unit.iter("seg")) for unit in units] == PAIRS
    assert all(0 < float(unit.findtext("prop[@type='x-confidence']")) <= 1 for unit in units)


def test_a_folder_goes_on_past_what_is_wrong_in_it(align):
    for name in "2019/Kalp_tr.md", "broken.txt", "other.txt", "single.txt":
        write(f"tr/{name}", TURKISH)
    write("en/2019/kalp.EN.txt", ENGLISH)
    write("en/broken.docx", b"no archive")
    write("en/other.txt", RECIPE)
    printed = align("tr", "en", *LEXICAL)
    assert [(*row[:2], row[3]) for row in rows(printed.out)] == [(*pair, "2019/Kalp_tr.md") for pair in PAIRS]
    single, broken, other, _ = printed.err.splitlines()
    assert "single.txt: it has no partner" in single and "broken.docx" in broken
    assert "other.txt seem unrelated" in other


def test_short_strangers_are_never_sure(align):
    write("a/tez.1.txt", ["Bugün hava çok güzel."])
    write("b/tez.1", ["The patient died at home."])
    write("b/tez.2", ENGLISH)
    printed = align("a", "b", *LEXICAL, "--presplit")
    assert "tez.2: it has no partner" in printed.err and "too few words" in printed.err
    assert float(rows(printed.out)[0][2]) < 0.8
    assert rows(align("a", "b", "--pair", "tr-en", "--presplit").out) == []


def test_one_folder_may_hold_both_languages(align):
    write("all/kalp.tr", TURKISH)
    write("all/kalp.en", ENGLISH)
    (document,) = align("all", "all", *LEXICAL, "--json")["documents"]
    assert (document["name"], document["links"], document["target"]) == ("kalp.tr", LINKS, ENGLISH)


def test_a_memory_gets_the_sure_pairs_as_one_import(align, run):
    def stored():
        run("memory", "export", "out.tsv", "--pair", "tr-en")
        return [tuple(row[:2]) for row in rows(Path("out.tsv").read_text())]

    # Either of two sentences could be the translation of the last.
    write("tez.txt", [*TURKISH[:-1], "Hastalar 30 gün sonra yeniden görüldü."])
    write("thesis.txt", [*ENGLISH, *["The patients were seen again after 30 days."] * 2])
    sure = [
        tuple(row[:2]) for row in rows(align("tez.txt", "thesis.txt", *LEXICAL).out) if float(row[2]) >= 0.8
    ]
    assert PAIRS[0] in sure and not any("30" in source for source, _ in sure)
    assert "as import 1; skipped" in align("tez.txt", "thesis.txt", *LEXICAL, "--learn").out
    assert sorted(stored()) == sorted(sure)
    assert "already known" in align("tez.txt", "thesis.txt", *LEXICAL, "--memory", "default").out
    run("memory", "forget", "--import", "1", "--yes", "--pair", "tr-en")
    assert stored() == []


def test_swapped_documents_do_not_reach_a_memory(align):
    align("thesis.txt", "tez.txt", *LEXICAL, "--learn", status=2)


def test_the_page_shows_doubtful_links_first_and_text_as_text(align):
    write("tez.txt", [*TURKISH[:-1], "Hastalar <b>30</b> gün sonra yeniden görüldü."])
    write("thesis.txt", [*ENGLISH, *["The patients were seen again after <b>30</b> days."] * 2])
    align("tez.txt", "thesis.txt", *LEXICAL, "--html", "view.html")
    page = lxml.html.parse("view.html").getroot()
    doubtful, whole = page.iter("table")
    confidences = [float(link.text) for link in doubtful.iter("a")]
    assert confidences == sorted(confidences) and confidences[-1] <= 0.8
    assert "<b>30</b>" in doubtful.text_content() and page.find(".//b") is None
    assert all(whole.get_element_by_id(link.get("href")[1:]) is not None for link in doubtful.iter("a"))


@pytest.mark.parametrize(
    ("name", "entry"), [("words.tsv", "sigara\tsmoking"), ("words.dic", "smoking @ sigara")]
)
def test_a_dictionary_makes_its_pair_surer(align, name, entry):
    def confidence(*options):
        return align("a.txt", "b.txt", *LEXICAL, "--json", *options)["confidences"][-1]

    write("a.txt", [TURKISH[0], "Sigara öldürür."])
    write("b.txt", [ENGLISH[0], "Smoking is a killer of men."])
    write(name, [entry])
    assert confidence("--dictionary", name) > confidence()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tez.txt", "."], "two files or two folders"),
        (["tez.txt", "empty.txt", "-o", "out.tsv"], "empty.txt: the document has no text"),
        (["tez.txt", "thesis.txt", "-o", "out.xls"], "unknown format"),
        (["tez.txt", "thesis.txt", "--html", "tez.txt"], "one of the files that are read"),
        (["tez.txt", "thesis.txt", "--memory", "nobody"], "nobody"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(align, arguments, cause):
    write("empty.txt", [" ", ""])
    (line,) = align(*arguments, *LEXICAL, status=2).err.splitlines()
    assert cause in line and not list(Path().glob("out.*"))
