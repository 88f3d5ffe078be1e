import pytest

from benchmarks.recipes import MODEL, with_fuzzy_rule
from benchmarks.recipes_modernmt import match_score, translate_adapted
from benchmarks.recipes_tuning import Example, Learner
from nmt.models.checkpoint import Checkpoint

VALVE = Example("Close the valve now.", "Schieber jetzt schließen.")


def test_the_fuzzy_rule_takes_the_newest_earlier_match():
    stream = [
        VALVE,
        VALVE._replace(target="newer"),
        Example("Close the valves now.", "own"),
        Example("No.", ""),
    ]
    assert with_fuzzy_rule(stream, 2, ["first", "second"]) == ["newer", "second"]


def test_modernmts_score():
    assert match_score("a b c", "a b c") == 1
    assert match_score("a b", "a b c d e") == 0
    bleu = (3.1 / 4.1 * 2.1 / 3.1 * 1.1 / 2.1 * 0.1 / 1.1) ** 0.25
    assert match_score("a b c d", "a b c e") == pytest.approx(0.5 * bleu + 0.5)


def test_tuning_learns_and_a_sentence_leaves_no_trace(english_german):
    learner = Learner(Checkpoint(MODEL).fetch(), english_german.dialect)
    before = learner.loss([VALVE]).item()
    assert "Ventil" in translate_adapted(learner, [VALVE], "The valve is open.")
    assert learner.loss([VALVE]).item() == before
    learner.tune([[VALVE]], 1e-4, dropout=False)
    assert learner.loss([VALVE]).item() < before
