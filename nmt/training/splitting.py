"""Parting a memory's new pairs into those to train on, to refit the gate on, and to judge by."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from lang.folding import fold_case

NEAR_DUPLICATE = 85
"""rapidfuzz's ratio of two folded sources."""
FEWEST_NEW = 100
FEWEST_HELD_OUT, MOST_HELD_OUT = 25, 100
MOST_FOR_GATE = 80


class Split(NamedTuple):
    """Places in the list of new pairs, each in its order."""

    training: list[int]
    gate: list[int]
    held_out: list[int]


def split(new: Sequence[str], learned: Sequence[str]) -> Split:
    """`new` are sources, oldest first, and `learned` those that the model in service was trained on.

    The newest without a near-duplicate anywhere else are held out, and the next such are the gate's.
    """
    wanted = min(max(FEWEST_HELD_OUT, len(new) // 6), MOST_HELD_OUT)
    for_gate = min(len(new) // 10, MOST_FOR_GATE)
    folded = [fold_case(source) for source in (*new, *learned)]
    unique: list[int] = []
    for index in reversed(range(len(new))):
        if len(unique) == wanted + for_gate:
            break
        if len(process.extract(folded[index], folded, scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE)) == 1:
            unique.append(index)
    training = sorted(set(range(len(new))).difference(unique))
    return Split(training, sorted(unique[wanted:]), sorted(unique[:wanted]))
