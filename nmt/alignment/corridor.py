"""The part of the table of two texts that a search looks at.

A *point* (i, j) stands after i source and j target sentences, and lies on diagonal i + j. Several pairs of
documents are searched as one, laid end to end: their *borders* are points that every path goes through.
"""

from typing import NamedTuple, Self

import numpy as np

from nmt.alignment.ragged import Ints

_WIDEST = 256
_POINTS_ALWAYS_ALLOWED, _POINTS_PER_DIAGONAL = 150_000, 20


class Corridor(NamedTuple):
    """The least and the greatest i on each diagonal."""

    low: Ints
    high: Ints

    @classmethod
    def around(cls, path: Ints, radius: int, borders: Ints) -> Self:
        """`path` is [points, 2], from the first border to the last."""
        walls = cls.between(borders)
        middle = np.interp(np.arange(len(walls.low)), path.sum(1), path[:, 0]).round().astype(np.intp)
        middle = middle.clip(*walls)
        return cls(np.maximum(middle - radius, walls.low), np.minimum(middle + radius, walls.high))

    @classmethod
    def between(cls, points: Ints) -> Self:
        """Every path through all of the points."""
        at = points.sum(1)
        diagonals = np.arange(at[-1] + 1)
        before, after = points[at.searchsorted(diagonals, "right") - 1], points[at.searchsorted(diagonals)]
        return cls(
            np.maximum(before[:, 0], diagonals - after[:, 1]),
            np.minimum(after[:, 0], diagonals - before[:, 1]),
        )

    @classmethod
    def through(cls, anchors: Ints, radius: int, borders: Ints) -> Self:
        """Narrow at the anchors, and between them as wide as linear time allows."""
        points = np.unique(np.concatenate([anchors, borders]), axis=0)
        free, reach = cls.between(points), _WIDEST
        while True:
            limit = cls.around(points, reach, borders)
            found = cls(np.maximum(free.low - radius, limit.low), np.minimum(free.high + radius, limit.high))
            if found.widths.sum() <= _POINTS_ALWAYS_ALLOWED + _POINTS_PER_DIAGONAL * len(free.low):
                return found
            reach //= 2

    @property
    def widths(self) -> Ints:
        return self.high - self.low + 1
