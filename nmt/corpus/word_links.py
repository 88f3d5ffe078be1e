"""Which words of a pair translate each other, one for one, by the word tables of both directions."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

from lang.folding import fold_case
from nmt.alignment.word_tables import LONGEST_SENTENCE, WordTables
from nmt.corpus.words import plain_word

_MOST_CELLS = 10_000_000
"""Words of one side times those of the other, in all the pairs that the tables are learned from."""


class Worded(NamedTuple):
    """A text, cut at its spaces."""

    written: list[str]
    keys: list[str]
    """Folded, and without the marks around them."""

    @classmethod
    def of(cls, text: str) -> Self:
        written = text.split()
        return cls(written, [fold_case(plain_word(word) or word) for word in written])


class Link(NamedTuple):
    own: int
    other: int
    """The two words' places."""
    sureness: float
    """The product of the two directions' translation probabilities."""


class WordLinks:
    def __init__(self, pairs: Sequence[tuple[str, str]], draw: random.Random) -> None:
        """Of a large corpus it learns from a sample. Only words of these `known` pairs can be linked."""
        sizes = [(len(own.split()), len(other.split())) for own, other in pairs]
        fitting = [place for place, size in enumerate(sizes) if min(size) and max(size) <= LONGEST_SENTENCE]
        draw.shuffle(fitting)
        cells = accumulate(sizes[place][0] * sizes[place][1] for place in fitting)
        self.known = [
            (Worded.of(pairs[place][0]), Worded.of(pairs[place][1]))
            for place, total in zip(fitting, cells, strict=True)
            if total <= _MOST_CELLS
        ]
        self._forth = WordTables((own.keys, other.keys) for own, other in self.known)
        self._back = WordTables((other.keys, own.keys) for own, other in self.known)

    def of(self, own: Worded, other: Worded) -> Iterator[Link]:
        """Plain words that each direction links to each other and to nothing else."""
        forth, back = self._forth.align(own.keys, other.keys), self._back.align(other.keys, own.keys)
        given, taken = Counter(forth), Counter(back)
        for here, there in enumerate(back):
            if there is None or forth[there] != here or given[here] + taken[there] > 2:
                continue
            if plain_word(own.written[here]) and plain_word(other.written[there]):
                one, two = [own.keys[here]], [other.keys[there]]
                sureness = (
                    self._forth.probabilities(one, two)[1, 0] * self._back.probabilities(two, one)[1, 0]
                )
                yield Link(here, there, float(sureness))
