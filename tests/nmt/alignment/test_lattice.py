import math
from collections import Counter

import numpy as np
import pytest

from nmt.alignment.coarse import rough_path, unit
from nmt.alignment.corridor import Corridor
from nmt.alignment.lattice import Lattice, other_moves

SHAPES = [(1, 1), (1, 2), (2, 1)]
ALONE, GAP, IN_A_GAP = -1.0, -1.5, -0.2


def link_score(i, a, j, b):
    return np.sin(3 * i + 5 * a + 7 * j + 11 * b)


def paths(end, i=0, j=0, in_gap=False):
    """Every path by brute force, as its score and its links."""
    if (i, j) == end and not in_gap:
        yield 0.0, []
    moves = [] if in_gap else [(a, b, link_score(i, a, j, b), False) for a, b in SHAPES]
    for a, b in (1, 0), (0, 1):
        moves += [(a, b, IN_A_GAP if in_gap else ALONE, False), (a, b, IN_A_GAP if in_gap else GAP, True)]
    for a, b, score, into_gap in moves:
        if i + a <= end[0] and j + b <= end[1]:
            for rest, links in paths(end, i + a, j + b, into_gap):
                yield score + rest, [(i, a, j, b)] * bool(a and b) + links


def scored(borders):
    lattice = Lattice(Corridor.between(borders), borders, SHAPES)
    return lattice, lattice.scored(
        lambda x: link_score(x.source.first, x.source.sizes, x.target.first, x.target.sizes)
    )


def test_chances_are_those_of_all_paths_counted_one_by_one():
    lattice, scores = scored(np.array([[0, 0], [3, 4]]))
    scores[:, len(SHAPES) :] = other_moves(ALONE, GAP, IN_A_GAP)
    chances = lattice.chances(scores)
    masses = Counter()
    for score, links in paths((3, 4)):
        masses.update(dict.fromkeys([*links, "all"], math.exp(score)))
    whole = masses.pop("all")
    ((places, (source, target)),) = lattice.blocks()
    found = dict(
        zip(
            zip(source.first, source.sizes, target.first, target.sizes, strict=True),
            chances[places],
            strict=True,
        )
    )
    assert found == pytest.approx({link: mass / whole for link, mass in masses.items()}, rel=1e-4)
    first_is_linked = sum(mass for link, mass in masses.items() if link[0] == 0) / whole
    assert lattice.confidences(chances)[2, len(SHAPES)] == pytest.approx(1 - first_is_linked, rel=1e-4)


def test_no_link_crosses_from_one_document_to_the_next():
    lattice, _ = scored(np.array([[0, 0], [2, 3], [5, 4]]))
    ((_, (source, target)),) = lattice.blocks()
    assert (((source.end <= 2) & (target.end <= 3)) | ((source.first >= 2) & (target.first >= 3))).all()


def test_the_rough_path_goes_round_a_missing_chapter():
    draw = np.random.default_rng(0)
    source = draw.normal(size=(900, 64)).astype(np.float32)
    target = np.delete(source + draw.normal(size=source.shape) / 2, np.s_[300:601], axis=0)
    i, j = rough_path(unit(source), unit(target), np.array([[0, 0], [900, 599]])).T
    assert np.abs(j - np.where(i < 300, i, np.maximum(i - 301, 300))).max() <= 4


def test_a_corridor_without_anchors_stays_linear():
    borders = np.array([[0, 0], [50_000, 50_000]])
    assert Corridor.through(borders, 3, borders).widths.mean() < 22
