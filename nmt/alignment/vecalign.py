"""Aligning by sentence vectors alone, with the cost of Thompson and Koehn's Vecalign."""

import numpy as np

from nmt.alignment.coarse import rough_path, unit
from nmt.alignment.corridor import Corridor
from nmt.alignment.evidence import SHAPES
from nmt.alignment.lattice import Lattice, Links
from nmt.alignment.meanings import Likeness
from nmt.alignment.ragged import Ints, Reals

_RADIUS = 5
_COST_OF_ALONE = 0.6
"""Two sentences paired at random cost about 1."""
_TEMPERATURE = 0.07
"""A link that costs this much more than a rival is e times less likely."""


def costs(likeness: Likeness, links: Links) -> Reals:
    """(1 - cos(x, y)) nSents(x) nSents(y), over the mean of 1 - cos with the other document's sentences."""
    distances = np.maximum(1 - likeness.cosines(links), 0) * links.source.sizes * links.target.sizes
    return distances / np.maximum(1 - likeness.cosines_by_chance(links), 1e-3)


def vecalign(likeness: Likeness, borders: Ints) -> tuple[Links, Reals]:
    """The cheapest links, and a confidence for each."""
    source, target = (unit(side.wholes) for side in likeness.sides)
    path = rough_path(source, target, borders)
    lattice = Lattice(Corridor.around(path, _RADIUS, borders), borders, SHAPES)
    scores = lattice.scored(lambda links: -costs(likeness, links), alone=-_COST_OF_ALONE)
    best = lattice.best_path(scores)
    return lattice.links(*best), lattice.confidences(lattice.chances(scores / _TEMPERATURE))[best]
