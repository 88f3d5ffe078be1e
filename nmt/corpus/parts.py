"""Choosing the documents of a corpus that are held out, so that no two parts share a near-duplicate."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lang.folding import fold_case
from nmt.corpus.near_duplicates import Places, near_duplicates

_ROUNDS, _SPARE, _LOWEST_YIELD = 3, 1.5, 0.2

Document = Sequence[int]


class Parts(NamedTuple):
    """Places in the corpus. All the others are for training."""

    dev: list[int]
    test: list[int]
    left_out: list[int]


class Splitter:
    """Its time grows with the corpus times what is held out."""

    def __init__(self, progress: Callable[[int, int], object]) -> None:
        self._sides: tuple[list[str], list[str]] = [], []
        self._owners: list[int] = []
        self._named: dict[str, int] = {}
        self.documents: list[list[int]] = []
        self._progress = progress

    def add(self, source: str, target: str, document: str) -> None:
        """A pair without a document is one of its own."""
        owner = self._named.setdefault(document, len(self.documents)) if document else len(self.documents)
        if owner == len(self.documents):
            self.documents.append([])
        self.documents[owner].append(len(self._owners))
        self._owners.append(owner)
        for side, text in zip(self._sides, (source, target), strict=True):
            side.append(fold_case(text))

    def split(self, dev: int, test: int, seed: int) -> Parts:
        """The sizes are in pairs, and are met as nearly as whole documents allow."""
        order = random.Random(seed).sample(self.documents, len(self.documents))
        # Those that are far too large come last, and the very last is kept for training in any case.
        order.sort(key=lambda document: max(len(document), 2 * max(dev, test)))
        candidates, twinned = self._mostly_unique(order[:-1], dev + test, bool(dev) + bool(test))
        unique = [[place for place in document if place not in twinned] for document in candidates]
        parts = _dealt(unique, dev, test)
        if all(2 * len(part) >= size for part, size in zip(parts, (dev, test), strict=True)):
            held = {self._owners[place] for part in parts for place in part}
            return Parts(*parts, sorted(place for place in twinned if self._owners[place] in held))
        return self._at_the_cost_of_training(*_dealt(order[:-1], dev, test))

    def _mostly_unique(
        self, order: list[list[int]], wanted: int, parts: int
    ) -> tuple[list[Document], set[int]]:
        """The first documents of which most pairs have no near-duplicate in another, and those that have."""
        owners, waiting = np.array(self._owners), iter(order)
        good: list[Document] = []
        twinned: set[int] = set()
        tried = found = 0
        for _ in range(_ROUNDS):
            if found >= wanted and len(good) >= parts:
                break
            share = max(found / tried, _LOWEST_YIELD) if tried else 1
            documents = _first(waiting, _SPARE * (wanted - found) / share, parts)
            asked = [place for document in documents for place in document]
            for own, other in self._twins(asked):
                twinned.update(np.unique(own[owners[own] != owners[other]]).tolist())
            for document in documents:
                if 2 * (alone := sum(place not in twinned for place in document)) >= len(document):
                    good.append(document)
                    found += alone
            tried += len(asked)
        return good, twinned

    def _at_the_cost_of_training(self, dev: list[int], test: list[int]) -> Parts:
        """For a corpus in which nearly every pair has a near-duplicate."""
        left_out = self._twins_of(test).difference(test)
        dev = [place for place in dev if place not in left_out]
        return Parts(dev, test, sorted(left_out | self._twins_of(dev).difference(dev, test)))

    def _twins_of(self, asked: list[int]) -> set[int]:
        return {place for _, others in self._twins(asked) for place in np.unique(others).tolist()}

    def _twins(self, asked: list[int]) -> Iterator[tuple[Places, Places]]:
        """On either side, and in the whole corpus."""
        places, done = np.array(asked, np.intp), 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            self._progress(done, 2 * len(self._owners))

        for side in self._sides if asked else ():
            for own, other in near_duplicates([side[place] for place in asked], side, advance):
                yield places[own], other


def _first(waiting: Iterator[list[int]], pairs: float, fewest: int) -> list[list[int]]:
    taken = []
    for document in waiting:
        taken.append(document)
        if (pairs := pairs - len(document)) <= 0 and len(taken) >= fewest:
            break
    return taken


def _dealt(documents: Sequence[Document], *sizes: int) -> tuple[list[int], list[int]]:
    """Each goes to the emptiest part, if that brings the part nearer to its size."""
    parts: tuple[list[int], list[int]] = [], []
    wanted = [(part, size) for part, size in zip(parts, sizes, strict=True) if size]
    for document in documents:
        part, size = min(wanted, key=lambda one: len(one[0]) / one[1])
        if not part or len(document) < 2 * (size - len(part)):
            part += document
    return parts
