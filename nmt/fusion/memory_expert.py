"""The memory's opinion of the next token: what people wrote where the decoder's state was much the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from lang.folding import fold_case
from nmt.engine.dialect import Dialect
from nmt.engine.network import Floats, Ints
from nmt.engine.search import Predictions
from nmt.fusion.examples import UNRANKED, ReadExample
from nmt.fusion.stale import NewSource
from nmt.fusion.whitening import KEY_SCALE, Whitening

FEATURES = (
    "known",
    # Its share of the neighbours, weighted in several ways.
    "near_share",
    "context_share",
    "recent_share",
    "bigram_share",
    "trigram_share",
    "same_correction_share",
    "log_share",
    "count",
    # Its nearest neighbour.
    "similarity",
    "context_length",
    "same_expectation",
    "fuzzy_score",
    "source_support",
    "surprise",
    "corrected",
    "example_corrected",
    "age",
    # The same for every candidate.
    "best_similarity",
    "best_context_length",
    "best_fuzzy_score",
)
_CLOSE = 0.6
_CONTEXT_LENGTHS = np.array([1, 2, 3, 4, 6, 8])
_CONTEXT = int(_CONTEXT_LENGTHS[-1])
_MULTIPLIERS = np.random.default_rng(0).integers(1, 2**40, _CONTEXT)


class MemoryOpinion(NamedTuple):
    tokens: Ints
    """[rows, count]: its own candidates, best first; -1 where it has no more."""
    features: Floats
    """[rows, given + count, FEATURES]"""


class MemoryExpert:
    """For one sentence. Keys are sorted by their token, so that each token's neighbours lie together."""

    def __init__(
        self, source: NewSource, examples: Sequence[ReadExample], dialect: Dialect, whitening: Whitening
    ) -> None:
        """The examples come newest first."""
        self._whitening = whitening
        scores = [fuzz.ratio(source.folded, fold_case(read.example.source)) / 100 for read in examples]
        support, stale = map(
            np.concatenate,
            zip(
                *(source.compare(r, s >= _CLOSE) for r, s in zip(examples, scores, strict=True)), strict=True
            ),
        )
        lengths = [len(read.tokens) for read in examples]
        tokens = np.concatenate([read.tokens for read in examples])
        expected = np.concatenate([read.expected for read in examples])
        corrected = tokens != expected
        about_keys = [
            np.repeat(scores, lengths),
            support,
            np.concatenate([read.log_probs for read in examples]) / UNRANKED,
            corrected,
            np.repeat([(read.tokens != read.expected).mean() for read in examples], lengths),
            np.repeat(np.arange(len(examples)) / len(examples), lengths),
        ]
        padding = [-1] * (_CONTEXT - 1) + [dialect.start]
        written = np.concatenate([part for read in examples for part in (padding, read.tokens)])
        before = np.arange(len(tokens)) + np.repeat(np.arange(len(examples)) * _CONTEXT, lengths)
        contexts = _hashes(written[before[:, None] + np.arange(_CONTEXT)])

        kept = np.flatnonzero(~stale)
        order = kept[tokens[kept].argsort(kind="stable")]
        self._tokens, self._starts, counts = np.unique(tokens[order], return_index=True, return_counts=True)
        self._counts = np.log1p(counts, dtype=np.float32) / 3
        self._keys = (np.concatenate([read.keys for read in examples])[order] * np.float32(1 / KEY_SCALE)).T
        self._contexts, self._expected = np.ascontiguousarray(contexts[order].T), expected[order]
        self._about_keys = np.stack(about_keys, axis=1, dtype=np.float32)[order]
        self._corrected, self._recency = corrected[order], np.exp(-4 * self._about_keys[:, -1])
        self._index, self._best_score = np.arange(len(order)), max(scores)

    def opinion(self, predictions: Predictions, given: Ints, count: int) -> MemoryOpinion:
        """Describe the `given` candidates [rows, n], and `count` more of the memory's own."""
        rows = np.arange(len(given))[:, None]
        similarity = (self._whitening(predictions.states)[:, None] @ self._keys)[:, 0]
        ends = np.array(
            [((-1,) * _CONTEXT + tuple(tokens[-_CONTEXT:]))[-_CONTEXT:] for tokens in predictions.beginnings]
        )
        context = (_hashes(ends)[:, :, None] == self._contexts).sum(1, dtype=np.float32)
        same_expectation = predictions.tokens[:, :1] == self._expected
        best_similarity = similarity.max(1, keepdims=True)

        closeness = np.exp(10 * (similarity - best_similarity))
        weights = np.stack([
            closeness * closeness,
            closeness * np.exp(0.7 * context),
            closeness * self._recency,
            context >= 1,
            context >= 2,
            closeness * (same_expectation & self._corrected),
        ], axis=2, dtype=np.float32)  # fmt: skip
        shares = np.add.reduceat(weights, self._starts, axis=1)
        totals = shares.sum(1, keepdims=True)
        totals[..., -1] = (closeness * same_expectation).sum(1, keepdims=True)
        shares /= totals + _PRIORS
        # The index rides in the low digits, so that one maximum finds each token's nearest key.
        rank = (4096 * (similarity + 1) + 64 * context).astype(np.int64) * len(self._index) + self._index
        nearest = np.maximum.reduceat(rank, self._starts, axis=1) % len(self._index)

        place = np.minimum(self._tokens.searchsorted(given), len(self._tokens) - 1)
        known = self._tokens[place] == given
        appeal = np.concatenate(
            [shares[..., 1] + shares[..., 2] + shares[..., 5], np.zeros((len(given), count))], 1
        )
        appeal[np.broadcast_to(rows, place.shape)[known], place[known]] = -1
        own = np.argsort(-appeal, axis=1)[:, :count]
        known = np.concatenate([known, appeal[rows, own] > 1e-3], axis=1)
        place = np.concatenate([place, np.minimum(own, len(self._tokens) - 1)], axis=1)

        key, chosen = nearest[rows, place], shares[rows, place]
        features = np.zeros((*place.shape, len(FEATURES)), np.float32)
        features[..., 0] = 1
        features[..., 1:7] = chosen
        features[..., 7] = 1 + np.log(chosen[..., 1] + 1e-4) / 9.2
        features[..., 8] = self._counts[place]
        features[..., 9] = similarity[rows, key]
        features[..., 10] = context[rows, key] / len(_CONTEXT_LENGTHS)
        features[..., 11] = same_expectation[rows, key]
        features[..., 12:18] = self._about_keys[key]
        features *= known[..., None]
        features[..., 18] = best_similarity
        features[..., 19] = context.max(1, keepdims=True) / len(_CONTEXT_LENGTHS)
        features[..., 20] = self._best_score
        return MemoryOpinion(np.where(known, self._tokens[place], -1)[:, -count:], features)


_PRIORS = np.array([1e-6, 1e-6, 1e-6, 0.5, 0.5, 0.02], np.float32)
"""Added to each weighting's total, so that one far neighbour does not make a share of one."""


def _hashes(contexts: Ints) -> Ints:
    """From the last tokens [n, _CONTEXT] to a number for each length of context."""
    return (contexts[:, ::-1] * _MULTIPLIERS).cumsum(1)[:, _CONTEXT_LENGTHS - 1]
