"""Whether a post-edit would change a suggestion that was made before it. Texts have no tags."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from rapidfuzz import fuzz

from lang.stems import stems
from tmx.fuzzy.features import comparable

STALE_SCORE = 60
"""Unrelated sentences of one language score about 40."""
TERM_LETTERS = 4
"""Shorter words are mostly articles and prepositions, which nearly every edit changes somewhere."""

_WORD = re.compile(r"\w+")


class Correction(NamedTuple):
    """What a post-edit can do to other sentences."""

    source: str
    source_stems: set[str]
    target_stems: set[str]
    removed: set[str]
    added: set[str]
    """The stems of the terms that it took out and put in. Without a starting text, it put in all."""
    has_start: bool

    @classmethod
    def of(cls, source: str, start: str | None, target: str) -> Self:
        before, after = set(stems(start or "")), set(stems(target))
        removed, added = _term_stems(start or "") - after, _term_stems(target) - before
        return cls(comparable(source), set(stems(source)), after, removed, added, bool(start))


def is_stale(source: str, suggested: str, terms: Iterable[str], corrections: Iterable[Correction]) -> bool:
    """`terms` are the source's glossary hits, which count as terms however short they are."""
    folded, used = comparable(source), _term_stems(suggested)
    source_terms = _term_stems(source).union(*map(stems, terms))

    def changes_a_term(correction: Correction) -> bool:
        shared = source_terms & correction.source_stems
        # Had the two translations agreed on every shared term, they would share as many themselves.
        # Without a starting text, as after Replace All, nothing tells which term changed: any may have.
        disagree = not correction.has_start or len(used & correction.target_stems) < len(shared)
        return bool(shared and (used & correction.removed or (disagree and correction.added - used)))

    return any(fuzz.ratio(folded, one.source) >= STALE_SCORE or changes_a_term(one) for one in corrections)


def _term_stems(text: str) -> set[str]:
    words = (word for word in _WORD.findall(text) if len(word) >= TERM_LETTERS or word[1:].isupper())
    return set(stems(" ".join(words)))
