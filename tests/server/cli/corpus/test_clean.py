import pytest

from tests.corpora import GENERAL, read_corpus_rows, write_corpus

pytest_plugins = ["tests.commands"]

COLUMNS = ("Doc", "confidence", "synthetic", "mt")
GOOD = [
    (
        "IŞIK <b0>İzmir’de</b0> çok parlak.",
        "The LIGHT is very bright <b0>in Izmir</b0>.",
        "a",
        "0.9",
        "",
        "Hm",
    ),
    ("Aç", "Open", "b", "0.5", "substitution", ""),
    ("Aç", "Open", "b", "0.7", "no", ""),
]
BAD = [("Aç ", "Open"), GENERAL[0][::-1], ("Kapat", ""), (GENERAL[1][0],) * 2]


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "tr-en.tsv", GOOD + BAD, COLUMNS)


def cells(path):
    return [tuple(row.values()) for row in read_corpus_rows(path)]


def test_every_row_is_kept_as_it_was_or_rejected_with_its_reason_and_place(run, corpus, tmp_path):
    result = run("corpus", "clean", corpus, "-o", "clean.tsv.gz", "--json")
    reasons = ["duplicate", "wrong_language", "empty", "untranslated"]
    assert (result["read"], result["kept"]) == (7, 3)
    assert {why: count for why, count in result["rejected"].items() if count} == dict.fromkeys(reasons, 1)
    assert cells(tmp_path / "clean.tsv.gz") == GOOD
    rejects = read_corpus_rows(tmp_path / "clean.rejects.tsv")
    assert [(row["source"], row["target"]) for row in rejects] == BAD
    assert [(row["reason"], row["found_at"]) for row in rejects] == [
        (why, f"{corpus}, line {line}") for line, why in enumerate(reasons, 5)
    ]


def test_the_other_columns_come_through_tmx(run, corpus, tmp_path):
    assert "kept 3 of 7 rows" in run("corpus", "clean", corpus, "-o", "one.tmx").out
    run("corpus", "clean", "one.tmx", "-o", "two.tmx")
    run("corpus", "clean", "two.tmx", "-o", "three.tsv")
    rows = read_corpus_rows(tmp_path / "three.tsv")
    assert [tuple(row[name.lower()] for name in COLUMNS) for row in rows] == [row[2:] for row in GOOD]
    assert rows[0]["source"].count("<") == 2


def test_the_papers_preset(run, corpus, tmp_path):
    result = run("corpus", "clean", corpus, "-o", "paper.tsv", "--preset", "paper", "--json")
    assert result["rejected"]["too_short"] == 3
    assert cells(tmp_path / "paper.tsv") == [
        ("ışık izmirde çok parlak", "the light is very bright in izmir", *GOOD[0][2:])
    ]


def test_a_cell_with_a_line_break_is_read_back_whole(run, tmp_path):
    (tmp_path / "in.csv").write_text('Title\nTR;EN;;\r\n"Bir\niki";One two;x;\r\n', "utf-8")
    run("corpus", "clean", "in.csv", "--pair", "tr-en", "-o", "out.tsv")
    expected = '"source"\t"target"\t"column 3"\n"Bir\niki"\t"One two"\t"x"\n'
    assert (tmp_path / "out.tsv").read_text("utf-8") == expected


@pytest.mark.parametrize("ending", ["tsv", "tmx"])
def test_learn_skips_synthetic_pairs_and_counts_them(run, tmp_path, ending):
    rows = [("Kapıyı aç", "Open the door", ""), ("Vanayı aç", "Open the valve", "substitution")]
    corpus = write_corpus(tmp_path / "tr-en.tsv", rows, ["Synthetic"])
    run("corpus", "clean", corpus, "-o", f"mixed.{ending}")
    result = run("learn", f"mixed.{ending}", "--pair", "tr-en", "--json")
    assert (result["learned"], result["skipped"]["synthetic"]) == (1, 1)
    run("memory", "export", "memory.tsv")
    assert [row["source"] for row in read_corpus_rows(tmp_path / "memory.tsv")] == ["Kapıyı aç"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "tr-en.tsv"], "one of the files that are read"),
        (["-o", "out.tsv", "--rejects", "out.tsv"], "one of the files that are written"),
        (["-o", "out.tsv", "--rejects", "out.tmx"], "listed in a table"),
        (["-o", "out.xlsx"], "unknown format"),
        (["-o", "nowhere/out.tsv"], "no folder"),
        (["-o", "out.tsv", "--preset", "paper", "--max-length", "10"], "at least 20 and at most 10"),
    ],
)
def test_a_refusal_changes_nothing(run, corpus, tmp_path, options, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in run("corpus", "clean", corpus, *options, status=2).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
