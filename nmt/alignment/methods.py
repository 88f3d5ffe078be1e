"""Aligning the sentences of pairs of documents."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nmt.alignment.catalog import Method
from nmt.alignment.dictionary import given_entries
from nmt.alignment.evidence import Evidence
from nmt.alignment.lattice import Links, Spans
from nmt.alignment.meanings import Likeness, Meaning, Meanings
from nmt.alignment.ragged import Ints, Reals
from nmt.alignment.side import Side, Text, borders_of
from nmt.alignment.vecalign import vecalign
from nmt.alignment.weighed import Advance, Aligning, Weights
from nmt.alignment.weights import COMBINED, LEXICAL
from nmt.progress import Progress

Encode = Callable[[Sequence[str]], Iterator[Meaning]]
DocumentPair = tuple[Text, Text]

_SENTENCES_TOGETHER = 20_000
"""Documents are aligned together, on one dictionary, up to about this many sentences."""
_SHORT, _BY_LENGTHS_ALONE = 8, 0.7
"""So few sentences may have fitting lengths by chance."""
_AGREED_FROM = 0.97


class Link(NamedTuple):
    source: range
    target: range
    confidence: float

    @property
    def is_pair(self) -> bool:
        return bool(self.source and self.target)


class Alignment(NamedTuple):
    links: list[Link]
    related: bool
    """If not, no link is a pair."""
    vouched: bool = True
    """If not, they are short and share too few words to tell, and every link is doubtful."""


class Aligner:
    def __init__(
        self,
        method: Method,
        encode: Encode | None = None,
        dictionary: Sequence[tuple[str, str]] = (),
        weights: Weights | None = None,
    ) -> None:
        """Every method but the lexical needs `encode`. `weights` stand in for the fitted ones."""
        self._method, self._dictionary = method, dictionary
        self._encode = None if method is Method.LEXICAL else encode
        self._weights = weights or (LEXICAL if method is Method.LEXICAL else COMBINED)

    def __call__(
        self, pairs: Sequence[DocumentPair], progress: Progress = lambda stage, done, total: None
    ) -> list[Alignment]:
        """No document may be empty."""
        sizes = [len(source.sentences) + len(target.sentences) for source, target in pairs]
        total, done, end = sum(sizes), 0, 0

        def advance(sentences: int) -> None:
            nonlocal done
            # Hard documents take more passes than were reckoned with.
            done = min(done + sentences, end - 1)
            progress("Aligning", done, total)

        progress("Aligning", 0, total)
        alignments: list[Alignment] = []
        for batch in _batches(sizes):
            done, end = end, end + sum(sizes[batch])
            alignments += self._align(self.begin(pairs[batch], advance))
            progress("Aligning", end, total)
        return alignments

    def begin(self, pairs: Sequence[DocumentPair], advance: Advance = lambda sentences: None) -> Aligning:
        numbering: dict[str, int] = {}
        sides = [Side(texts, numbering) for texts in zip(*pairs, strict=True)]
        known = Evidence(*sides), given_entries(self._dictionary, numbering)
        if not (encode := self._encode):
            return Aligning(*known, None, self._weights, advance)
        meanings = (Meanings(_counted(encode(side.sentences), advance), side) for side in sides)
        return Aligning(*known, Likeness(*meanings), self._weights)

    def _align(self, aligning: Aligning) -> Iterator[Alignment]:
        borders = borders_of(*aligning.evidence.sides)
        # Whatever the method, all the evidence at hand judges whether the documents are related.
        weighed = found = _by_document(*aligning.result(), borders)
        if aligning.likeness and self._method is not Method.COMBINED:
            found = _by_document(*vecalign(aligning.likeness, borders), borders)
        if self._method is Method.AGREE:
            lexical = Aligning(aligning.evidence, aligning.given, None, LEXICAL).result()
            found = list(map(_agreed, _by_document(*lexical, borders), found, weighed))
        for links, judged, start, end in zip(found, weighed, borders[:-1], borders[1:], strict=True):
            sources, targets = (end - start).tolist()
            related, vouched = _are_related(judged, min(sources, targets)), True
            if related and min(sources, targets) <= _SHORT:
                vouched = aligning.vouches_for(_pairs_among(judged, start))
            if not related or (not vouched and aligning.likeness):
                yield Alignment([] if self._method is Method.AGREE else all_alone(sources, targets), False)
            elif vouched:
                yield Alignment(links, True)
            else:
                doubted = [link._replace(confidence=link.confidence * _BY_LENGTHS_ALONE) for link in links]
                yield Alignment(doubted, True, vouched=False)


def _pairs_among(links: list[Link], start: Ints) -> Links:
    ends = [(own.start, own.stop, other.start, other.stop) for own, other, _ in links if own and other]
    a, b, c, d = (np.array(ends) + start.repeat(2)).T
    return Links(Spans(a, b), Spans(c, d))


def all_alone(sources: int, targets: int) -> list[Link]:
    return [
        *(Link(range(at, at + 1), range(0), 1.0) for at in range(sources)),
        *(Link(range(0), range(at, at + 1), 1.0) for at in range(targets)),
    ]


def _batches(sizes: Sequence[int]) -> Iterator[slice]:
    """Of about equal size, so that the last has as good a dictionary as the first."""
    share = sum(sizes) / max(1, math.ceil(sum(sizes) / _SENTENCES_TOGETHER))
    first = held = 0
    for end, size in enumerate(sizes, 1):
        held += size
        if held >= share or end == len(sizes):
            yield slice(first, end)
            first, held = end, 0


def _counted(meanings: Iterator[Meaning], advance: Advance) -> Iterator[Meaning]:
    for meaning in meanings:
        advance(1)
        yield meaning


def _by_document(links: Links, confidences: Reals, borders: Ints) -> list[list[Link]]:
    documents = borders.sum(1).searchsorted(links.source.end + links.target.end) - 1
    ends = np.column_stack([*links.source, *links.target]) - borders[documents].repeat(2, axis=1)
    found: list[list[Link]] = [[] for _ in borders[1:]]
    for document, (a, b, c, d), confidence in zip(
        documents, ends.tolist(), confidences.tolist(), strict=True
    ):
        found[document].append(Link(range(a, b), range(c, d), confidence))
    return found


def _agreed(lexical: list[Link], embedding: list[Link], combined: list[Link]) -> list[Link]:
    """The two methods often stumble at the same place, so all the evidence must be sure of it too."""
    both = {link[:2] for link in lexical} & {link[:2] for link in embedding}
    return [
        link for link in combined if link.is_pair and link[:2] in both and link.confidence >= _AGREED_FROM
    ]


def _are_related(links: list[Link], sentences: int) -> bool:
    """`sentences` counts the shorter document. A long one may have been translated only in part."""
    linked = sum(link.confidence * min(len(link.source), len(link.target)) for link in links)
    return linked >= min(0.4 + 0.25 * sentences, 15 + 0.05 * sentences)
