import random

from rapidfuzz import fuzz

from lang.folding import fold_case
from nmt.corpus import near_duplicates as module
from nmt.corpus.synthetic import Synthetic, leaks, traces
from nmt.training.general_text import GeneralText

SENTENCES = [fold_case(sentence.source) for sentence in GeneralText.shipped("tr").rehearsed]


def found(few, many):
    pairs = module.near_duplicates(few, many)
    return {pair for rows, columns in pairs for pair in zip(rows.tolist(), columns.tolist(), strict=True)}


def test_it_finds_what_scoring_every_pair_finds(monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", 50)
    draw, words = random.Random(0), " ".join(SENTENCES).split()
    few = [*SENTENCES, *(" ".join(text.split()[:3]) for text in SENTENCES[:40])]
    many = [
        " ".join(draw.choice(words) if draw.random() < 0.15 else word for word in text.split())
        for text in few * 3
    ]
    scored = {(a, b) for a, one in enumerate(few) for b, two in enumerate(many) if fuzz.ratio(one, two) >= 85}
    assert 200 < len(scored) < len(many)
    assert found(few, many) == scored


def test_short_texts_that_differ_in_punctuation_are_alike():
    assert found(["yes.", "no"], ["yet.", "“yes!”"]) == {(0, 1)}
    assert found([], ["yes"]) == found(["yes"], []) == set()


def test_a_synthetic_pair_leaks_by_its_origin_or_by_either_side():
    held_out = [("Işığı aç!", "Turn on the light!"), (SENTENCES[0], "Another sentence that is held out.")]
    pairs = [
        Synthetic("Vanayı aç!", "Turn on the valve!", traces("ışığı aç", "other")),
        Synthetic("Bambaşka", "Another sentence that was held out."),
        Synthetic(f"Ve {SENTENCES[0]}", "Something else"),
        Synthetic("Vanayı aç!", "Open the valve!", traces("Kapıyı aç!")),
    ]
    assert leaks(pairs, held_out) == {0, 1, 2}
