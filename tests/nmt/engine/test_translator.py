import re
from dataclasses import replace

import pytest

from nmt.engine.translator import Request


@pytest.fixture
def translate(english_german):
    return lambda *request, **options: english_german.translate([Request(*request, **options)])[0]


def test_sentences_are_translated_apart_and_keep_their_white_space(translate):
    first, second = translate("The house is small.").text, translate("I have two children.").text
    assert (first, second) == ("Das Haus ist klein.", "Ich habe zwei Kinder.")
    assert translate("  The house is small.\nI have two children. ").text == f"  {first}\n{second} "


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_nothing_is_made_of_nothing(translate, text):
    assert translate(text).text == text


def test_a_sentence_past_the_limit_is_split_and_none_of_it_is_lost(translate):
    numbers = [str(number) for number in range(101, 191)]
    translation = translate("; ".join(f"the room {number} is free today" for number in numbers))
    found = re.findall(r"\d+", translation.text)
    assert {numbers[0], numbers[-1]} <= set(found)
    assert len(set(found) & set(numbers)) > 80


def test_every_piece_of_one_endless_word_fits_the_model(english_german):
    sentences = english_german._sentences(Request("qzxw" * 500))
    assert "".join(("qzxw" * 500)[slice(*sentence.span)] for sentence in sentences) == "qzxw" * 500
    assert max(len(sentence.source.ids) for sentence in sentences) <= 512 // 3


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("Das Gebäude", "Das Gebäude ist klein."),
        ("Das Gebäude ", "Das Gebäude ist klein."),
        ("Das Geb", "Das Gebäude ist klein."),
        ("Das  Haus i", "Das  Haus ist klein."),
        ("Das Haus ist klein.", "Das Haus ist klein."),
    ],
)
def test_a_prefix_is_kept_as_typed_and_completed(translate, prefix, expected):
    assert translate("The house is small.", prefix).text == expected


def test_a_prefix_can_reach_into_a_later_sentence(translate):
    text = translate(
        "The house is small. I have two children. It rains.", "Das Heim ist winzig. Ich habe 2"
    ).text
    assert text == "Das Heim ist winzig. Ich habe 2 Kinder. Es regnet."


@pytest.mark.parametrize("prefix", ["Das Haus in İğ", "Haus " * 600])
def test_a_prefix_that_the_model_cannot_read_is_still_kept(translate, prefix):
    assert translate("The house is small.", prefix).text.startswith(prefix)


def test_characters_outside_the_vocabulary_come_back(translate):
    translation = translate("The town of İğdır has {count} schools.")
    assert "İğdır" in translation.text
    assert "{count}" in translation.text
    assert translation.warnings == []


def test_a_translation_that_is_cut_short_says_so(english_german, translate, monkeypatch):
    translating = english_german.dialect.translating
    monkeypatch.setattr(
        type(english_german.dialect),
        "translating",
        lambda _, *given: replace(translating(*given), max_length=3),
    )
    assert translate("The house by the river is small.").warnings == [
        "The model did not finish this translation."
    ]


def strongest_source(links, source, target, word):
    inside = [link for link in links if link[1][1] == target.index(word) + len(word)]
    return source[slice(*max(inside, key=lambda link: link[2])[0])].strip()


def test_alignment_follows_a_word_that_moves(english_german, translate):
    source = "It rains. We have opened the window."
    translation = translate(source, align=True)
    assert translation.text == "Es regnet. Wir haben das Fenster geöffnet."
    given = "Es regnet. Das Fenster haben wir geöffnet."
    for target, links in (
        (translation.text, translation.links),
        (given, english_german.align([(source, given)])[0]),
    ):
        assert strongest_source(links, source, target, "Fenster") == "window"
        assert strongest_source(links, source, target, "geöffnet") == "opened"
