"""Warnings about a suggestion, wherever it came from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lang.codes import Pair
from lang.facts import WORD, is_number
from lang.numbers import counterparts, find_numbers, speaks_of_percent
from lang.proportion import is_too_long, is_too_short, repetition
from lang.rewriting import blanked
from lang.sentences import sentence_spans
from lang.term_use import deprecated_spans, in_term, used_spans
from lang.terms import TermHit
from lang.typography import plain
from lang.verbatim import Kind, Verbatim, find_verbatim, without_verbatim

_SHORTER_BY_A_SENTENCE = 0.75
_DIGIT = re.compile(r"\d")
_ASIDE = re.compile(r"[(\[][^()\[\]]{4,}[)\]]")


def warnings_about(
    source: str, target: str, pair: Pair, terms: Sequence[TermHit] = (), from_program: bool = False
) -> list[str]:
    """The terms' spans count in `source`."""
    tidy = plain(source)
    source, target = tidy.text, plain(target).text
    terms = [hit._replace(span=tidy.place(hit.span)) for hit in terms]
    wanted = find_verbatim(source, pair.source, from_program)
    prose = blanked(source, [item.span for item in wanted]) if wanted else source
    missing = list(_numbers(prose, target, pair, terms)) if _DIGIT.search(source) else []
    warnings = [
        *(missing or (_added_numbers(source, target, pair, terms) if _DIGIT.search(target) else ())),
        *(_terms(target, pair.target, terms) if terms else ()),
        *(_placeholders(wanted, target, pair.target) if wanted else ()),
        *_proportion(source, target, pair),
        *_brackets(source, target),
    ]
    return list(dict.fromkeys(warnings))


def _numbers(source: str, target: str, pair: Pair, terms: Sequence[TermHit]) -> Iterator[str]:
    numbers = [number for number in find_numbers(source, pair) if not in_term(number.span, terms)]
    for number, place in zip(numbers, counterparts(numbers, target), strict=True):
        if not place:
            yield f"The number {source[slice(*number.span)]} is missing."
        elif number.percent and not speaks_of_percent(target):
            yield f"The number {source[slice(*number.span)]} is no longer a percentage."


def _added_numbers(source: str, target: str, pair: Pair, terms: Sequence[TermHit]) -> Iterator[str]:
    """Unless a term has it, or the source has a number in words, which may have become digits."""
    numbers = find_numbers(without_verbatim(target, pair.target), Pair(pair.target, pair.source))
    given = "; ".join([source, *(term for hit in terms for term in hit.targets)])
    added = [number for number, place in zip(numbers, counterparts(numbers, given), strict=True) if not place]
    if added and not any(word.isalpha() and is_number(word, pair.source) for word in WORD.findall(source)):
        yield f"The number {target[slice(*added[0].span)]} is not in the source."


def _terms(target: str, language: str, terms: Sequence[TermHit]) -> Iterator[str]:
    """Once is enough for a term that the source repeats."""
    used = {hit.targets for hit, span in zip(terms, used_spans(terms, target, language), strict=True) if span}
    for hit in terms:
        if hit.targets and hit.targets not in used:
            yield f"The term {hit.targets[0]!r} is missing."
    for _, term in deprecated_spans(terms, target, language):
        yield f"The term {term!r} is deprecated."


def _placeholders(wanted: Sequence[Verbatim], target: str, language: str) -> Iterator[str]:
    """A translator may number placeholders to change their order: `%2$d` then stands for `%d`."""
    found = find_verbatim(target, language, from_program=True)
    present = Counter(item.text for item in found)
    numbered = Counter("%" + item.text.partition("$")[2] for item in found if item.kind is Kind.PRINTF)
    needed = Counter(item.text for item in wanted)
    kinds = {item.text: item.kind for item in wanted}
    missing = [
        text for text in needed - present - numbered if target.count(text) < needed[text] or text[0] == "%"
    ]
    for text in missing:
        yield f"The {'address' if kinds[text] is Kind.ADDRESS else 'placeholder'} {text} is missing."
    extra = [text for text in present - needed if kinds.get(text, Kind.ADDRESS) is not Kind.ADDRESS]
    for text in extra:
        yield f"The placeholder {text} is repeated."
    turns = [[item.text for item in items if item.keeps_its_turn] for items in (wanted, found)]
    if turns[0] != turns[1] and sorted(turns[0]) == sorted(turns[1]):
        yield "The placeholders are in another order."


def _proportion(source: str, target: str, pair: Pair) -> Iterator[str]:
    if is_too_short(source, target) or (
        len(target) < _SHORTER_BY_A_SENTENCE * len(source)
        and len(sentence_spans(target, pair.target)) < len(sentence_spans(source, pair.source))
    ):
        yield "The translation is much shorter than its source; something may be left out."
    if is_too_long(source, target):
        yield "The translation is much longer than its source."
    if repeated := repetition(source, target):
        yield f"The translation repeats {target[slice(*repeated)][:40]!r}."


def _brackets(source: str, target: str) -> Iterator[str]:
    """A lost pair often means a lost citation or aside. Those round a paragraph's number may well go."""
    unbalanced = [text.count("(") - text.count(")") for text in (source, target)]
    if len(_ASIDE.findall(source)) > target.count("(") + target.count("[") or unbalanced[1] > unbalanced[0]:
        # Imported here because a warm start has no use for it.
        from translate.filters.checks import FilterFailure, StandardChecker

        try:
            StandardChecker().brackets(source, target)
        except FilterFailure as failure:
            yield f"Brackets differ from the source's. {failure}."
