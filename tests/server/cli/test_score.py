import json

import pytest
import sacrebleu

CANDIDATES = ["The results is shown in the second table.", "We thank the reviewers.", ""]
REFERENCES = ["The results are shown in the second table.", "we thank the reviewers.", "Appendix"]


@pytest.fixture
def score(tashih, tmp_path):
    def run(hyp, ref, *options, status=0):
        for name, content in (("hyp.txt", hyp), ("ref.txt", ref)):
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tashih("score", "hyp.txt", "ref.txt", *options, status=status)

    return run


def test_scores_are_sacrebleus(score):
    output = score("\n".join(CANDIDATES) + "\n", "\n".join(REFERENCES), "--segments", "--json").stdout
    result = json.loads(output)
    assert result["bleu"] == sacrebleu.corpus_bleu(CANDIDATES, [REFERENCES]).score
    assert result["chrf"] == sacrebleu.corpus_chrf(CANDIDATES, [REFERENCES]).score
    assert result["ter"] == pytest.approx(100 * 3 / 15)
    assert [row["ter"] for row in result["segments"]] == pytest.approx([100 / 9, 20, 100])
    assert result["meteor"] == pytest.approx(100 * 130 / (14 + 9 * 15) * (1 - 0.5 * (3 / 13) ** 3))
    assert result["settings"]["meteor"].endswith("lang:en|stages:exact+stem")


def test_line_ends_marks_and_tags_do_not_count(score):
    saved = "\ufeffOne <b0>bold</b0> word<x1/>.\r\nc\u0327ay\u2028and\x85more\r\n\r\n \r\n"
    result = json.loads(score(saved, "One bold word.\nçay and more", "--json").stdout)
    assert (result["ter"], result["chrf"]) == (0, 100)
    assert "segments" not in result


def test_tercom_ignores_case_and_keeps_tokens(score):
    table = score("the End.\n", "The end .\n", "--tercom", "--segments").stdout.splitlines()
    assert table[1].split()[:2] == ["1", "66.67"]
    assert [line.split()[0] for line in table[3:]] == ["BLEU", "chrF", "TER", "METEOR"]


@pytest.mark.parametrize(
    ("hyp", "options", "cause"),
    [
        ("one\ntwo\n", [], "hyp.txt has 2 lines but ref.txt has 1"),
        ("", [], "hyp.txt: the file is empty"),
        ("one\nçay".encode("cp1254"), [], "hyp.txt, line 2: not UTF-8"),
        ("one".encode("utf-16-le"), [], "hyp.txt, line 1: not UTF-8 text, since it holds a NUL"),
        ("word " * 5000, [], "hyp.txt, line 1: over 20,000 characters"),
        ("one", ["--wordnet", "."], "index.noun"),
        ("one", ["--wordnet", ".", "--pair", "en-de"], "English synonyms only"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_one_line(score, hyp, options, cause):
    result = score(hyp, "one\n", *options, status=2)
    assert cause in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
