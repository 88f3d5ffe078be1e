"""Fitting a conditional random field: the weights under which the known links are likeliest."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from benchmarks.alignment.data import Known
from nmt.alignment.evidence import SHAPES
from nmt.alignment.lattice import Links
from nmt.alignment.ragged import Ints, Reals, starts_of
from nmt.alignment.weighed import Aligning

_WRONG = np.float32(-12)
"""Added to a wrong move's score. It is finite, since the right one may lie outside the corridor."""
_SOFTENING, _LEAST_CHANCE = 2.5, 5e-4
_DIAGONALS_A_PART = 32
_MOST_STEPS, _GAIN_LEFT = 80, 0.03


class Lesson:
    """The moves of one pass over some documents that are right, or might be taken for it."""

    def __init__(self, aligning: Aligning, truths: Sequence[Known], count: float) -> None:
        lattice, scores = aligning.lattice, aligning.scores()
        every = lattice.links(*np.indices(scores.shape).reshape(2, -1))
        penalties = np.where(_are_right(every, truths), 0, _WRONG).reshape(scores.shape)
        softened = scores / _SOFTENING
        kept = np.maximum(lattice.chances(softened), lattice.chances(softened + penalties)) > _LEAST_CHANCE
        points, moves = np.nonzero(kept)
        self.count, self.penalties, self.nodes = count, penalties[kept], lattice.nodes(points, moves)
        self.links = source, target = lattice.links(points, moves)
        self.diagonals = source.first + target.first, source.end + target.end
        rows = kept.cumsum().reshape(kept.shape) - 1
        self.features: dict[str, Reals] = {}
        for places, links in lattice.blocks():
            # What a link finds is judged against its whole block, as it is when aligning.
            chosen = kept[places]
            for name, values in chain(aligning.lasting_features(links), aligning.learned_features(links)):
                self._column(name)[rows[places][chosen]] = values[chosen]
        lone = moves >= len(SHAPES)
        for name, values in aligning.lone_features():
            self._column(name)[lone] = values[moves[lone] - len(SHAPES)]

    def _column(self, name: str) -> Reals:
        if name not in self.features:
            self.features[name] = np.zeros(len(self.penalties), np.float32)
        return self.features[name]


def _are_right(links: Links, truths: Sequence[Known]) -> np.ndarray:
    """Any move is right among sentences whose link no path can hold, such as one with a hole in it."""
    linked, alone, right, offsets = [set(), set()], [set(), set()], [], np.zeros(2, int)
    for truth in truths:
        for link in truth.links:
            link = [[offset + index for index in side] for side, offset in zip(link, offsets, strict=True)]
            if not all(link):
                alone = [own | set(side) for own, side in zip(alone, link, strict=True)]
            elif tuple(map(len, link)) in SHAPES and all(side[-1] - side[0] < len(side) for side in link):
                right.append((link[0][0], link[0][-1] + 1, link[1][0], link[1][-1] + 1))
                for own, side in zip(linked, link, strict=True):
                    own.update(side)
        offsets += len(truth.source), len(truth.target)

    def touches(sets: list[set[int]]) -> np.ndarray:
        each = zip(links, map(sorted, sets), strict=True)
        return sum(np.searchsorted(own, end) - np.searchsorted(own, first) for (first, end), own in each) > 0

    shape = [offsets.max() + 1] * 4
    listed = np.ravel_multi_index(np.array(right, int).reshape(-1, 4).T, shape)
    is_listed = np.isin(np.ravel_multi_index([*links.source, *links.target], shape, "clip"), listed)
    is_lone = links.source.sizes * links.target.sizes == 0
    return is_listed | (~touches(linked) & (is_lone | ~touches(alone)))


