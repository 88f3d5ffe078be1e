"""Finding terms in inflected text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from lang.codes import Pair
from lang.folding import lower
from lang.inflection import base_forms, is_infinitive, spelling
from lang.rewriting import Span

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
"""Thai, Japanese and Chinese, where each character counts as a word."""
_MARKS = "\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200b-\u200d\u2060"
_LETTERS = rf"[^\W{_UNSPACED}]+(?:[{_MARKS}]+[^\W{_UNSPACED}]*)*+"
_SIGN = r"(?!(?<=\w)[-‐‑–]\w)[^\s\u200b\u2060\ufeff]"
"""A hyphen inside a word counts as a space."""
_PLAIN_WORDS = re.compile("(?:[0-9A-HJ-Za-zÀ-ÖØ-öø-ſ]++(?: (?!$)|$))+")
"""A capital I is left out, since in Turkish its word decides what it is."""
_LONGEST_ACRONYM = 4
_SHORTEST_IN_COMPOUND = 4


class Term(NamedTuple):
    source: str
    target: str
    deprecated: bool = False
    """The target must never be used for this source."""


class TermHit(NamedTuple):
    span: Span
    """In the text as it was given, suffixes included."""
    source: str
    """As the glossary has it."""
    targets: tuple[str, ...]
    """The allowed translations, preferred first. There may be none."""
    deprecated: tuple[str, ...] = ()


class _Match(NamedTuple):
    span: Span
    key: str
    terms: list[Term]


def term_key(term: str, language: str) -> str:
    """What two ways of writing a term share: `Veri  Tabanı` and `veri-tabanı` have the same."""
    language = _bare(language)
    if _PLAIN_WORDS.fullmatch(term):  # Nearly all of a large glossary, which a command must load first.
        return spelling(term, language)
    return " ".join([spelling(word, language) for word in token_pattern(language).findall(term)])


class TermFinder:
    """One glossary. Of a source's targets, the earlier is preferred. Safe to share between threads."""

    def __init__(self, terms: Iterable[Term], pair: Pair, expected: bool = False) -> None:
        """Terms that are `expected` in the text are given the benefit of the doubt: any may be a verb."""
        self._pair = Pair(*map(_bare, pair))
        self.expected = expected
        self._terms: dict[str, list[Term]] = {}
        self._beginnings: set[str] = set()
        for term in terms:
            self._terms.setdefault(term_key(term.source, pair.source), []).append(term)
        self._add_beginnings(self._terms)

    def changed(self, by_key: Mapping[str, list[Term]]) -> "TermFinder":
        """A copy in which each of these `term_key`s has the terms given, which may be none."""
        other = TermFinder((), self._pair, self.expected)
        other._terms, other._beginnings = {**self._terms, **by_key}, set(self._beginnings)
        other._add_beginnings(by_key)
        return other

    def _add_beginnings(self, keys: Iterable[str]) -> None:
        for key in keys:
            while (key := key.rpartition(" ")[0]) and key not in self._beginnings:
                self._beginnings.add(key)

    def find(self, text: str) -> list[TermHit]:
        return find_terms(text, [self])

    def matches(self, text: str) -> Iterator[_Match]:
        """Every term in the text, overlapping or not."""
        language = self._pair.source
        tokens = list(token_pattern(language).finditer(text))
        for first in range(len(tokens)):
            paths = [("", False)]
            for last in range(first, len(tokens)):
                word, longer = tokens[last][0], []
                for base, as_verb in base_forms(word, language, last > first).items():
                    for beginning, verb_before in paths:
                        key, verbal = beginning + base, as_verb or verb_before
                        if key in self._terms and (terms := self._fitting(key, verbal, tokens, first, last)):
                            yield _Match((tokens[first].start(), tokens[last].end()), key, terms)
                        # Turkish inflects only the last word of a phrase.
                        if key in self._beginnings and (language != "tr" or base == spelling(word, language)):
                            longer.append((key + " ", verbal))
                if not (paths := longer):
                    break

    def _fitting(
        self, key: str, verbal: bool, tokens: Sequence[re.Match[str]], first: int, last: int
    ) -> list[Term]:
        words = [token[0] for token in tokens[first : last + 1]]
        terms = [term for term in self._terms[key] if _keeps_acronyms(term, words, self._pair.source)]
        if self.expected:
            return terms
        if first == last and _is_lone_acronym(tokens, first):
            terms = [term for term in terms if not term.source.islower()]
        if verbal:  # The noun `train` is not in `training`.
            verbs = [term for term in terms if self._is_verb(term)]
            terms = verbs and [term for term in terms if term.deprecated or term in verbs]
        if any(word != word.lower() for word in words):
            return terms
        # A name that translations keep is not the ordinary word: `Windows` and `windows`.
        terms = [term for term in terms if not (term.source == term.target and term.source.istitle())]
        terms.sort(key=lambda term: term.source[0].isupper())
        return [_uncapitalised(term, self._pair.target) for term in terms]

    def _is_verb(self, term: Term) -> bool:
        return is_infinitive(term.source, self._pair.source) or is_infinitive(term.target, self._pair.target)


