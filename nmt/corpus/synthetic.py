"""Pairs that a machine has made up, and whether one gives away a pair that is held out."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from lang.folding import fold_case
from nmt.corpus.near_duplicates import near_duplicates
from nmt.corpus.words import bare


class Synthetic(NamedTuple):
    source: str
    target: str
    made_from: str = ""
    """The `traces` of the real texts that went into it."""


def traces(*texts: str) -> str:
    """A hash of each. It outlasts a change of case and punctuation, such as the paper's cleaning."""
    return " ".join(blake2b(bare(text).encode(errors="replace"), digest_size=6).hexdigest() for text in texts)


def leaks(pairs: Sequence[Synthetic], held_out: Sequence[tuple[str, str]]) -> set[int]:
    """The places of those that were made from a held-out pair, or have a side that is nearly one of its."""
    if not pairs:
        return set()
    secret = {traces(text) for pair in held_out for text in pair}
    found = {place for place, pair in enumerate(pairs) if not secret.isdisjoint(pair.made_from.split())}
    for side in 0, 1:
        few, many = ([fold_case(pair[side]) for pair in some] for some in (held_out, pairs))
        for _, places in near_duplicates(few, many):
            found.update(places.tolist())
    return found


def without_leaks(pairs: Sequence[Synthetic], held_out: Sequence[tuple[str, str]]) -> list[Synthetic]:
    leaking = leaks(pairs, held_out)
    return [pair for place, pair in enumerate(pairs) if place not in leaking]
