import pytest

from tmx.fuzzy.staleness import Correction, is_stale

SOURCE = "Ölçeğin geçerliği iki uzman tarafından incelendi."
START = "The validity of the measure was examined by two experts."
TARGET = "The validity of the scale was examined by two experts."


@pytest.mark.parametrize(
    ("source", "suggested", "stale"),
    [
        ("Ölçeğin güvenirliği üç uzman tarafından incelendi.", "Anything at all.", True),
        ("Öğrencilere kısa bir ölçek verdik.", "We gave the students a short measure.", True),
        ("Öğrencilere kısa bir ölçek verdik.", "We gave the students a short gauge.", True),
        ("Öğrencilere kısa bir ölçek verdik.", "We gave the students a short scale.", False),
        ("Bir uzman daha gerekiyor.", "One more expert is needed.", False),
        ("Yeni bir önlem aldık.", "We took a new measure.", False),
    ],
)
def test_a_similar_source_or_a_corrected_term(source, suggested, stale):
    assert is_stale(source, suggested, [], [Correction.of(SOURCE, START, TARGET)]) == stale


@pytest.mark.parametrize(
    ("source", "suggested", "stale"),
    [
        ("Kısa bir ölçek verdik.", "We gave a short measure.", True),
        ("Kısa bir ölçek ile baktık.", "We examined it with a short measure.", True),
        ("Yeni bir önlem aldık.", "We took a new measure.", False),
    ],
)
def test_without_a_starting_text_any_shared_term_may_have_changed(source, suggested, stale):
    assert is_stale(source, suggested, [], [Correction.of(SOURCE, None, TARGET)]) == stale


def test_a_short_word_is_a_term_only_if_the_glossary_says_so():
    corrections = [
        Correction.of("Bu ağ çok derindir.", "This mesh is very deep.", "This network is very deep.")
    ]
    held = "İkinci deneyde yeni bir ağ eğittik.", "We trained a new mesh in the second experiment."
    assert not is_stale(*held, [], corrections)
    assert is_stale(*held, ["ağ"], corrections)
