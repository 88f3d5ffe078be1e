"""All the ways of linking two texts within a corridor: the best of them, and how likely each link is.

A *move* ends at a point and is a link or one sentence left alone. A point has two *nodes*: one for paths
that are inside a gap, a run of sentences left alone, and one for the rest. So a missing chapter costs its
opening and then little a sentence.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nmt.alignment.corridor import Corridor
from nmt.alignment.ragged import Ints, Reals, ranges, starts_of

Shape = tuple[int, int]
ALONE: list[Shape] = [(1, 0), (0, 1)]
# After the links come four kinds of move, each for a source and a target sentence:
# alone, last of a gap, first of a gap, and in the middle of one.
_LEAVES_GAP, _ENTERS_GAP = np.repeat([0, 1, 0, 1], 2), np.repeat([0, 0, 1, 1], 2)
BLOCK_DIAGONALS = 64


class _Ends(NamedTuple):
    first: Ints
    end: Ints


class Spans(_Ends):
    """Runs of sentences on one side."""

    @cached_property
    def sizes(self) -> Ints:
        return self.end - self.first

    @cached_property
    def window(self) -> slice:
        return slice(int(self.first.min()), int(self.end.max()))

    def total(self, running: np.ndarray) -> np.ndarray:
        """`running` has the sum of the values before each sentence."""
        return running.take(self.end) - running.take(self.first)


class Links(NamedTuple):
    source: Spans
    target: Spans

    def at(self, chosen: np.ndarray | slice) -> "Links":
        return Links(*(Spans(side.first[chosen], side.end[chosen]) for side in self))

    def totals(self, table: Reals, parts: "Links | None" = None) -> Reals:
        """Over each link, or over a part of each. `table` is [source, target] sentences of the windows."""
        sums = np.zeros(np.add(table.shape, 1))
        sums[1:, 1:] = table.cumsum(0, float).cumsum(1)
        source, target = parts or self
        top, bottom = (ends - self.source.window.start for ends in source)
        left, right = (ends - self.target.window.start for ends in target)
        return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


def other_moves(alone: Reals | float, gap: Reals | float, in_a_gap: float) -> Reals:
    """The scores of the moves that are no links. The first two may be one for each side."""
    return np.concatenate([np.broadcast_to(score, 2) for score in (alone, in_a_gap, gap, in_a_gap)])


class Lattice:
    """Scores and chances are arrays of [points, moves]."""

    def __init__(self, corridor: Corridor, borders: Ints, shapes: Sequence[Shape]) -> None:
        self.corridor = corridor
        self.shapes, self._steps = shapes, np.array([*shapes, *ALONE * 4])
        self._starts = starts_of(corridor.widths)
        diagonal = np.repeat(np.arange(len(corridor.low)), corridor.widths)
        self._i = ranges(corridor.low, corridor.widths)
        self._j = diagonal - self._i
        self._from_gap = np.pad(_LEAVES_GAP, (len(shapes), 0))
        self._into_gap = np.pad(_ENTERS_GAP, (len(shapes), 0))
        self._nowhere = 2 * len(self._i)
        at = borders.sum(1)
        least_i, least_j = borders[np.maximum(at.searchsorted(diagonal) - 1, 0)].T
        self._before = np.empty((len(self._i), len(self._steps)), np.int32)
        """The node that each move comes from."""
        for move, (sources, targets) in enumerate(self._steps):
            i, earlier = self._i - sources, np.maximum(diagonal - sources - targets, 0)
            low = corridor.low[earlier]
            fits = (i >= np.maximum(low, least_i)) & (i <= corridor.high[earlier])
            fits &= self._j - targets >= least_j
            node = 2 * (self._starts[earlier] + i - low) + self._from_gap[move]
            self._before[:, move] = np.where(fits, node, self._nowhere)
        self._before[np.ix_(self._starts[at], self._into_gap > 0)] = self._nowhere

    def blocks(self) -> Iterator[tuple[tuple[Ints, Ints], Links]]:
        """The possible links, a stretch of the texts at a time, with their places in an array of scores."""
        for first, end in pairwise([*self._starts[:-1:BLOCK_DIAGONALS], self._starts[-1]]):
            points, kinds = np.nonzero(self._before[first:end, : len(self.shapes)] != self._nowhere)
            if len(points):
                yield (points + first, kinds), self.links(points + first, kinds)

    def links(self, points: Ints, moves: Ints) -> Links:
        i, j = self._i[points], self._j[points]
        sources, targets = self._steps.T.take(moves, 1)
        return Links(Spans(i - sources, i), Spans(j - targets, j))

    def nodes(self, points: Ints, moves: Ints) -> tuple[Ints, Ints]:
        """Where each move begins and where it ends."""
        return self._before[points, moves].astype(np.intp), 2 * points + self._into_gap[moves]

    def scored(self, score: Callable[[Links], Reals], alone: float = 0) -> Reals:
        """No path with these scores enters a gap."""
        scores, links = np.zeros(self._before.shape, np.float32), len(self.shapes)
        scores[:, links:] = other_moves(alone, -np.inf, 0)
        for places, block in self.blocks():
            scores[places] = score(block)
        return scores

    def best_path(self, scores: Reals) -> tuple[Ints, Ints]:
        """Its points and moves. It enters no gap."""
        outside = len(self.shapes) + len(ALONE)
        before, scores = self._before[:, :outside], scores[:, :outside]
        best = self._sweep(np.maximum, before, scores, [0])
        moves = (best[before] + scores).argmax(1)
        previous = before[np.arange(len(moves)), moves] // 2
        path, point = [], len(moves) - 1
        while point:
            path.append(point)
            point = previous[point]
        points = np.array(path[::-1], np.intp)
        return points, moves[points]

    def chances(self, scores: Reals) -> Reals:
        """Of each move, where a path is as likely as exp(its score)."""
        to_gap = int(self._into_gap.argmax())
        forward = self._sweep(np.logaddexp, self._before, scores, [0, to_gap])
        order, after, source_of = self._reversed
        backward = self._sweep(np.logaddexp, after, scores[source_of, order], [0, to_gap], backwards=True)
        chances = forward[self._before] + scores
        chances += backward[:-1].reshape(-1, 2)[:, self._into_gap] - backward[0]
        return np.exp(chances, dtype=np.float32)

    def counts(self, chances: Reals) -> Reals:
        """How many links of each shape are expected, and how many omissions begin on each side."""
        links, others = np.split(chances.sum(0), [len(self.shapes)])
        alone, _, gaps, _ = others.reshape(-1, 2)
        return np.append(links, alone + gaps)

    def confidences(self, chances: Reals) -> Reals:
        """A link's is its chance, and a lone sentence's that of its being in no link on whatever path."""
        links = len(self.shapes)
        chances = chances[:, : links + len(ALONE)].copy()
        for side, ends in enumerate([self._i, self._j]):
            linked = np.zeros(ends.max() + 1)
            for move, shape in enumerate(self.shapes):
                ending = np.bincount(ends, chances[:, move], len(linked))
                for back in range(min(shape[side], len(linked))):
                    linked[: len(linked) - back] += ending[back:]
            chances[:, links + side] = 1 - linked[ends]
        return chances.clip(1e-12, 1)

    @cached_property
    def _reversed(self) -> tuple[Ints, np.ndarray, np.ndarray]:
        """The moves that leave each point, those from a gap last: their kinds, nodes and points."""
        order = np.argsort(self._from_gap, kind="stable")
        after = np.full((len(self._i) + 1, len(order)), self._nowhere, np.int32)
        nodes = 2 * np.arange(len(self._i))
        for column, move in enumerate(order):
            after[self._before[:, move] // 2, column] = nodes + self._into_gap[move]
        return order, after[:-1], after[:-1] // 2 % len(self._i)

    def _sweep(
        self,
        combine: np.ufunc,
        neighbours: np.ndarray,
        scores: Reals,
        groups: list[int],
        backwards: bool = False,
    ) -> Reals:
        """A total for each node, a diagonal at a time. Each group of columns feeds one of a point's nodes."""
        totals = np.full(self._nowhere + 1, -np.inf)
        totals[-3 if backwards else 0] = 0
        by_point, cuts = totals[:-1].reshape(-1, 2)[:, : len(groups)], np.array(groups)
        diagonals = list(pairwise(self._starts.tolist()))
        for first, end in diagonals[-2::-1] if backwards else diagonals[1:]:
            arriving = totals.take(neighbours[first:end])
            arriving += scores[first:end]
            combine.reduceat(arriving, cuts, 1, out=by_point[first:end])
        return totals
