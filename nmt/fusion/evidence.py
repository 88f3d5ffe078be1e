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
from nmt.fusion.memory_expert import MemoryExpert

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


class Experts:
    """Those that are consulted on one sentence."""

    def __init__(
        self, dialect: Dialect, source: Sequence[int], memory: MemoryExpert | None, lm: LmExpert | None
    ) -> None:
        self._memory, self._lm, self._end = memory, lm, dialect.end
        self._begins_word = dialect.target.begins_word
        self._in_source = np.zeros_like(self._begins_word)
        pieces, ids = map(dialect.source.piece, source), dialect.target.ids
        self._in_source[[ids[piece] for piece in pieces if piece in ids]] = True

    def evidence(self, predictions: Predictions) -> Evidence:
        """The same code serves the search, a row for each beam, and training, a row for each token."""
        rows = len(predictions.tokens)
        tokens = np.full((rows, SLOTS), -1)
        features = np.zeros((rows, SLOTS, len(FEATURES)), np.float32)
        tokens[:, DECODER_SLOTS] = predictions.tokens[:, DECODER_SLOTS]
        if self._memory:
            count = MEMORY_SLOTS.stop - MEMORY_SLOTS.start
            opinion = self._memory.opinion(predictions, tokens[:, DECODER_SLOTS], count)
            tokens[:, MEMORY_SLOTS], features[:, : MEMORY_SLOTS.stop, MEMORY_COLUMNS] = opinion
        if self._lm:
            count = LM_SLOTS.stop - LM_SLOTS.start
            given = tokens[:, : LM_SLOTS.start]
            tokens[:, LM_SLOTS], features[..., LM_COLUMNS] = self._lm.opinion(
                predictions.beginnings, given, count
            )

        ranked = np.maximum(predictions.log_probs, UNRANKED)
        log_probs = np.where(
            tokens[:, :, None] == predictions.tokens[:, None], ranked[:, None], UNRANKED
        ).max(2)
        features[..., 0] = 1 - log_probs / UNRANKED
        features[..., 1] = probs = np.exp(log_probs)
        features[..., 2] = np.minimum(ranked[:, :1] - log_probs, 4) / 4
        features[..., 3] = (np.exp(ranked) * ranked).sum(1, keepdims=True) / -2
        features[..., 4] = self._in_source.take(tokens, mode="clip")
        features[..., 5] = self._begins_word.take(tokens, mode="clip")
        features[..., 6] = tokens == self._end
        features[..., 7] = list(map(_repeats, predictions.beginnings, tokens.tolist()))
        others = np.log(np.maximum(1 - probs.sum(1, keepdims=True), 1e-5))
        return Evidence(
            tokens, np.concatenate([np.where(tokens < 0, -np.inf, log_probs), others], 1), features
        )


def _repeats(beginning: Sequence[int], candidates: Sequence[int]) -> list[bool]:
    """Whether the last two tokens and the candidate have been written before."""
    last = tuple(beginning[-2:])
    seen = {c for a, b, c in zip(beginning, beginning[1:], beginning[2:], strict=False) if (a, b) == last}
    return [candidate in seen for candidate in candidates]