class _Sweep:
    """Sums over paths, for the same diagonal of all the lessons at once."""

    def __init__(self, origins: Ints, ends: Ints, diagonals: Ints, firsts: Ints, nodes: int) -> None:
        self._order = np.lexsort((ends, diagonals))
        self._firsts, self._nodes = firsts, nodes
        origins, ends, diagonals = origins[self._order], ends[self._order], diagonals[self._order]
        cuts = [0, *np.flatnonzero(np.diff(diagonals)) + 1, len(ends)]
        self._steps = [
            (slice(first, end), origins[first:end], *np.unique(ends[first:end], return_index=True))
            for first, end in pairwise(cuts)
        ]

    def __call__(self, scores: Reals) -> Reals:
        totals, scores = np.full((self._nodes, 2), -np.inf), scores.take(self._order, 0)
        totals[self._firsts] = 0
        for moves, origins, ends, groups in self._steps:
            totals[ends] = np.logaddexp.reduceat(totals.take(origins, 0) + scores[moves], groups)
        return totals


class Course:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.names = list(lessons[0].features)
        self._features = np.hstack([list(one.features.values()) for one in lessons])
        self._penalties = np.concatenate([one.penalties for one in lessons])
        self._counts = np.array([one.count for one in lessons])
        self._lesson = np.repeat(np.arange(len(lessons)), [len(one.penalties) for one in lessons])
        starts = starts_of([one.nodes[1].max() + 1 for one in lessons])
        self._origins, self._ends = np.hstack([one.nodes for one in lessons]) + starts[self._lesson]
        self._firsts = starts[:-1]
        before, after = np.hstack([one.diagonals for one in lessons])
        self._forward = _Sweep(self._origins, self._ends, after, self._firsts, starts[-1])
        self._backward = _Sweep(self._ends, self._origins, -before, starts[1:] - 1, starts[-1])
        changes = np.diff(after // _DIAGONALS_A_PART) | np.diff(self._lesson)
        self._parts = [slice(*ends) for ends in pairwise([0, *np.flatnonzero(changes) + 1, len(after)])]

    def loss(self, weights: Reals) -> tuple[float, Reals]:
        """Minus the log chance of the right paths, and its gradient in several parts."""
        scores = weights.astype(np.float32) @ self._features
        scores = np.column_stack([scores, scores + self._penalties])
        forward, backward = self._forward(scores), self._backward(scores)
        totals = backward[self._firsts]
        logs = forward.take(self._origins, 0) + backward.take(self._ends, 0) - totals.take(self._lesson, 0)
        chances = np.exp(logs + scores, dtype=np.float32)
        excess = (self._counts[self._lesson] * (chances[:, 0] - chances[:, 1])).astype(np.float32)
        parts = [self._features[:, part] @ excess[part] for part in self._parts]
        return self._counts @ (totals[:, 0] - totals[:, 1]), np.array(parts, float)

    def fit(self, start: Mapping[str, float], usual: Mapping[str, float], pull: float) -> dict[str, float]:
        """By BFGS, with each weight drawn towards the `usual` one or 0."""

        def measured(weights: Reals) -> tuple[float, Reals, Reals]:
            (loss, parts), away = self.loss(weights), weights - expected
            return loss + pull * away @ away / 2, parts.sum(0) + pull * away, parts

        weights, expected = (np.array([one.get(name, 0.0) for name in self.names]) for one in (start, usual))
        loss, slope, parts = measured(weights)
        identity, size, loss_at_guess = np.eye(len(weights)), 1.0, np.inf
        for _ in range(_MOST_STEPS):
            if loss < 0.8 * loss_at_guess:
                # The scatter of the gradient's parts is a guess at the curvature.
                inverse, loss_at_guess = np.linalg.inv(parts.T @ parts + pull * identity), loss
            elif slope @ inverse @ slope < _GAIN_LEFT:
                break
            step = -size * inverse @ slope
            new_loss, new_slope, parts = measured(weights + step)
            change = new_slope - slope
            if step @ change > 0:
                turn = identity - np.outer(step, change) / (step @ change)
                inverse = turn @ inverse @ turn.T + np.outer(step, step) / (step @ change)
            if new_loss < loss:
                weights, loss, slope, size = weights + step, new_loss, new_slope, 1.0
            else:
                size /= 2
        return dict(zip(self.names, weights.round(3).tolist(), strict=True))
