import statistics

import pytest

from lang.codes import Pair
from nmt.training.batches import Sample, shuffled_batches
from nmt.training.general_text import GeneralText
from nmt.training.recipe import Recipe, weight_for
from nmt.training.screening import Fault, screen
from nmt.training.splitting import split

ENGLISH, TURKISH = ([s.source for s in GeneralText.shipped(language).rehearsed] for language in ("en", "tr"))
TR_EN = Pair("tr", "en")


def rough(text):
    """As a weak model might translate: every third word is lost."""
    return " ".join(word if at % 3 else "thing" for at, word in enumerate(text.split(), 1))


def faults(targets, sources=TURKISH):
    return screen(sources, targets, list(map(rough, ENGLISH)), TR_EN)


def test_pairs_that_a_weak_model_half_agrees_with_are_kept():
    assert not any(faults(ENGLISH))


def test_a_stretch_that_has_slipped_by_a_row_is_set_aside_and_the_rest_kept():
    found = faults([*ENGLISH[:50], *ENGLISH[51:91], *ENGLISH[90:]])
    assert found[50:90].count(Fault.MISALIGNED) >= 39
    assert not any(found[:50] + found[91:])


def test_swapped_sides_are_named_as_such():
    found = faults([TURKISH[0], *ENGLISH[1:]], [ENGLISH[0], *TURKISH[1:]])
    assert found[0] == Fault.WRONG_LANGUAGE


def test_another_script_is_set_aside_unless_the_whole_memory_is_in_it():
    sources, drafts = ["Kapı", "git commit", *TURKISH[2:]], ["Door", "git commit", *ENGLISH[2:]]
    assert screen(sources, ["Дверь", *drafts[1:]], drafts, TR_EN)[:2] == [Fault.WRONG_LANGUAGE, None]
    latin = ["Vrata", "Prozor", "Knjiga"]
    assert not any(screen(["Door", "Window", "Book"], latin, latin, Pair("en", "sr")))


def test_a_corrected_term_is_kept_and_a_cut_translation_is_not():
    sources, drafts = ["Çeşitleme", *TURKISH[1:]], ["Variation", *ENGLISH[1:]]
    found = screen(sources, ["Triangulation", ENGLISH[1][:6], *ENGLISH[2:]], drafts, TR_EN)
    assert found[:3] == [None, Fault.MISALIGNED, None]


def test_the_newest_are_held_out_unless_they_have_a_near_duplicate():
    new = [[sentence] for sentence in ENGLISH[:140]]
    new += [[ENGLISH[141], ENGLISH[0].upper()], [ENGLISH[149] + "!"], [ENGLISH[140], ENGLISH[140]]]
    parts = split(new, learned=[ENGLISH[149]])
    assert parts.held_out == [*range(116, 140), 142]
    assert parts.gate == list(range(102, 116))
    assert parts.training == [*range(102), 140, 141]


def test_what_the_model_gets_wrong_weighs_more_up_to_a_point():
    assert [weight_for(ter) for ter in (0, 50, 100, 400)] == [0.5, 1, 1.5, 1.5]


@pytest.mark.parametrize(("tokens", "epochs"), [(0, 4), (13_000, 3), (10**6, 2)])
def test_little_text_is_gone_over_more_often(tokens, epochs):
    assert Recipe.for_tokens(tokens).epochs == epochs


def test_only_a_narrow_model_gets_a_higher_rate():
    assert [Recipe().for_width(width).rate for width in (128, 512, 1024)] == [4e-3, 1e-3, 1e-3]


def test_each_epoch_has_each_sample_once_in_batches_that_fit():
    samples = [Sample([at] * (1 + at % 9), [0, 1]) for at in range(50)]
    batches = shuffled_batches(samples, 30, 2)
    assert sorted(sample for batch in batches for sample in batch) == sorted(samples * 2)
    assert max(sum(sample.tokens for sample in batch) for batch in batches) <= 30


def test_general_text_is_never_tested_on_what_is_rehearsed():
    general = GeneralText.shipped("tr")
    assert len(general.tested) == 50 and not set(general.tested) & set(general.rehearsed)
    assert GeneralText.shipped("fi") == ([], [], ())


def test_turkish_and_english_general_text_are_counterparts():
    general = GeneralText.shipped_for(Pair("tr", "en"))
    lengths = [len(one.source) for one in general.tested], list(map(len, general.counterparts))
    assert statistics.correlation(*lengths) > 0.3  # Unrelated lines give about 0.
    assert not GeneralText.shipped_for(Pair("en", "de")).counterparts
