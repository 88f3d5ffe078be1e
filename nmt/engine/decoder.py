"""A batch of sentences on their way through the decoder.

All the beams of a sentence share one cache of keys and values. Each beam records which slots hold its
ancestors, so nothing is copied when beams are reordered, and a slot that no beam descends from is reused.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nmt.engine.network import DeviceArray, Ints, Network, Rows, StepOutput

_LANES = 4
"""Lengths are padded to a multiple of this, so that sums are rounded alike in any batch."""
_GROWTH = 16
_ENCODED_AT_ONCE = 256


class _Cache:
    """Keys [B, H, D, length] and values [B, H, length, D], the layouts that multiply fastest, by layer."""

    def __init__(self, network: Network, sentences: int, length: int) -> None:
        self._network = network
        self.parts = [self._new(part, sentences, length) for part in range(2 * network.shape.layers)]

    def write(self, sentences: Ints, slots: Ints, rows: DeviceArray) -> None:
        """Within each layer's part of a row, the keys and values come last."""
        layers, heads, head_size = self._network.shape
        by_layer = rows.reshape(len(rows), layers, -1, heads, head_size)
        for layer in range(layers):
            self.parts[2 * layer][sentences, :, :, slots] = by_layer[:, layer, -2]
            self.parts[2 * layer + 1][sentences, :, slots] = by_layer[:, layer, -1]

    def grow(self, length: int) -> None:
        # Part by part, so that the whole cache is never held twice.
        for part, old in enumerate(self.parts):
            self.parts[part] = self._new(part, len(old), length)
            self.parts[part][..., : old.shape[2], : old.shape[3]] = old

    def keep(self, sentences: list[int]) -> None:
        for new, old in enumerate(sentences):
            for part in self.parts if new != old else ():
                part[new] = part[old]
        self.parts = [part[: len(sentences)] for part in self.parts]

    def _new(self, part: int, sentences: int, length: int) -> DeviceArray:
        _, heads, size = self._network.shape
        return self._network.zeros(sentences, heads, *((length, size) if part % 2 else (size, length)))


class Decoder:
    def __init__(
        self, network: Network, sources: Sequence[Sequence[int]], pause: Callable[[], object] = lambda: None
    ) -> None:
        """`pause` is called before each piece of work, so that more urgent work can go first."""
        self._network, self._pause = network, pause
        lengths = np.array([len(source) for source in sources])
        width = _padded(lengths.max())
        inside = np.arange(width) < lengths[:, None, None, None]
        self._source_bias = np.where(inside, 0, -np.inf).astype(np.float32)
        self._source = _Cache(network, len(sources), width)
        group = max(1, _ENCODED_AT_ONCE // lengths.max())
        for first in range(0, len(sources), group):
            pause()
            rows = whole_rows(sources[first : first + group])
            sentence, position = (rows.positions >= 0).nonzero()
            self._source.write(first + sentence, position, network.encode(rows))
        self._past = _Cache(network, len(sources), _LANES)
        self._ancestry = np.full((len(sources), 1, _LANES), -1)
        """[B, beams, S]: the position of the token in each slot, or -1 if it is not the beam's ancestor."""

    def force(self, targets: Sequence[Sequence[int]], predicting: Ints | None = None) -> StepOutput:
        """Feed each sentence its first tokens in one call. They become the ancestors of its only beam.

        Next tokens are ranked after the rows named in `predicting`; by default, after each sentence's last.
        Only those rows' states are given.
        """
        rows = whole_rows(targets)
        positions = rows.positions
        earlier = np.where(np.tri(positions.shape[1], dtype=bool), positions[:, None], -1)
        predicting = (positions >= 0).sum(1).cumsum() - 1 if predicting is None else predicting
        unused = np.full((*positions.shape, _LANES), -1)
        output = self._run(rows, earlier, unused, predicting)
        self._past = _Cache(self._network, len(targets), positions.shape[1])
        sentence, position = (positions >= 0).nonzero()
        self._past.write(sentence, position, output.projections)
        self._ancestry = positions[:, None]
        return output._replace(states=output.states[predicting])

    def advance(self, tokens: Ints, parents: Ints, depths: Ints | int = 0) -> StepOutput:
        """Extend beam `parents[b, k]` by the `depths[b, k]` tokens before `tokens[b, k]` and by that token,
        making it beam k. Unused beams come last, as -1."""
        live, cells = parents >= 0, np.arange(parents.shape[1])
        ancestry = self._ancestry[np.arange(len(parents))[:, None], parents]
        ancestry[~live] = -1
        rows = Rows.of(tokens, np.where(live, ancestry.max(2) + 1 + depths, -1))
        lineage = (cells <= cells[:, None]) & (cells >= (cells - depths)[..., None])
        seen = np.where(lineage, rows.positions[:, None], -1)
        output = self._run(rows, seen, ancestry, np.arange(len(rows.tokens)))

        taken = ancestry.max(1) >= 0
        while (taken.sum(1) + live.sum(1)).max() > taken.shape[1]:
            self._past.grow(taken.shape[1] + _GROWTH)
            ancestry = np.concatenate([ancestry, np.full((*live.shape, _GROWTH), -1)], axis=2)
            taken = ancestry.max(1) >= 0
        free = taken.argsort(axis=1, kind="stable")
        sentence, beam = live.nonzero()
        self._past.write(sentence, free[sentence, beam], output.projections)
        sentence, beam, ancestor = (seen >= 0).nonzero()
        ancestry[sentence, beam, free[sentence, ancestor]] = rows.positions[sentence, ancestor]
        self._ancestry = ancestry
        return output

    def keep(self, sentences: list[int]) -> None:
        """Drop all other sentences. Each of these must stay in its place or take that of a dropped one."""
        self._past.keep(sentences)
        self._source.keep(sentences)
        self._ancestry, self._source_bias = self._ancestry[sentences], self._source_bias[sentences]

    def _run(self, rows: Rows, seen_new: Ints, seen_past: Ints, predicting: Ints) -> StepOutput:
        self._pause()
        seen = np.concatenate([seen_new, seen_past], axis=2)
        past, source = self._past.parts, self._source.parts
        return self._network.decode(rows, seen, self._source_bias, predicting, past, source)


def _padded(length: int) -> int:
    return -(-length // _LANES) * _LANES


def whole_rows(sequences: Sequence[Sequence[int]]) -> Rows:
    lengths = np.array([len(sequence) for sequence in sequences])
    positions = np.arange(_padded(lengths.max()))
    filled = positions < lengths[:, None]
    tokens = np.zeros(filled.shape, np.int64)
    tokens[filled] = np.concatenate(sequences)
    return Rows.of(tokens, np.where(filled, positions, -1))
