"""The memory's opinion of the next token: what people wrote where the decoder's state was much the same."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from lang.folding import fold_case
from nmt.engine.network import Floats, Ints
from nmt.engine.search import Predictions
from nmt.fusion.examples import UNRANKED, ReadExample
from nmt.fusion.stale import NewSource
from nmt.fusion.whitening import KEY_SCALE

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
_FAINT = 0.35
"""A key of less similarity has next to no weight."""
_CONTEXT_LENGTHS = np.array([1, 2, 3, 4, 6, 8])
_CONTEXT = int(_CONTEXT_LENGTHS[-1])
_MULTIPLIERS = np.random.default_rng(0).integers(1, 2**31, _CONTEXT, np.int32)
_PRIORS = np.array([1e-6, 1e-6, 1e-6, 0.5, 0.5, 0.02], np.float32)[:, None]
"""Added to each weighting's total, so that one far neighbour does not make a share of one."""
_EXPECTED, _TOKEN = len(_CONTEXT_LENGTHS), len(_CONTEXT_LENGTHS) + 1
"""The rows of `MemoryExpert.codes` after the hashes."""
_CORRECTED, _RECENCY = 3, 6
"""Rows of `MemoryExpert.facts`."""
_TOKEN_BITS = 24


class MemoryExpert:
    """For one sentence. Keys are sorted by their token, so that each token's neighbours lie together."""

    def __init__(self, source: NewSource, examples: Sequence[ReadExample], start: int) -> None:
        """The examples come newest first."""
        scores = [fuzz.ratio(source.folded, fold_case(read.example.source)) / 100 for read in examples]
        support, stale = map(
            np.concatenate,
            zip(
                *(source.compare(r, s >= _CLOSE) for r, s in zip(examples, scores, strict=True)), strict=True
            ),
        )
        lengths = np.array([len(read.tokens) for read in examples])
        example = np.arange(len(examples)).repeat(lengths)
        tokens = np.concatenate([read.tokens for read in examples])
        expected = np.concatenate([read.expected for read in examples])
        corrected, age = tokens != expected, example / len(examples)
        facts = [
            np.repeat(scores, lengths),
            support,
            np.concatenate([read.log_probs for read in examples]) / UNRANKED,
            corrected,
            (np.bincount(example, corrected) / lengths)[example],
            age,
            np.exp(-4 * age),
        ]
        padding = np.array([-1] * (_CONTEXT - 1) + [start], np.int32)
        written = np.concatenate([part for read in examples for part in (padding, read.tokens)])
        before = np.arange(len(tokens)) + example * _CONTEXT
        contexts = _hashes(written[before[:, None] + np.arange(_CONTEXT)])

        kept = np.flatnonzero(~stale)
        order = kept[tokens[kept].argsort(kind="stable")]
        self.keys = np.concatenate([read.keys for read in examples])[order].astype(np.float32)
        self.codes = np.vstack([contexts.T, expected, tokens]).take(order, axis=1)
        self.facts = np.array(facts, np.float32).take(order, axis=1)
        """The features from `fuzzy_score` to `age`, and a weight that falls with age."""
        self.overruled = np.where(corrected, expected, -1)[order]
        self.best_score = max(scores)
        closest_first = sorted(range(len(examples)), key=lambda index: -scores[index])
        self.precedents = [[start, *examples[index].tokens.tolist()] for index in closest_first]


class Neighbours:
    """A memory's keys, seen from one state of the decoder."""

    def __init__(self, memory: MemoryExpert, whitened: Floats) -> None:
        self.memory, self.similarity = memory, memory.keys @ (whitened / KEY_SCALE)
        self._nearest = self.similarity.argmax()
        self.best_similarity = self.similarity[self._nearest]

    def bear_out(self, token: int) -> bool:
        """Whether the nearest has that token, and nobody wrote another for it in a state at all like this."""
        return bool(
            self.memory.codes[_TOKEN, self._nearest] == token
            and self.similarity[self.memory.overruled == token].max(initial=0) < _FAINT
        )


