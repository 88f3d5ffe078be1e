from collections import Counter
from itertools import product

import pytest

from nmt.corpus.synthetic import traces
from tests.corpora import read_corpus_rows, write_corpus

pytest_plugins = ["tests.commands"]

PEOPLE = {"teacher": "Öğretmen", "doctor": "Doktor", "child": "Çocuk"}
THINGS = {"door": "kapıyı", "box": "kutuyu", "book": "kitabı", "bag": "çantayı"}
RARE = {"window": "pencereyi", "photosynthesis": "fotosentezi"}
DEEDS = {"opened": "açtı", "closed": "kapattı", "found": "buldu"}


def said(who, did, what):
    return f"{PEOPLE[who]} {(THINGS | RARE)[what]} {DEEDS[did]}.", f"The {who} {did} the {what}."


def test_a_rare_word_goes_where_it_fits_and_the_other_side_follows(run, tmp_path):
    real = [said(*words) for words in product(PEOPLE, DEEDS, THINGS)]
    seen = [said("child", "found", what) for what in RARE]
    command = ["corpus", "augment", write_corpus(tmp_path / "tr-en.tsv", real + seen), "--rare=1", "--uses=4"]
    result = run(*command, "--lm=distilbert/distilgpt2", "-o", "new.tsv", "--json")
    rows = read_corpus_rows(tmp_path / "new.tsv")
    assert (result["rare_words"], result["placed"], result["written"]) == (2, 1, 4)
    assert Counter((row["word"], row["synthetic"]) for row in rows) == {("window", "substitution"): 4}
    right = {said(who, did, "window") for who, did in product(PEOPLE, DEEDS)} - set(seen)
    assert {(row["source"], row["target"]) for row in rows} <= right
    for row in rows:
        origins = set(row["made_from"].split())
        assert traces(seen[0][0]) in origins and origins & {traces(source) for source, _ in real}


def test_back_translation_keeps_the_lowest_costs_and_no_copy(run, tmp_path, t5):
    lines = [
        "I have two children. The house is very big.",
        "",
        "Gnarly quibblers flummox the wonky bailiff.",
        "12 345",
        "Pesky rascals dawdle beneath the rickety gazebo.",
    ]
    (tmp_path / "english.txt").write_text("\ufeff" + "\r\n".join(lines), "utf-8")
    options = ["--pair=de-en", "--model=google-t5/t5-small", "-o", "new.tsv", "--json"]
    result = run("corpus", "augment", "english.txt", *options)
    assert (result["method"], result["read"], result["written"]) == ("back-translation", 5, 2)
    rows = read_corpus_rows(tmp_path / "new.tsv")
    assert {(row["source"], row["target"]) for row in rows} == {
        ("Ich habe zwei Kinder.", "I have two children."),
        ("Das Haus ist sehr groß.", "The house is very big."),
    }
    assert 0 < float(rows[0]["cost"]) <= float(rows[1]["cost"])
    assert {(row["synthetic"], row["made_from"]) for row in rows} == {("back-translation", traces(lines[0]))}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["text.txt"], "give --pair"),
        (["text.txt", "--pair=tr-en"], "no text to translate"),
        (["tr-en.tsv", "--model=x"], "--model is for --method back-translation"),
        (["tr-en.tsv"], "no real pair"),
    ],
)
def test_refusals_come_before_a_model_is_loaded(run, tmp_path, arguments, cause):
    (tmp_path / "text.txt").write_text("\n \n")
    write_corpus(tmp_path / "tr-en.tsv", [("Aç", "Open", "yes")], ["synthetic"])
    assert cause in run("corpus", "augment", *arguments, "-o", "new.tsv", status=2).err
