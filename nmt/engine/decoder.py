"""A batch of sentences on their way through the decoder.

All the beams of a sentence share one cache of keys and values. Each beam records which slots hold its
ancestors, so nothing is copied when beams are reordered, and a slot that no beam descends from is reused.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nmt.engine.network import DeviceArray, Ints, Network, Rows, StepOutput

_LANES = 16
"""Lengths are padded to the processor's vector width, so that sums are rounded alike in any batch."""
_ENCODED_AT_ONCE = 256


class Decoder:
    def __init__(
        self, network: Network, sources: Sequence[Sequence[int]], pause: Callable[[], object] = lambda: None
    ) -> None:
        """`pause` is called before each piece of work, so that more urgent work can go first."""
        self._network, self._pause = network, pause
        lengths = np.array([len(source) for source in sources])
        width = _padded(lengths.max())
        self._source_bias = np.where(np.arange(width) < lengths[:, None, None, None], 0, -np.inf).astype(
            np.float32
        )
        self._source = self._new_cache(len(sources), width)
        group = max(1, _ENCODED_AT_ONCE // lengths.max())
        for first in range(0, len(sources), group):
            pause()
            rows = _whole(sources[first : first + group])
            sentence, position = (rows.positions >= 0).nonzero()
            encoded = network.encode(rows).reshape(len(sentence), -1, *network.shape[1:])
            self._source[:, first + sentence, :, position] = encoded
        self._past = self._new_cache(len(sources), _LANES)
        self._ancestry = np.full((len(sources), 1, _LANES), -1)
        """[B, beams, S]: the position of the token in each slot, or -1 if it is not the beam's ancestor."""

    def force(self, targets: Sequence[Sequence[int]], predict_all: bool = False) -> StepOutput:
        """Feed each sentence its first tokens in one call. They become the ancestors of its only beam."""
        rows = _whole(targets)
        positions = rows.positions
        earlier = np.tri(positions.shape[1], dtype=bool)
        predicting = np.arange(len(rows.tokens)) if predict_all else (positions >= 0).sum(1).cumsum() - 1
        unused = np.full((*positions.shape, _LANES), -1)
        output = self._run(rows, unused, np.where(earlier, positions[:, None], -1), predicting)
        self._past = self._new_cache(len(targets), positions.shape[1])
        sentence, position = (positions >= 0).nonzero()
        self._past[:, sentence, :, position] = output.keys_and_values
        self._ancestry = positions[:, None]
        return output

    def advance(self, tokens: Ints, parents: Ints) -> StepOutput:
        """Extend beam `parents[b, k]` by `tokens[b, k]`, making it beam k. A parent of -1 leaves k empty."""
        live = parents >= 0
        ancestry = self._ancestry[np.arange(len(parents))[:, None], parents]
        ancestry[~live] = -1
        rows = Rows.of(tokens, np.where(live, ancestry.max(2) + 1, -1))
        itself = np.where(np.eye(live.shape[1], dtype=bool), rows.positions[:, None], -1)
        output = self._run(rows, ancestry, itself, np.arange(len(rows.tokens)))

        taken = ancestry.max(1) >= 0
        if (taken.sum(1) + live.sum(1)).max() > taken.shape[1]:
            ancestry = self._grow(ancestry)
            taken = ancestry.max(1) >= 0
        sentence, beam = live.nonzero()
        slot = taken.argsort(axis=1, kind="stable")[sentence, live.cumsum(1)[live] - 1]
        self._past[:, sentence, :, slot] = output.keys_and_values
        ancestry[sentence, beam, slot] = rows.positions[live]
        self._ancestry = ancestry
        return output

    def keep(self, sentences: list[int]) -> None:
        """Drop all other sentences. These must be in order, and are numbered afresh."""
        for new, old in enumerate(sentences):
            if new != old:
                self._past[:, new], self._source[:, new] = self._past[:, old], self._source[:, old]
        self._past, self._source = self._past[:, : len(sentences)], self._source[:, : len(sentences)]
        self._ancestry, self._source_bias = self._ancestry[sentences], self._source_bias[sentences]

    def _run(self, rows: Rows, seen_past: Ints, seen_new: Ints, predicting: Ints) -> StepOutput:
        self._pause()
        seen = np.concatenate([seen_past, seen_new], axis=2)
        return self._network.decode(rows, seen, self._source_bias, predicting, self._past, self._source)

    def _grow(self, ancestry: Ints) -> Ints:
        sentences, _, slots = ancestry.shape
        larger = self._new_cache(sentences, slots + _LANES)
        larger[:, :, :, :slots] = self._past
        self._past = larger
        return np.concatenate([ancestry, np.full_like(ancestry[:, :, :_LANES], -1)], axis=2)

    def _new_cache(self, sentences: int, length: int) -> DeviceArray:
        layers, heads, head_size = self._network.shape
        return self._network.zeros(2 * layers, sentences, heads, length, head_size)


def _padded(length: int) -> int:
    return -(-length // _LANES) * _LANES


def _whole(sequences: Sequence[Sequence[int]]) -> Rows:
    lengths = np.array([len(sequence) for sequence in sequences])
    positions = np.arange(_padded(lengths.max()))
    filled = positions < lengths[:, None]
    tokens = np.zeros(filled.shape, np.int64)
    tokens[filled] = np.concatenate(sequences)
    return Rows.of(tokens, np.where(filled, positions, -1))
