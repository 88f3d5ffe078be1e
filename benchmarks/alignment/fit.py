"""Fits the aligner's weights as a conditional random field, and writes nmt/alignment/weights.py.

python -m benchmarks.alignment.fit ../shared
"""

import json
from itertools import chain
from pathlib import Path

import numpy as np

import nmt.alignment.weights
from benchmarks.alignment.data import Known, remembering_encoder
from benchmarks.alignment.lessons import lessons
from benchmarks.data import arguments
from nmt.alignment.catalog import Method
from nmt.alignment.evidence import SHAPES
from nmt.alignment.lattice import other_moves
from nmt.alignment.methods import Aligner
from nmt.alignment.side import Text
from nmt.alignment.weighed import Aligning
from nmt.alignment.weights import COMBINED, COMBINED_LONG, LEXICAL

_MOVES = ["alone", "leaning alone", "gap", "in a gap"]
_WRONG = -12.0
"""Added to a wrong move's score. It is finite, since the right one may lie outside the corridor."""
_SHRINKING, _STEPS, _RESTARTS = 2.0, 15, 3
_EXPECTED = {"alone": -2.0, "gap": -7.0, "leaning": 1.0, "leaning alone": 1.0}
"""What the weights are drawn towards, where that is not 0. A gap should pay only if it is long."""
_HELD_IF_LONG = {
    "leaning alone": 1.0,
    "fragments": 0.0,
    **{f"{kind} sought": 0.0 for kind in ("mark", "spelling", "sound", "long_sound", "dictionary")},
}
_SET_BY_HAND = {"spans paragraphs": -1.0}
"""None of the texts marks its paragraphs."""