def opinion(
    neighbours: Sequence[Neighbours], predictions: Predictions, given: Ints, count: int
) -> tuple[Ints, Floats]:
    """For each row, `count` candidates of the memory's own, best first and -1 where it has no more, and
    FEATURES of the `given` ones [rows, n] and those.

    The rows may belong to different sentences. All their keys lie end to end, and so do their groups: the
    keys of one row that have one token.
    """
    memories, rows = [near.memory for near in neighbours], np.arange(len(given))
    sizes = np.array([len(near.similarity) for near in neighbours])
    first_key, best = sizes.cumsum() - sizes, np.array([near.best_similarity for near in neighbours])
    similarity = np.concatenate([near.similarity for near in neighbours])
    codes = np.concatenate([memory.codes for memory in memories], axis=1)
    facts = np.concatenate([memory.facts for memory in memories], axis=1)

    ends = [(*(-1,) * _CONTEXT, *tokens[-_CONTEXT:])[-_CONTEXT:] for tokens in predictions.beginnings]
    sought = np.concatenate([_hashes(np.array(ends, np.int32)), predictions.tokens[:, :1]], 1, dtype=np.int32)
    same = codes[:_TOKEN] == sought.T.repeat(sizes, axis=1)
    context = same[:_EXPECTED].view(np.int8).sum(0, np.int8).astype(np.float32)

    weights = np.empty((len(_PRIORS), len(similarity)), np.float32)
    closeness = np.exp(10 * (similarity - best.repeat(sizes)))
    weights[0] = closeness * closeness
    weights[1] = closeness * np.exp(0.7 * context)
    weights[2] = closeness * facts[_RECENCY]
    weights[3:5] = same[:2]
    weights[5] = closeness * same[_EXPECTED]
    totals = np.add.reduceat(weights, first_key, axis=1) + _PRIORS
    weights[5] *= facts[_CORRECTED]

    labels = (rows << _TOKEN_BITS).repeat(sizes) | codes[_TOKEN]
    bounds = np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1], [True]]))
    starts = bounds[:-1]
    groups = labels[starts]
    row_of_group = groups >> _TOKEN_BITS
    shares = np.add.reduceat(weights, starts, axis=1) / totals.take(row_of_group, axis=1)
    # The index rides in the low digits, so that one maximum finds each group's nearest key.
    rank = (4096 * (similarity + 1) + 64 * context).astype(np.int64) << 32 | np.arange(len(similarity))
    nearest = np.maximum.reduceat(rank, starts) & 0xFFFFFFFF

    wanted = rows[:, None] << _TOKEN_BITS | given
    group = np.minimum(groups.searchsorted(wanted), len(groups) - 1)
    known = groups[group] == wanted
    appeal = shares[1] + shares[2] + shares[5]
    appeal[group[known]] = 0
    own = _most_appealing(appeal, row_of_group, len(rows), count)
    group, known = np.concatenate([group, own], axis=1), np.concatenate([known, own >= 0], axis=1)

    key = nearest[group]
    features = np.empty((len(FEATURES), *group.shape), np.float32)
    features[0] = 1
    features[1:7] = shares[:, group]
    features[7] = 1 + np.log(features[2] + 1e-4) / 9.2
    features[8] = np.log1p(bounds[1:][group] - starts[group]) / 3
    features[9] = similarity[key]
    features[10] = context[key] / len(_CONTEXT_LENGTHS)
    features[11] = same[_EXPECTED, key]
    features[12:18] = facts[:_RECENCY, key]
    features[:18] *= known
    features[18] = best[:, None]
    features[19] = np.maximum.reduceat(context, first_key)[:, None] / len(_CONTEXT_LENGTHS)
    features[20] = [[memory.best_score] for memory in memories]
    return np.where(known, codes[_TOKEN, key], -1)[:, -count:], features.transpose(1, 2, 0)


def _most_appealing(appeal: Floats, row_of_group: Ints, rows: int, count: int) -> Ints:
    """[rows, count] groups, or -1."""
    groups = np.flatnonzero(appeal > 1e-3)
    groups = groups[np.lexsort((-appeal[groups], row_of_group[groups]))]
    row = row_of_group[groups]
    place = np.arange(len(groups)) - row.searchsorted(row)
    chosen = np.full((rows, count + 1), -1)
    chosen[row, np.minimum(place, count)] = groups
    return chosen[:, :count]


def _hashes(contexts: NDArray[np.int32]) -> NDArray[np.int32]:
    """From the last tokens [n, _CONTEXT] to a number for each length of context."""
    return (contexts[:, ::-1] * _MULTIPLIERS).cumsum(1, np.int32)[:, _CONTEXT_LENGTHS - 1]
