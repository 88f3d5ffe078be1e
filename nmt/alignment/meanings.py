"""What a sentence encoder says of a link. A run of sentences is the sum of their vectors, so that each
sentence is encoded only once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nmt.alignment.coarse import unit
from nmt.alignment.coverage import LONGEST_SPAN
from nmt.alignment.evidence import Features
from nmt.alignment.lattice import Links, Spans
from nmt.alignment.ragged import Reals, starts_of
from nmt.alignment.side import Side
from nmt.alignment.token_matches import Stretch, token_features


class Meaning(NamedTuple):
    whole: Reals
    """The sum of the last layer's vectors."""
    tokens: np.ndarray
    """From a middle layer, which knows more of each word and less of its sentence. Bytes, of length 127."""


class Meanings:
    """Of one side."""

    def __init__(self, meanings: Iterable[Meaning], side: Side) -> None:
        wholes, self.tokens = zip(*meanings, strict=True)
        self.wholes = np.array(wholes, np.float32)
        self.sizes = np.array([len(tokens) for tokens in self.tokens])
        self.token_starts = starts_of(self.sizes)
        self.documents, starts = side.documents, side.document_starts
        self.means = np.add.reduceat(unit(self.wholes), starts[:-1]) / np.diff(starts)[:, None]
        self._norms = np.ones((LONGEST_SPAN, len(self.wholes)), np.float32)
        summed = np.zeros_like(self.wholes)
        for back in range(min(LONGEST_SPAN, len(summed))):
            summed[: len(summed) - back] += self.wholes[back:]
            self._norms[back] = np.linalg.norm(summed, axis=1)

    def norms(self, spans: Spans) -> Reals:
        return self._norms[spans.sizes - 1, spans.first]


class Likeness:
    def __init__(self, source: Meanings, target: Meanings) -> None:
        self.sides = source, target
        self._to_the_other = [
            np.append(0, (own.wholes * other.means[own.documents]).sum(1).cumsum())
            for own, other in [(source, target), (target, source)]
        ]

    def cosines(self, links: Links) -> Reals:
        (source, target), rows, columns = self.sides, links.source.window, links.target.window
        products = links.totals(source.wholes[rows] @ target.wholes[columns].T)
        return products / (source.norms(links.source) * target.norms(links.target))

    def cosines_by_chance(self, links: Links) -> Reals:
        """The mean cosine of each side of a link with the sentences of the other document."""
        each = zip(links, self._to_the_other, self.sides, strict=True)
        source, target = (spans.total(running) / side.norms(spans) for spans, running, side in each)
        return (source + target) / 2

    def features(self, links: Links) -> Features:
        cosines, sentences = self.cosines(links), links.source.sizes + links.target.sizes
        yield "cosine", cosines
        yield "cosine a sentence", cosines * sentences
        yield "nearness a sentence", -np.log(1.05 - cosines) * sentences
        yield "cosine by chance", self.cosines_by_chance(links) * sentences
        own, other = (side.token_starts for side in self.sides)
        tokens = (links.source.total(own) + links.target.total(other)) / 20
        yield "cosine a token", cosines * tokens
        yield "encoder's tokens", tokens
        each = zip(self.sides, links, strict=True)
        yield from token_features(links, *(Stretch(side.tokens, side.sizes, spans) for side, spans in each))