class Lesson:
    """One pass over some documents, with its features kept."""

    def __init__(self, aligning: Aligning, truths: list[Known], count: float) -> None:
        self.lattice, self.count, self._leanings = aligning.lattice, count, aligning.habits.leanings[-2:]
        places, blocks = zip(*self.lattice.blocks(), strict=True)
        described = [
            dict(chain(aligning.lasting_features(links), aligning.learned_features(links)))
            for links in blocks
        ]
        self.names = [*described[0], *_MOVES]
        self._features = [np.array(list(block.values()), np.float32) for block in described]
        self._places = places
        self._blank = self.lattice.scored(lambda links: 0)
        self._penalties = np.where(self._is_right(truths), 0, np.float32(_WRONG))

    def _is_right(self, truths: list[Known]) -> np.ndarray:
        """Any move is right among sentences whose link no path can hold, such as one that crosses."""
        fixed, alone, right, offsets = [set(), set()], [set(), set()], set(), np.zeros(2, int)
        for truth in truths:
            for link in truth.links:
                link = [
                    [int(offset) + index for index in side]
                    for side, offset in zip(link, offsets, strict=True)
                ]
                if not all(link):
                    alone = [own | set(side) for own, side in zip(alone, link, strict=True)]
                elif tuple(map(len, link)) in SHAPES and all(side[-1] - side[0] < len(side) for side in link):
                    right.add((link[0][0], link[0][-1] + 1, link[1][0], link[1][-1] + 1))
                    fixed = [own | set(side) for own, side in zip(fixed, link, strict=True)]
            offsets += len(truth.source), len(truth.target)
        points, moves = np.indices(self._blank.shape).reshape(2, -1)
        links = self.lattice.links(points, moves)

        def touches(sets: list[set[int]]) -> np.ndarray:
            each = zip(links, map(sorted, sets), strict=True)
            return (
                sum(np.searchsorted(own, end) - np.searchsorted(own, first) for (first, end), own in each) > 0
            )

        shape, ends = [offsets.max() + 1] * 4, [*links.source, *links.target]
        listed = np.ravel_multi_index(np.array(list(right), int).reshape(-1, 4).T, shape)
        is_listed = np.isin(np.ravel_multi_index(ends, shape, "clip"), listed)
        is_free = ~touches(fixed) & ((moves >= len(SHAPES)) | ~touches(alone))
        return (is_listed | is_free).reshape(self._blank.shape)

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Minus the log chance of the right paths, and its gradient in several parts."""
        *_, alone, leaning, gap, inside = weights
        scores, first = self._blank.copy(), len(SHAPES)
        scores[:, first:] = other_moves(
            alone + leaning * self._leanings, gap + leaning * self._leanings, inside
        )
        for places, features in zip(self._places, self._features, strict=True):
            scores[places] = weights[: len(features)].astype(np.float32) @ features
        (chances, total), (right, right_total) = map(self.lattice.chances, [scores, scores + self._penalties])
        excess, parts = chances - right, []
        starts = [0, *(points[0] for points, _ in self._places[1:])]
        for places, features, moves in zip(
            self._places, self._features, np.add.reduceat(excess, starts), strict=True
        ):
            single, last, opening, middle = moves[first:].reshape(4, 2)
            rest = [single.sum(), (single + opening) @ self._leanings, opening.sum(), (last + middle).sum()]
            parts.append([*features @ excess[places], *rest])
        return self.count * (total - right_total), self.count * np.array(parts)


def fit(course: list[Lesson], start: dict[str, float], held: dict[str, float]) -> dict[str, float]:
    """By BFGS. The first guess at the curvature is the scatter of the gradient's parts."""

    def measured(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        losses, parts = zip(*(lesson.loss(weights) for lesson in course), strict=True)
        parts = np.concatenate(parts)
        away = weights - expected
        return sum(losses) + pull * away @ away / 2, parts.sum(0) + pull * away, parts

    expected = np.array([(_EXPECTED | held).get(name, 0.0) for name in course[0].names])
    pull = np.array([1000.0 if name in held else _SHRINKING for name in course[0].names])
    weights = np.array([start.get(name, 0.0) for name in course[0].names])
    loss, slope, parts = measured(weights)
    identity = np.eye(len(weights))
    size, loss_at_guess = 1.0, np.inf
    for _ in range(_STEPS):
        if loss < 0.7 * loss_at_guess:
            inverse, loss_at_guess = np.linalg.inv(parts.T @ parts / 2 + 2 * np.diag(pull)), loss
        step = -size * inverse @ slope
        if size == 1 and -step @ slope < 0.3:
            break
        new_loss, new_slope, parts = measured(weights + step)
        change = new_slope - slope
        if step @ change > 0:
            turn = identity - np.outer(step, change) / (step @ change)
            inverse = turn @ inverse @ turn.T + np.outer(step, step) / (step @ change)
        if new_loss < loss:
            weights, loss, slope, size = weights + step, new_loss, new_slope, 1.0
        else:
            size /= 2
    print(f"loss {loss:.1f}, of which about {slope @ inverse @ slope / 2:.1f} is left to gain")
    return dict(zip(course[0].names, weights.round(3).tolist(), strict=True))


def fitted(
    data: Path, aligner: Aligner, weights: dict[str, float], with_encoder: bool, with_long: bool = False
) -> dict[str, float]:
    """The present weights make the first passes, so after a great change it pays to fit again."""
    course, held = [], _HELD_IF_LONG if with_long else {}
    for number, (truths, count) in enumerate(lessons(data, with_encoder, with_long)):
        aligning = aligner.begin([(Text(truth.source), Text(truth.target)) for truth in truths], weights)
        if number % 4 == 1:
            course.append(Lesson(aligning, truths, count / 2))
        aligning.learn()
        course.append(Lesson(aligning, truths, count))
    # From a poor start the search can stall, and a new guess at the curvature frees it.
    for _ in range(_RESTARTS):
        weights = fit(course, weights | held, held)
    return weights | _SET_BY_HAND


def main() -> None:
    data = arguments(__doc__).parse_args().data
    combined = Aligner(Method.COMBINED, remembering_encoder())
    tables = {
        "LEXICAL": fitted(data, Aligner(Method.LEXICAL), LEXICAL, False),
        "COMBINED": fitted(data, combined, COMBINED, True),
        "COMBINED_LONG": fitted(data, combined, COMBINED_LONG, True, with_long=True),
    }
    written = "".join(
        f"\n{name} = {json.dumps(table, indent=4)[:-2]},\n}}\n" for name, table in tables.items()
    )
    heading = '"""What each feature of a link counts for. Written by benchmarks/alignment/fit.py."""\n'
    Path(nmt.alignment.weights.__file__).write_text(heading + written)


if __name__ == "__main__":
    main()
