"""The real model and the shipped gate, on simulated post-edits."""

import pytest

from nmt.engine.translator import Request
from nmt.fusion import examples
from nmt.fusion.examples import Example

QUESTIONNAIRE = (
    "The questionnaire was sent to all teachers.",
    "Der Erhebungsbogen wurde an alle Lehrer geschickt.",
)


def test_without_examples_it_is_the_plain_model(fusion, translate):
    text = "The committee will publish its final report next spring."
    assert translate(text) == fusion.translator.translate([Request(text)])[0].text


def test_an_unrelated_example_changes_nothing(translate):
    text = "The committee will publish its final report next spring."
    assert translate(text, ("Could not lock the index.", "Konnte den Index nicht sperren.")) == translate(
        text
    )


@pytest.mark.parametrize(
    ("example", "source", "term"),
    [
        (QUESTIONNAIRE, "We thank everyone who returned the questionnaire.", "Erhebungsbogen"),
        (
            ("The doctor opened the window.", "Der Mediziner öffnete das Fenster."),
            "Tomorrow the doctor will call you.",
            "Mediziner",
        ),
        (("Close the file now.", "Schließen Sie die Akte jetzt."), "The file is too large.", "Akte"),
    ],
)
def test_one_correction_carries_over_to_a_new_sentence(translate, example, source, term):
    assert term not in translate(source)
    assert term in translate(source, example)


def test_the_newer_of_two_corrections_wins(translate):
    other = "The questionnaire was sent to all parents.", "Der Testbogen wurde an alle Eltern geschickt."
    source = "The questionnaire was sent to all students."
    assert "Erhebungsbogen" in translate(source, QUESTIONNAIRE, other)
    assert "Testbogen" in translate(source, other, QUESTIONNAIRE)


@pytest.mark.parametrize(
    ("old", "new", "wanted", "unwanted"),
    [
        ("in 12 of", "in 21 of", "21", "12"),
        ("2019", "2018", "2018", "2019"),
        ("three", "four", "vier", "drei"),
        ("Martin", "Martina", "Martina ", "Martin "),
        ("Germany", "France", "Frankreich", "Deutschland"),
        ("did not find", "found", "Schaden", "keinen"),
    ],
)
@pytest.mark.parametrize("copies", [1, 5])
def test_what_differs_in_the_source_is_not_copied(translate, old, new, wanted, unwanted, copies):
    source = "In 2019, Martin did not find damage in 12 of the samples from three hospitals in Germany"
    target = "2019 stellte Martin bei 12 der Proben aus drei Kliniken in Deutschland keinen Schaden fest"
    memory = [(source + end, target + end) for end in (".", "!", ":", ";", "")[:copies]]
    found = translate(source.replace(old, new) + ".", *memory)
    assert wanted in found.replace("Schäden", "Schaden")
    assert unwanted not in found


def test_a_new_negation_is_not_dropped(translate):
    memory = [
        (
            f"The difference was significant in group {name}.",
            f"Der Unterschied war in Gruppe {name} bedeutsam.",
        )
        for name in "ABCDE"
    ]
    assert "nicht" in translate("The difference was not significant in group A.", *memory)


def test_a_completion_uses_the_memory_from_the_middle_of_a_word(translate):
    found = translate("The questionnaire was sent to all parents.", QUESTIONNAIRE, prefix="Der Erheb")
    assert found.startswith("Der Erhebungsbogen wurde an alle Eltern")


def test_a_segment_is_the_same_alone_and_in_a_document(fusion, translate):
    sources = [
        f"The questionnaire was sent to {count} teachers in {count + 7} schools." for count in range(20)
    ]
    requests = [Request(source, examples=(QUESTIONNAIRE,)) for source in sources]
    together = fusion.translator.translate(requests, decode=fusion.decode)
    assert [found.text for found in together[::4]] == [
        translate(source, QUESTIONNAIRE) for source in sources[::4]
    ]


@pytest.mark.parametrize(
    "example", [("house", ""), ("house", "😀"), ("house " * 900, "Haus " * 900), ("- house", "-")]
)
def test_an_odd_example_does_no_harm(translate, example):
    assert translate("The house is small.", example) == "Das Haus ist klein."


def test_the_cache_of_read_examples_is_bounded(fusion, monkeypatch):
    monkeypatch.setattr(examples, "CACHED_TOKENS", 50)
    many = [Example(f"Room {number} is free.", f"Raum {number} ist frei.") for number in range(30)]
    assert sorted(fusion.reader.read(many, urgent=True)) == sorted(many)
    assert 0 < fusion.reader.cached_tokens <= 50
