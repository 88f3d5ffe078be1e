"""Finding entries by their words, so that a corrected term reaches a sentence that shares nothing else."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tmx.fuzzy.features import pair_term, stem_terms
from tmx.fuzzy.index import Index, Rows

ENTRIES_PER_STEM = 2
_COMMON = 5000
"""A term of more entries than this says little about them, and is not worth the time of weighing."""


class Hit(NamedTuple):
    tier: int
    """0 for the memory itself, then its references in order."""
    row: int


class _Tier:
    """The entries of one memory that have the terms of one text."""

    def __init__(self, index: Index, terms: Sequence[int]) -> None:
        self.index = index
        self._postings = dict(zip(terms, index.with_terms(terms), strict=True))
        self.counts = {term: sum(map(len, runs)) for term, runs in self._postings.items()}
        self._rare = {
            term: index.current_rows(self._postings[term])
            for term, count in self.counts.items()
            if 0 < count <= _COMMON
        }
        self.counts.update((term, len(rows)) for term, rows in self._rare.items())
        self.chosen = np.zeros(index.size, bool)
        self._weights = np.zeros(index.size, np.int32)

    def weigh(self, weights: dict[int, int]) -> None:
        for term, rows in self._rare.items():
            self._weights[rows] += weights[term]

    def rows(self, term: int) -> Rows:
        return self._rare[term] if term in self._rare else self.index.current_rows(self._postings[term])

    def closest(self, rows: Rows) -> Iterator[int]:
        """Those not yet chosen, from the one that shares most weight with the text."""
        rows = rows[~self.chosen[rows]]
        while len(rows):
            weights = self._weights[rows]
            row = int(self.index.newest(rows[weights == weights.max()], 1)[0])
            yield row
            rows = rows[rows != row]


def covering(indexes: Sequence[Index], folded: str, found: Sequence[Hit], most: int) -> list[Hit]:
    """What to add to `found`, rarest term first: each term's newest entry, and a second for each stem."""
    words = stem_terms(folded)
    pairs = {pair_term(*pair): pair for pair in pairwise(words)}
    terms = [*dict.fromkeys(words), *pairs]
    tiers = [_Tier(index, terms) for index in indexes]
    counts = {term: count for term in terms if (count := sum(tier.counts[term] for tier in tiers))}
    total = sum(int(np.count_nonzero(index.current)) for index in indexes)
    weights = {term: round(1000 * math.log(1 + total / count)) for term, count in counts.items()}
    for tier in tiers:
        tier.weigh(weights)

    def commonness(term: int) -> int:
        # Most pairs are rare by accident, so one counts as rare only as far as a word of it is.
        rarer_word = min(counts.get(word, total) for word in pairs.get(term, (term,)))
        return counts[term] * rarer_word

    chosen: dict[int, Hit] = {}

    def choose(hit: Hit) -> bool:
        """A reference is reached only when the entries before it are chosen, so its twins stay out."""
        is_new = chosen.setdefault(int(indexes[hit.tier].keys[hit.row]), hit) is hit
        tiers[hit.tier].chosen[hit.row] |= is_new
        return is_new

    for hit in found:
        choose(hit)
    for term in sorted(counts, key=commonness):
        if len(chosen) >= len(found) + most:
            break
        holders = [(number, rows) for number, tier in enumerate(tiers) if len(rows := tier.rows(term))]
        for number, rows in holders[:1]:
            choose(Hit(number, int(indexes[number].newest(rows, 1)[0])))
        if term not in pairs:
            covered = sum(int(tiers[number].chosen[rows].sum()) for number, rows in holders)
            others = (Hit(number, row) for number, rows in holders for row in tiers[number].closest(rows))
            while covered < ENTRIES_PER_STEM and (other := next(others, None)):
                covered += choose(other)
    return list(chosen.values())[len(found) :][:most]
