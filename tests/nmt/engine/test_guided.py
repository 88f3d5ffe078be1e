"""The real model and search, with an advisor that gives the model a bad habit."""

from dataclasses import replace

import pytest

from nmt.engine.search import Brief, ends_in_a_loop
from nmt.engine.translator import Request


@pytest.fixture
def with_habit(english_german):
    """`habit` gives the token that the model is all but sure of after some text, if any."""
    target = english_german.dialect.target

    def run(text, habit):
        searches = []

        def advise(experts, predictions):
            for beginning, log_probs, tokens in zip(predictions[0], *predictions[2:], strict=True):
                token = habit(beginning[1:], target.spelled(beginning[1:]))
                own = [(float(p) - 5 * bool(token), int(t)) for p, t in zip(log_probs, tokens, strict=True)]
                yield [(-0.01, token), *own] if token else own

        def decode(jobs):
            tasks = [replace(job.task, brief=lambda: Brief(advise)) for job in jobs]
            searches.extend(english_german.scheduler.run(tasks))
            return iter(searches[-len(tasks) :])

        return english_german.translate([Request(text)], decode=decode)[0], [best for _, best in searches]

    return run


def test_a_short_heading_is_not_doubled(with_habit):
    translation, (first, _) = with_habit("House", lambda tokens, text: text == " Haus" and tokens[0])
    assert first.tokens[0] == first.tokens[1]
    assert (translation.text, translation.warnings) == ("Haus", [])


def test_a_loop_is_cut_off_early_and_searched_again(with_habit):
    source = "The house is very small and old, said the owner of the land."
    translation, (first, _) = with_habit(source, lambda tokens, text: text.endswith(" sehr") and tokens[-1])
    assert len(first.tokens) < 20
    assert translation.text.count("sehr") <= 2
    assert ("klein und alt" in translation.text, translation.warnings) == (True, [])


def test_a_translation_that_ends_far_too_soon_is_made_to_go_on(english_german, with_habit):
    source = "The house is small and the garden behind it has many old trees and flowers"
    end = english_german.dialect.end
    translation, _ = with_habit(source, lambda tokens, text: text.endswith(" klein") and end)
    assert "Blumen" in translation.text


@pytest.mark.parametrize(
    ("tokens", "loops"),
    [
        ([1, 2, 3, 4] * 3, True),
        ([9, *[1, 2] * 6], True),
        ([1, 2, 3, 4] * 2, False),
        ([7] * 5, False),
        ([1, 2, 3, 4, 5, 1, 2, 3, 4, 6, 1, 2, 3, 4], False),
    ],
)
def test_what_counts_as_a_loop(tokens, loops):
    assert ends_in_a_loop(tokens) is loops
