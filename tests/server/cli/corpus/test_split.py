from itertools import combinations, product

import pytest
from rapidfuzz import fuzz

from lang.folding import fold_case
from nmt.corpus.synthetic import traces
from tests.corpora import GENERAL, read_corpus_rows, write_corpus

pytest_plugins = ["tests.commands"]

PARTS = ("train", "dev", "test")
DOCUMENTS = [(*pair, f"thesis {number // 5}") for number, pair in enumerate(GENERAL[:150])]


@pytest.fixture
def split(run, tmp_path):
    def split(rows, columns, *options):
        """Checks what must always hold."""
        corpus = write_corpus(tmp_path / "tr-en.tsv", rows, columns)
        result = run("corpus", "split", corpus, "-o", "parts", *options, "--json")
        parts = {name: read_corpus_rows(tmp_path / "parts" / f"{name}.tsv") for name in (*PARTS, "left-out")}
        names = "source", "target", *columns
        written = [tuple(row[name] for name in names) for part in parts.values() for row in part]
        assert sorted(written) == sorted(rows)
        assert [result[name] for name in PARTS] == [len(parts[name]) for name in PARTS]
        for (one, other), side in product(combinations(PARTS, 2), ("source", "target")):
            texts = ([fold_case(row[side]) for row in parts[name]] for name in (one, other))
            assert all(fuzz.ratio(*two) < 85 for two in product(*texts))
        return result, parts

    return split


def test_documents_stay_whole_but_for_what_all_of_them_say(split):
    rows = DOCUMENTS + [(f"Bulgular: {n}", f"Results: {n}", f"thesis {n}") for n in range(30)]
    result, parts = split(rows, ["doc"], "--dev", "10", "--test", "11%")
    assert [result[name] for name in (*PARTS, "documents")] == [144, 10, 20, 30]
    assert sum(len({row["doc"] for row in parts[name]}) for name in PARTS) == 30
    assert {(row["source"][:8], row["reason"]) for row in parts["left-out"]} == {
        ("Bulgular", "near_duplicate")
    }


def test_the_seed_alone_decides(split):
    first, again, other = (
        split(DOCUMENTS, ["thesis"], "--document-column=Thesis", f"--seed={n}") for n in (1, 1, 2)
    )
    assert first == again != other
    assert first[0]["documents"] == 30


def test_rows_without_a_document_are_split_one_by_one_and_none_is_lost(split):
    rows = GENERAL + [(f"{source} Evet.".upper(), "Yes") for source, _ in GENERAL[:60]]
    result, _ = split(rows, [], "--dev", "20", "--test", "20")
    assert [result[name] for name in (*PARTS, "without_document")] == [len(rows) - 40, 20, 20, len(rows)]


def test_where_every_row_has_a_twin_training_gives_way(split):
    result, _ = split(GENERAL + [(f"{source}!", f"{target}!") for source, target in GENERAL], [], "--test=10")
    assert result["test"] == 10 and result["dev"] > 10 and result["left_out"]["near_duplicate"] > 15


def test_synthetic_pairs_are_never_held_out_and_give_nothing_away(split):
    columns, real = ["synthetic", "made_from"], [(*pair, "", "") for pair in GENERAL]
    made_up = [(f"Yapay {n}", f"Made up {n}", "yes", traces(source)) for n, (source, _) in enumerate(GENERAL)]
    (_, without), (result, parts) = split(real, columns), split(made_up + real, columns)
    assert (parts["dev"], parts["test"]) == (without["dev"], without["test"])
    held = {traces(row["source"]) for row in parts["dev"] + parts["test"]}
    assert {row["made_from"] for row in parts["left-out"]} == held
    assert result["synthetic"] == len(made_up) - len(held)


def test_tmx_gives_tmx_with_its_documents(run, tmp_path):
    run("corpus", "clean", write_corpus(tmp_path / "tr-en.tsv", DOCUMENTS, ["document"]), "-o", "all.tmx")
    assert "one of the 30 documents" in run("corpus", "split", "all.tmx", "-o", "parts").out
    run("corpus", "clean", "parts/test.tmx", "-o", "test.tsv")
    assert len({row["doc"] for row in read_corpus_rows(tmp_path / "test.tsv")}) == 1


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (DOCUMENTS[:10], [], "it has 2; --ignore-documents"),
        (DOCUMENTS, ["--test=150"], "cannot be held out of 150"),
        (DOCUMENTS, ["--test=1.000"], "neither a number"),
        (DOCUMENTS, ["--document-column=file"], "no column is named file"),
        ([("Aynı", "The same", "")] * 30, [], "so alike"),
    ],
)
def test_what_cannot_be_split_is_refused(run, tmp_path, rows, options, cause):
    corpus = write_corpus(tmp_path / "tr-en.tsv", rows, ["doc"])
    assert cause in run("corpus", "split", corpus, "-o", "parts", *options, status=2).err
    assert not (tmp_path / "parts").exists()
