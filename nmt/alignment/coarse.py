"""Finding the rough course of an alignment in linear time, as Vecalign does: neighbouring sentences are
summed again and again, and each level's path is searched for near that of the level above."""

import numpy as np

from nmt.alignment.corridor import Corridor
from nmt.alignment.lattice import Lattice, Links
from nmt.alignment.ragged import Ints, Reals, ranges, starts_of

_SEARCHED_WHOLE = 48
_RADIUS = 5
_PULL = 0.05
"""Added to each cosine, so that where nothing is alike the path still keeps both texts in step."""


def rough_path(source: Reals, target: Reals, borders: Ints) -> Ints:
    """From a vector for each sentence. The path is right to within a few sentences."""
    sizes = np.diff(borders, axis=0)
    halves = (sizes + 1) // 2
    half_borders = np.column_stack([starts_of(side) for side in halves.T])
    # Where each pair of sentences begins, and where the last ends.
    firsts = [
        np.append(np.repeat(borders[:-1, side], counts) + 2 * ranges(0 * counts, counts), borders[-1, side])
        for side, counts in enumerate(halves.T)
    ]
    source, target = (
        _centred(np.add.reduceat(vectors, firsts[side][:-1]), half_borders[:, side])
        for side, vectors in enumerate([source, target])
    )
    if halves.max() <= _SEARCHED_WHOLE:
        corridor = Corridor.between(half_borders)
    else:
        corridor = Corridor.around(rough_path(source, target, half_borders), _RADIUS, half_borders)

    def likeness(links: Links) -> Reals:
        rows, columns = links.source.window, links.target.window
        cosines = source[rows] @ target[columns].T
        return cosines[links.source.first - rows.start, links.target.first - columns.start] + _PULL

    lattice = Lattice(corridor, half_borders, [(1, 1)])
    path = lattice.links(*lattice.best_path(lattice.scored(likeness, alone=0)))
    return np.column_stack([np.append(0, firsts[side][spans.end]) for side, spans in enumerate(path)])


def unit(vectors: Reals) -> Reals:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _centred(vectors: Reals, starts: Ints) -> Reals:
    """What a whole document is about tells nothing of the place in it."""
    sizes = np.diff(starts)
    means = np.add.reduceat(vectors, starts[:-1]) / sizes[:, None].astype(np.float32)
    return unit(vectors - np.repeat(means, sizes, axis=0))
