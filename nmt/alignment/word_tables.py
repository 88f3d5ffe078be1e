"""Word translation and position tables, learned from sentence pairs by EM: IBM models 1 and 2."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nmt.alignment.ragged import Ints, Ragged, Reals, ranges, starts_of

NO_WORD = -1
"""The source of a target word that translates nothing."""
LONGEST_SENTENCE = 100
"""In words. A pair takes memory by the product of its lengths, so longer ones are left out."""

_PARTS = 10
_UNSEEN = 1e-7
_POSITION_PRIOR = 5.0


class Estimate(NamedTuple):
    """An entry for each two words that share a sentence pair, sorted by source and then by target."""

    sources: Ints
    targets: Ints
    probabilities: Reals
    """t(target | source)."""
    support: Reals
    """How often the two are expected to be linked, less the surest time: one meeting proves nothing."""
    positions: Reals
    """a(i | j, l, m) up to a factor, by the tenth of its sentence in which each word stands. Row 0 is for
    no word. A table by exact lengths would need millions of pairs to fill."""


def estimate(source: Ragged, target: Ragged, model1_rounds: int = 5, model2_rounds: int = 3) -> Estimate:
    """From sentences of word numbers. A *cell* is a target word with one of its possible sources."""
    fitting = np.flatnonzero(np.maximum(source.sizes, target.sizes) <= LONGEST_SENTENCE)
    source, target = source.joined(fitting, fitting + 1), target.joined(fitting, fitting + 1)
    pair = target.row_of_value
    choices = source.sizes[pair] + 1
    cells, first_cell = ranges(source.starts[pair] + pair, choices), starts_of(choices)[:-1]
    words = int(target.values.max(initial=0)) + 1
    keys = np.insert(source.values + 1, source.starts[:-1], 0)[cells] * words + target.values.repeat(choices)
    place = np.insert(_parts(source) + 1, source.starts[:-1], 0)[cells] * _PARTS
    place += _parts(target).repeat(choices)
    keys, entry = np.unique(keys, return_inverse=True)
    sources, targets = np.divmod(keys, words)

    table, positions = np.ones(len(keys)), np.ones((_PARTS + 1) * _PARTS)
    by_chance = np.bincount(place, (1 / choices).repeat(choices), len(positions))
    counts: Reals = np.zeros(len(keys))
    shares = np.zeros(len(entry))
    for done in range(model1_rounds + model2_rounds if len(keys) else 0):
        shares = table[entry] * positions[place] if done > model1_rounds else table[entry]
        shares /= np.add.reduceat(shares, first_cell).repeat(choices)
        counts = np.bincount(entry, shares).astype(float, copy=False)
        table = counts / np.bincount(sources, counts)[sources]
        if done >= model1_rounds:
            found = np.bincount(place, shares, len(positions))
            positions = (found + _POSITION_PRIOR) / (by_chance + _POSITION_PRIOR)
    surest = np.zeros(len(keys))
    np.maximum.at(surest, entry, shares)
    return Estimate(sources - 1, targets, table, counts - surest, positions.reshape(-1, _PARTS))


class WordTables:
    """The tables of one direction. Words are compared as given, so fold their case first."""

    def __init__(
        self,
        pairs: Iterable[tuple[Sequence[str], Sequence[str]]],
        model1_rounds: int = 5,
        model2_rounds: int = 3,
    ) -> None:
        self._source_numbers: dict[str, int] = {}
        self._target_numbers: dict[str, int] = {}
        sources, targets = [], []
        for source, target in pairs:
            sources.append(_numbered(source, self._source_numbers))
            targets.append(_numbered(target, self._target_numbers))
        self._found = estimate(Ragged.of(sources), Ragged.of(targets), model1_rounds, model2_rounds)
        self._keys = self._key(self._found.sources, self._found.targets)

    def probabilities(self, source: Sequence[str], target: Sequence[str]) -> Reals:
        """t(target word | source word), as [1 + source words, target words]. Row 0 is for no word."""
        rows = [NO_WORD, *(self._source_numbers.get(word, len(self._source_numbers)) for word in source)]
        columns = [self._target_numbers.get(word, len(self._target_numbers)) for word in target]
        keys = self._key(np.array(rows)[:, None], np.array(columns, np.intp))
        if not len(self._keys):
            return np.zeros(keys.shape)
        at = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[at] == keys, self._found.probabilities[at], 0.0)

    def positions(self, source_length: int, target_length: int) -> Reals:
        """a(i | j, l, m), laid out like `probabilities`. Each column sums to 1."""
        rows, columns = (_parts(Ragged.of([range(length)])) for length in (source_length, target_length))
        weights = self._found.positions[np.ix_(np.insert(rows + 1, 0, 0), columns)]
        return weights / weights.sum(0)

    def align(self, source: Sequence[str], target: Sequence[str]) -> list[int | None]:
        """For each target word, the index of the source word that it most likely translates, if any."""
        table = self.probabilities(source, target)
        table[0] += _UNSEEN
        best = (table * self.positions(len(source), len(target))).argmax(0)
        return [row - 1 if row else None for row in best.tolist()]

    def _key(self, sources: Ints, targets: Ints) -> Ints:
        return sources * (len(self._target_numbers) + 1) + targets


def _numbered(words: Sequence[str], numbers: dict[str, int]) -> list[int]:
    return [numbers.setdefault(word, len(numbers)) for word in words]


def _parts(sentences: Ragged) -> Ints:
    row = sentences.row_of_value
    return (2 * (np.arange(len(row)) - sentences.starts[row]) + 1) * _PARTS // (2 * sentences.sizes[row])
