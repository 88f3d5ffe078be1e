"""Parting a memory's new pairs into those to train on, to refit the gate on, and to judge by."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz, process

from lang.folding import fold_case
from nmt.corpus.near_duplicates import NEAR_DUPLICATE

FEWEST_NEW = 100
FEWEST_HELD_OUT, MOST_HELD_OUT = 25, 100
MOST_FOR_GATE = 80


class Split(NamedTuple):
    """Places in the list of new pairs, each in its order."""

    training: list[int]
    gate: list[int]
    held_out: list[int]


def split(new: Sequence[Sequence[str]], learned: Sequence[str]) -> Split:
    """`new` are sources as their sentences, oldest first. `learned` are those that the old system has seen.

    The newest of which no sentence has a near-duplicate elsewhere are held out. The next such are the gate's.
    """
    wanted = min(max(FEWEST_HELD_OUT, len(new) // 6), MOST_HELD_OUT)
    for_gate = min(len(new) // 10, MOST_FOR_GATE)
    owners = [index for index, sentences in enumerate([*new, learned]) for _ in sentences]
    folded = [fold_case(sentence) for sentences in [*new, learned] for sentence in sentences]

    def stands_elsewhere(sentence: str, index: int) -> bool:
        alike = process.extract_iter(
            fold_case(sentence), folded, scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE
        )
        return any(owners[place] != index for *_, place in alike)

    newest_first = reversed(list(enumerate(new)))
    alone = (
        index for index, sentences in newest_first if not any(stands_elsewhere(s, index) for s in sentences)
    )
    unique = list(islice(alone, wanted + for_gate))
    training = sorted(set(range(len(new))).difference(unique))
    return Split(training, sorted(unique[wanted:]), sorted(unique[:wanted]))
