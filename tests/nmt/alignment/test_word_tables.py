import random

import pytest

from nmt.alignment.word_tables import LONGEST_SENTENCE, WordTables


def tables_of(*pairs, **rounds):
    return WordTables([(source.split(), target.split()) for source, target in pairs], **rounds)


def test_one_round_of_model_1_by_plain_arithmetic():
    tables = tables_of(("eski ev", "old house"), ("ev", "house"), model1_rounds=1, model2_rounds=0)
    # `ev` takes a third of each word of the first pair, and half of the second pair's.
    assert tables.probabilities(["ev"], ["house", "old"])[1] == pytest.approx([5 / 7, 2 / 7])


def test_words_find_their_translations():
    tables = tables_of(("eski ev", "old house"), ("eski kitap", "old book"), ("yeni kitap", "new book"))
    assert tables.probabilities(["ev", "eski", "yeni"], ["house", "old", "new"])[1:].argmax(1).tolist() == [
        0,
        1,
        2,
    ]
    assert tables.align(["yeni", "ev"], ["new", "house", "unheard"]) == [0, 1, None]
    assert not tables.probabilities(["kedi"], ["house", "old"])[1].any()


def test_positions_tell_which_of_two_equal_words_is_meant():
    draw = random.Random(0)
    sentences = [draw.sample("abcdefghijkl", 4) for _ in range(200)]
    tables = WordTables((words, [word.upper() for word in reversed(words)]) for words in sentences)
    assert tables.align(list("abca"), list("ACBA")) == [3, 2, 1, 0]
    assert tables.positions(4, 4).sum(0) == pytest.approx(1)


def test_empty_and_overlong_sentences_teach_nothing():
    for tables in tables_of(), tables_of(("", ""), ("ev", ""), ("ev " * (LONGEST_SENTENCE + 1), "house")):
        assert not tables.probabilities(["ev"], ["house"]).any()
        assert tables.align(["ev"], ["house"]) == tables.align([], ["house"]) == [None]
        assert tables.align(["ev"], []) == []
