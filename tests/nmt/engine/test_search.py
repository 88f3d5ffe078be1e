from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import T5ForConditionalGeneration

from nmt.engine.search import Beam, Brief, SearchSettings, Task
from nmt.engine.stepping import search
from nmt.models.checkpoint import Checkpoint
from nmt.steps.gpu import TorchNetwork
from nmt.steps.loading import load_steps

END = 1
TEXTS = [
    "Good morning.",
    "The committee will publish its final report on the accident next spring.",
    "It rains.",
]


def beam_after(*steps, max_length=9, min_length=0, **settings):
    beam = Beam(Task([], [0], END, None, max_length, min_length), SearchSettings(**{"margin": 2} | settings))
    for candidates in steps:
        beam.advance(candidates, [()] * len(candidates))
    return beam


def live(beam):
    return [(hypothesis.tokens, hypothesis.log_prob) for hypothesis in beam.live]


def test_the_best_extensions_of_all_hypotheses_go_on():
    beam = beam_after(
        [[(-0.5, 5), (-1, 6), (-1.25, 7)]], [[(-1, 8), (-2, 9)], [(-0.25, 8), (-0.75, 9)]], beam=2
    )
    assert live(beam) == [((6, 8), -1.25), ((5, 8), -1.5)]


def test_a_hypothesis_beyond_the_margin_is_dropped():
    assert live(beam_after([[(-0.25, 5), (-1.25, 6), (-1.5, 7)]], margin=1)) == [((5,), -0.25), ((6,), -1.25)]


def test_of_two_hypotheses_that_end_alike_only_the_better_goes_on():
    assert live(beam_after([[(-0.5, 5), (-1, 6)]], [[(-0.5, 8)], [(-0.5, 8)]], context=1)) == [((5, 8), -1)]


def test_the_winner_has_the_best_log_probability_per_token():
    beam = beam_after([[(-0.5, END), (-0.75, 5)]], [[(-0.125, END)]])
    assert (beam.best.tokens, beam.best.score, beam.live) == ((5, END), -0.4375, [])


def test_lengths_are_bounded():
    beam = beam_after([[(-0.1, END), (-3, 5)]], [[(-0.1, 6)]], min_length=1, max_length=2)
    assert (beam.best.tokens, beam.live) == ((5, 6), [])


@pytest.fixture
def tasks(english_german):
    dialect = english_german.dialect
    return [dialect.translating(dialect.source.encode(text).ids) for text in TEXTS]


@pytest.mark.parametrize("beam", [1, 4])
def test_a_sentence_does_not_depend_on_its_batch(t5, tasks, beam):
    network, settings = t5.device.thrifty(), SearchSettings(beam)
    together = dict(search(network, tasks, settings))
    assert [together[index] for index in range(3)] == [next(search(network, [t], settings))[1] for t in tasks]


@pytest.mark.parametrize("right", [True, False])
def test_right_guesses_save_steps_and_no_guess_changes_the_translation(t5, tasks, right):
    def unchanged(experts, predictions):
        return map(list, map(zip, predictions.log_probs.tolist(), predictions.tokens.tolist()))

    def searched(*precedents):
        steps, task = [], replace(tasks[1], heads=[3, 40], brief=lambda: Brief(unchanged, None, precedents))
        ((_, best),) = search(t5.device.quick(), [task], SearchSettings(margin=0), lambda: steps.append(1))
        return best, len(steps)

    plain, plain_steps = searched()
    precedent = [0, *(token if right or at % 2 else 99 for at, token in enumerate(plain.tokens))]
    guessed, steps = searched(*[precedent] * 5)
    assert guessed.tokens == plain.tokens
    np.testing.assert_allclose(guessed.attention, plain.attention, atol=0.1)
    assert steps < 0.6 * plain_steps if right else steps == plain_steps


@pytest.mark.parametrize("beam", [1, 4])
def test_an_unpruned_search_finds_what_transformers_does(t5, tasks, beam):
    folder = Checkpoint(t5.name).fetch()
    model = T5ForConditionalGeneration.from_pretrained(folder).eval()
    network = TorchNetwork(*load_steps(folder), "cuda" if torch.cuda.is_available() else "cpu")
    for index, best in search(network, tasks, SearchSettings(beam, margin=1e9, context=999)):
        wanted = model.generate(torch.tensor([tasks[index].source]), num_beams=beam, max_length=60)
        assert list(best.tokens) == wanted[0, 1:].tolist()
