"""What a sentence's translation must hold, and what it must not. All text here is the model's own."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from lang.numbers import counterparts
from lang.proportion import repetition
from lang.rewriting import Span
from lang.term_use import deprecated_spans, in_term, used_spans
from lang.terms import TermHit
from nmt.text.preparation import Prepared
from nmt.text.stand_ins import USUAL_STAND_IN

_RARE = re.compile("[<>±×÷µ\u0370-\u03ff\u2190-\u2bff\U0001f000-\U0001faff]")


class Need(Enum):
    LITERAL = auto()
    """A placeholder, a stand-in or a symbol, which is put back if the search cannot place it."""
    NUMBER = auto()
    TERM = auto()


class Requirement(NamedTuple):
    need: Need
    source: Span
    text: str
    """What the search writes to meet it."""


class Verdict(NamedTuple):
    places: list[Span | None]
    """Where each requirement is met."""
    offences: list[Span]
    """Deprecated terms, repetitions, and literals that are out of turn or too many."""

    @property
    def faults(self) -> int:
        return self.places.count(None) + len(self.offences)


class Requirements:
    def __init__(self, prepared: Prepared, terms: Sequence[TermHit] = ()) -> None:
        """The terms' spans count in the sentence as it was given."""
        self._prepared, self._source, self._language = prepared, prepared.source.text, prepared.pair.target
        greek = "el" in prepared.pair
        self._symbols = {c for c in _RARE.findall(self._source) if not (greek and c.isalpha())}
        """Those that the model can write, but might drop."""
        literals = sorted(self._find_literals())
        self._terms = [
            hit._replace(
                span=prepared.source.place(hit.span),
                targets=tuple(filter(None, map(prepared.term, hit.targets))),
                deprecated=tuple(map(prepared.term, hit.deprecated)),
            )
            for hit in terms
        ]
        # The glossary decides what becomes of a number or a symbol that is part of a term.
        self._literals = [(span, text) for span, text in literals if not in_term(span, self._terms)]
        self._numbers = [number for number in prepared.numbers if not in_term(number.span, self._terms)]
        self._repeatable = {text for span, text in literals if in_term(span, self._terms)} | self._symbols
        self._repeatable |= {one.word for one in prepared.stand_ins.values() if one.is_name}
        self.all = [
            *(Requirement(Need.LITERAL, span, text) for span, text in self._literals),
            *(Requirement(Need.NUMBER, number.span, number.text) for number in self._numbers),
            *(Requirement(Need.TERM, h.span, h.targets[0]) for h in self._terms if h.targets),
        ]
        self.has_terms = bool(terms)

    def keeps_its_turn(self, requirement: Requirement) -> bool:
        return requirement.text in self._in_turn

    def judge(self, text: str) -> Verdict:
        places, offences = self.place_literals(text)
        if self._numbers:
            places += counterparts(self._numbers, self._prepared.without_literals(text))
        if self._terms:
            used = used_spans(self._terms, text, self._language)
            places += [span for hit, span in zip(self._terms, used, strict=True) if hit.targets]
            offences += [span for span, _ in deprecated_spans(self._terms, text, self._language)]
        return Verdict(places, [*offences, *filter(None, [repetition(self._source, text)])])

    def place_literals(self, text: str) -> Verdict:
        """The verdict on them alone. They come first among the requirements."""
        places: list[Span | None] = [None] * len(self._literals)
        offences = []
        for span, found in sorted(self._literals_in(text)):
            open_ = [at for at, place in enumerate(places) if not place]
            if found in self._in_turn:
                open_ = [at for at in open_ if self._literals[at][1] in self._in_turn][:1]
            if fitting := [at for at in open_ if self._literals[at][1] == found]:
                places[fitting[0]] = span
            elif found not in self._repeatable:
                offences.append(span)
        return Verdict(places, offences)

    def _find_literals(self) -> Iterator[tuple[Span, str]]:
        yield from ((item.span, item.text) for item in self._prepared.placeholders)
        yield from self._stand_ins_and_symbols(self._source)

    def _literals_in(self, text: str) -> Iterator[tuple[Span, str]]:
        yield from self._prepared.placeholders_in(text)
        yield from self._stand_ins_and_symbols(text)
        # An example in the memory may lend its own stand-in.
        for found in USUAL_STAND_IN.finditer(text):
            piece_of_none = found[0] == "X" and "X1" not in self._prepared.stand_ins
            if not (piece_of_none or found[0] in self._prepared.stand_ins or self._has_own(found[0])):
                yield found.span(), found[0]

    def _has_own(self, word: str) -> bool:
        return bool(re.search(rf"{word}(?!\d)", self._prepared.plain))

    def _stand_ins_and_symbols(self, text: str) -> Iterator[tuple[Span, str]]:
        for stand_in in self._prepared.stand_ins.values():
            if stand_in.required:
                yield from ((found.span(), stand_in.word) for found in stand_in.find(text))
        if self._symbols:
            yield from (
                (found.span(), found[0]) for found in _RARE.finditer(text) if found[0] in self._symbols
            )

    @cached_property
    def _in_turn(self) -> set[str]:
        words = {one.original: one.word for one in self._prepared.stand_ins.values()}
        return {words.get(item.text, item.text) for item in self._prepared.verbatim if item.keeps_its_turn}