def find_terms(text: str, finders: Sequence[TermFinder]) -> list[TermHit]:
    """Hits in the order of the text. Of two that overlap, the longer is kept."""
    found: dict[Span, dict[str, list[tuple[TermFinder, list[Term]]]]] = {}
    for finder in finders:
        for span, key, terms in finder.matches(text):
            found.setdefault(span, {}).setdefault(key, []).append((finder, terms))
    hits, taken = [], bytearray(len(text))
    for start, end in sorted(found, key=lambda span: (span[0] - span[1], span)):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            readings = found[start, end]
            # `tanısı` is `tanı` with a suffix before it is `tan` with two.
            hits.append(_hit((start, end), readings[max(readings, key=len)]))
    return sorted(hits)


def term_spans(text: str, term: str, language: str) -> list[Span]:
    """Where the text has a target term in any form, even as a part of a German compound."""
    spans = {match.span for match in _finder_of(term, language).matches(text)}
    key = term_key(term, language)
    if _bare(language) == "de" and len(key) >= _SHORTEST_IN_COMPOUND and term.istitle() and key.isalpha():
        spans.update(
            word.span() for word in token_pattern("de").finditer(text) if _is_compound_of(word[0], key)
        )
    return sorted(spans)


def uses_term(text: str, term: str, language: str) -> bool:
    return bool(term_spans(text, term, language))


def first_of_each(terms: Iterable[Term]) -> dict[str, Term]:
    """What holds for one source, by folded target: the first that is said of each."""
    first: dict[str, Term] = {}
    for term in terms:
        first.setdefault(term.target.casefold(), term)
    return first


def _hit(span: Span, glossaries: list[tuple[TermFinder, list[Term]]]) -> TermHit:
    """The first glossary that allows a translation decides. Expected terms come from a tool that may not
    know what is deprecated, so they overrule a deprecation only where they leave no choice."""
    targets: list[str] = []
    settled: dict[str, Term] = {}
    barred: dict[str, str] = {}
    for finder, terms in glossaries:
        said = first_of_each(terms)
        if not finder.expected:
            settled = said | settled
        barred = {folded: term.target for folded, term in settled.items() if term.deprecated}
        allowed = targets or [term.target for term in said.values() if not term.deprecated]
        targets = [target for target in allowed if target.casefold() not in barred] or targets
    for target in targets:
        barred.pop(target.casefold(), None)
    return TermHit(span, glossaries[0][1][0].source, tuple(targets), tuple(barred.values()))


def _keeps_acronyms(term: Term, words: Sequence[str], language: str) -> bool:
    """`AS` is not in `as` or `ASI`. A long word in capitals is an acronym if its translation keeps it."""
    if term.source[1:].islower():
        return True
    own = token_pattern(language).findall(unicodedata.normalize("NFC", term.source))
    all_capitals = term.source.isupper() and max(map(len, own)) > _LONGEST_ACRONYM
    for acronym, word in zip(own, words, strict=False):
        short = len(acronym) <= _LONGEST_ACRONYM and not all_capitals
        if any(map(str.isupper, acronym[1:])) and (short or acronym in term.target.replace("-", " ").split()):
            word = unicodedata.normalize("NFC", word)
            if word != acronym.upper() and not (
                word.startswith(acronym) and not word[len(acronym) :][:1].isupper()
            ):
                return False
    return True


def _uncapitalised(term: Term, language: str) -> Term:
    """The text has the source in small letters, so its entry has capitals only as a heading would."""
    if language == "de" or not term.source[0].isupper():
        return term
    is_shouted = term.source.isupper() and len(term.target) > _LONGEST_ACRONYM
    words = (
        lower(word, language) if (is_shouted or word[1:].islower()) and word not in term.source else word
        for word in term.target.split()
    )
    return term._replace(target=" ".join(words))


def _is_lone_acronym(tokens: Sequence[re.Match[str]], at: int) -> bool:
    """Two or three capitals among small letters: `the US` has not the word `us`."""
    word = re.split("['’]", tokens[at][0])[0]
    if not (1 < len(word) <= 3 and word.isupper()):
        return False
    around = [token[0] for token in (*tokens[max(at - 2, 0) : at], *tokens[at + 1 : at + 3])]
    return any(map(str.islower, around)) and not any(len(near) > 3 and near.isupper() for near in around)


@lru_cache(maxsize=4096)
def _is_compound_of(word: str, key: str) -> bool:
    """The other part must be long enough to be a word: `Asylantrag`, but not `Urteil` or `Standard`."""
    return any(
        len(base) - len(key) >= _SHORTEST_IN_COMPOUND and base.endswith(key)
        for base in base_forms(word, "de")
    ) or (len(word) - len(key) > _SHORTEST_IN_COMPOUND and spelling(word, "de").startswith(key))


@lru_cache(maxsize=4096)
def _finder_of(term: str, language: str) -> TermFinder:
    return TermFinder([Term(term, "")], Pair(language, language), expected=True)


@lru_cache
def token_pattern(language: str) -> re.Pattern[str]:
    """An apostrophe begins a suffix in some languages (`DNA'nın`), and ends an article in others."""
    suffix = f"(?:['’]{_LETTERS})*+" if _bare(language) in ("tr", "en", "de", "nl") else ""
    return re.compile(f"{_LETTERS}{suffix}|{_SIGN}")


def _bare(language: str) -> str:
    return language.partition("-")[0]
