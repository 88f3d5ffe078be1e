"""Rows of unequal length, kept in one array so that NumPy can work on all at once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Reals = NDArray[np.floating]


class Ragged(NamedTuple):
    values: Ints
    starts: Ints
    """One more than there are rows."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(rows), np.intp), starts_of([len(row) for row in rows]))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @property
    def row_of_value(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    def joined(self, first: Ints, end: Ints) -> "Ragged":
        """A row for each run of rows."""
        sizes = self.starts[end] - self.starts[first]
        return Ragged(self.values[ranges(self.starts[first], sizes)], starts_of(sizes))

    def only(self, kept: NDArray[np.bool_]) -> "Ragged":
        return Ragged(self.values[kept], starts_of(kept)[self.starts])

    def distinct(self) -> "Ragged":
        """Without the values that their row has already had."""
        kept = np.zeros(len(self.values), bool)
        keys = self.row_of_value * (self.values.max(initial=0) + 1) + self.values
        kept[np.unique(keys, return_index=True)[1]] = True
        return self.only(kept)

    def followed_by(self, other: "Ragged") -> "Ragged":
        return Ragged(np.append(self.values, other.values), starts_of(np.append(self.sizes, other.sizes)))


def starts_of(sizes: Sequence[int] | NDArray[np.integer | np.bool_]) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.intp)])


def ranges(firsts: Ints, sizes: Ints) -> Ints:
    """`ranges([5, 0], [2, 3])` is `[5, 6, 0, 1, 2]`."""
    starts = starts_of(sizes)
    return np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], sizes)
