"""Does a language model lower TER? Each way of using one reranks the same few translations.

Weights are tuned on one half of the segments and applied to the other, and then the halves swap.
"""

import pickle
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks import language_model_lists as lists
from benchmarks.data import arguments
from benchmarks.language_model_lists import TRANSLATIONS, Choices
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.lm.pretrained import load_pretrained
from nmt.lm.reader import LanguageModel
from nmt.models.checkpoint import Checkpoint
from nmt.models.loading import Model
from server.settings import Settings

MODELS = {
    "en-de": ("google-t5/t5-small", "google-bert/bert-base-multilingual-cased", None),
    "de-en": ("google/flan-t5-small", "google-bert/bert-base-uncased", "distilbert/distilgpt2"),
}
"""The translator, the masked model and the causal one."""
_LM_WEIGHTS = (0, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32)
_LENGTH_WEIGHTS = (-0.16, -0.08, -0.04, -0.02, -0.01, 0, 0.01, 0.02, 0.04, 0.08)
"""Of scores that have a standard deviation of 1, beside the decoder's log-probability per token."""
_SOFTNESS = 0.01
_INNER_PARTS = 5
_RESAMPLES = 10_000

Scorer = Callable[[np.ndarray], np.ndarray]
"""From the indexes of the segments that it may learn from, to scores [segments, translations]."""


def measure(data: Path, direction: str, count: int) -> list[Choices]:
    pair, cache = Pair(*direction.split("-")), Settings.from_environment().cache
    translator, masked_name, causal_name = MODELS[direction]
    with closing(Model(translator, cache, SearchSettings(), "cpu")) as model:
        segments = lists.translate(model, pair, lists.sample(data, pair, count))
    masked = LanguageModel(masked_name, cache)
    for choices in segments:
        scores = choices.lm_scores
        scores["masked, first changed word"] = lists.first_changed_word(masked, choices)
        scores["masked, whole translation"], choices.states = lists.every_word_masked(masked, choices)
    if causal_name:
        causal, exact = LanguageModel(causal_name, cache), load_pretrained(Checkpoint(causal_name).fetch())
        for choices in segments:
            choices.lm_scores["causal, first changed word"] = lists.first_changed_word(causal, choices)
            choices.lm_scores["causal, whole translation"] = lists.left_to_right(exact, choices)
    return segments


class Reranking:
    def __init__(self, segments: Sequence[Choices]) -> None:
        self.edits = _table([choices.edits for choices in segments])
        self._decoder = _table([choices.decoder_scores for choices in segments])
        self._length = _standard(np.log(_table([list(map(len, choices.texts)) for choices in segments])))

    def held_out(self, scorer: Scorer) -> tuple[np.ndarray, list[float]]:
        """Each segment's choice under the other half's weights, and the two weights of the scorer."""
        halves = np.array_split(np.arange(len(self.edits)), 2)
        chosen, weights = np.zeros(len(self.edits), int), []
        for tuning, reported in halves, halves[::-1]:
            scores = _standard(scorer(tuning))
            totals = {
                (weight, length): self._decoder + weight * scores + length * self._length
                for weight, length in product(_LM_WEIGHTS, _LENGTH_WEIGHTS)
            }
            losses = {key: self._expected_edits(total, tuning) for key, total in totals.items()}
            best = min(losses, key=losses.get)
            chosen[reported] = totals[best][reported].argmax(1)
            weights.append(best[0])
        return chosen, weights

    def edits_of(self, chosen: np.ndarray) -> np.ndarray:
        return self.edits[np.arange(len(chosen)), chosen]

    def _expected_edits(self, totals: np.ndarray, rows: np.ndarray) -> float:
        """Smoother than the edits of the best alone, so that less noise is fitted."""
        shares = np.exp((totals[rows] - totals[rows].max(1, keepdims=True)) / _SOFTNESS)
        return ((shares * self.edits[rows]).sum(1) / shares.sum(1)).sum()


def projection(states: np.ndarray, edits: np.ndarray) -> Scorer:
    """Ridge regression from a translation's hidden state to the edits that it saves."""
    states, saved = _standard(states), -_standard(edits)

    def fit(rows: np.ndarray) -> np.ndarray:
        inputs = states[rows].reshape(-1, states.shape[2])
        penalty = len(inputs) * np.eye(inputs.shape[1])
        return np.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ saved[rows].ravel())

    def scorer(tuning: np.ndarray) -> np.ndarray:
        scores = states @ fit(tuning)
        # The weight must be tuned on scores from a projection that has not seen their segments.
        for part in np.array_split(tuning, _INNER_PARTS):
            scores[part] = states[part] @ fit(np.setdiff1d(tuning, part))
        return scores

    return scorer


def change(edits: np.ndarray, baseline: np.ndarray, lengths: np.ndarray) -> str:
    """In TER, with the 95% interval of a paired bootstrap over segments."""
    difference = edits - baseline
    draws = np.random.default_rng(0).integers(len(edits), size=(_RESAMPLES, len(edits)))
    low, high = np.percentile(100 * difference[draws].sum(1) / lengths[draws].sum(1), [2.5, 97.5])
    return f"{100 * difference.sum() / lengths.sum():+.2f} ({low:+.2f} to {high:+.2f})"


def report(segments: Sequence[Choices]) -> None:
    reranking = Reranking(segments)
    lengths = np.array([choices.reference_length for choices in segments])
    tables = {"length alone, no LM": np.zeros_like(reranking.edits)} | {
        way: _table([choices.lm_scores[way] for choices in segments]) for way in segments[0].lm_scores
    }
    scorers = {way: lambda tuning, scores=scores: scores for way, scores in tables.items()}
    states = _table([choices.states for choices in segments])
    scorers["masked, projected hidden state"] = projection(states, reranking.edits)
    results = {"plain": (np.zeros(len(segments), int), [])}
    results |= {way: reranking.held_out(scorer) for way, scorer in scorers.items()}
    results["best of the list, by the reference"] = reranking.edits.argmin(1), []
    plain, control = (reranking.edits_of(results[way][0]) for way in ("plain", "length alone, no LM"))
    print("| Way | TER | Against plain | Against length alone | LM weights |\n|---|---:|---:|---:|---:|")
    for way, (chosen, weights) in results.items():
        edits = reranking.edits_of(chosen)
        changes = " | ".join(change(edits, baseline, lengths) for baseline in (plain, control))
        ter = 100 * edits.sum() / lengths.sum()
        print(f"| {way} | {ter:.2f} | {changes} | {', '.join(map(str, weights))} |")


def _table(rows: Sequence[Sequence]) -> np.ndarray:
    """A short list is filled up with its first entry."""
    return np.array([[*row, *[row[0]] * (TRANSLATIONS - len(row))] for row in rows], float)


def _standard(scores: np.ndarray) -> np.ndarray:
    """Only the differences within a segment count."""
    centred = scores - scores.mean(1, keepdims=True)
    return centred / (centred.std((0, 1)) + 1e-9)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("direction", choices=MODELS)
    parser.add_argument("--segments", type=int, default=400)
    parser.add_argument("--keep", type=Path, help="a file that keeps the scored translations between runs")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        segments = pickle.loads(options.keep.read_bytes())
    else:
        segments = measure(options.data, options.direction, options.segments)
        if options.keep:
            options.keep.write_bytes(pickle.dumps(segments))
    report(segments)


if __name__ == "__main__":
    main()
