"""What the gate reads: each expert's short list of next tokens, described by numbers that mean the same
for any model and language."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nmt.engine.dialect import Dialect
from nmt.engine.network import Floats, Ints
from nmt.engine.search import Predictions
from nmt.fusion import lm_expert, memory_expert
from nmt.fusion.examples import UNRANKED
from nmt.fusion.lm_expert import LmExpert
from nmt.fusion.memory_expert import MemoryExpert, Neighbours
from nmt.fusion.whitening import Whitening

DECODER_FEATURES = ("log_prob", "prob", "gap", "entropy", "in_source", "begins_word", "ends", "repeats")
FEATURES = (*DECODER_FEATURES, *memory_expert.FEATURES, *lm_expert.FEATURES)
MEMORY_COLUMNS = slice(len(DECODER_FEATURES), -len(lm_expert.FEATURES))
LM_COLUMNS = slice(-len(lm_expert.FEATURES), None)

DECODER_SLOTS, MEMORY_SLOTS, LM_SLOTS = slice(0, 5), slice(5, 8), slice(8, 9)
"""A candidate stands once, in the list of the first expert that proposed it, with all experts' features."""
SLOTS = LM_SLOTS.stop


class Evidence(NamedTuple):
    tokens: Ints
    """[rows, SLOTS], -1 in an empty slot."""
    log_probs: Floats
    """The decoder's: [rows, SLOTS + 1], the last for all other tokens together; -inf in an empty slot."""
    features: Floats
    """[rows, SLOTS, FEATURES]"""


class Experts(NamedTuple):
    """Those that are consulted on one sentence."""

    source_tokens: set[int]
    """As the target's vocabulary counts them."""
    memory: MemoryExpert | None
    lm: LmExpert | None


class Panel:
    """Hears the experts of many rows at once, since most of the cost is the same for one row as for fifty.
    The same code serves the search, a row for each beam, and training, a row for each token."""

    def __init__(self, dialect: Dialect, whitening: Whitening) -> None:
        self._dialect, self._whitening = dialect, whitening

    def neighbours(self, experts: Sequence[Experts], states: Floats) -> list[Neighbours | None]:
        return [
            Neighbours(memory, whitened) if memory else None
            for (_, memory, _), whitened in zip(experts, self._whitening(states), strict=True)
        ]

    def evidence(
        self, experts: Sequence[Experts], neighbours: Sequence[Neighbours | None], predictions: Predictions
    ) -> Evidence:
        tokens = np.full((len(experts), SLOTS), -1)
        features = np.zeros((len(experts), SLOTS, len(FEATURES)), np.float32)
        tokens[:, DECODER_SLOTS] = predictions.tokens[:, DECODER_SLOTS]
        if rows := [row for row, near in enumerate(neighbours) if near]:
            count, given = MEMORY_SLOTS.stop - MEMORY_SLOTS.start, tokens[rows, DECODER_SLOTS]
            opinion = memory_expert.opinion([*filter(None, neighbours)], predictions.only(rows), given, count)
            tokens[rows, MEMORY_SLOTS], features[rows, : MEMORY_SLOTS.stop, MEMORY_COLUMNS] = opinion
        for row, (_, _, lm) in enumerate(experts):
            if lm:
                count, given = LM_SLOTS.stop - LM_SLOTS.start, tokens[row, : LM_SLOTS.start]
                opinion = lm.opinion(predictions.beginnings[row], given, count)
                tokens[row, LM_SLOTS], features[row, :, LM_COLUMNS] = opinion

        ranked = np.maximum(predictions.log_probs, UNRANKED)
        log_probs = np.where(
            tokens[:, :, None] == predictions.tokens[:, None], ranked[:, None], UNRANKED
        ).max(2)
        features[..., 0] = 1 - log_probs / UNRANKED
        features[..., 1] = probs = np.exp(log_probs)
        features[..., 2] = np.minimum(ranked[:, :1] - log_probs, 4) / 4
        features[..., 3] = (np.exp(ranked) * ranked).sum(1, keepdims=True) / -2
        listed = tokens.tolist()
        features[..., 4] = [
            [token in expert.source_tokens for token in row]
            for expert, row in zip(experts, listed, strict=True)
        ]
        features[..., 5] = self._dialect.target.begins_word.take(tokens, mode="clip")
        features[..., 6] = tokens == self._dialect.end
        features[..., 7] = list(map(_repeats, predictions.beginnings, listed))
        others = np.log(np.maximum(1 - probs.sum(1, keepdims=True), 1e-5))
        return Evidence(
            tokens, np.concatenate([np.where(tokens < 0, -np.inf, log_probs), others], 1), features
        )


def _repeats(beginning: Sequence[int], candidates: Sequence[int]) -> list[bool]:
    """Whether the last two tokens and the candidate have been written before."""
    last = tuple(beginning[-2:])
    seen = {c for a, b, c in zip(beginning, beginning[1:], beginning[2:], strict=False) if (a, b) == last}
    return [candidate in seen for candidate in candidates]
