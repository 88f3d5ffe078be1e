"""One plain form for text that reads the same but is typed in different ways."""

import re
import unicodedata
from itertools import pairwise

from lang.rewriting import Edit, Rewritten, Span

_MAY_BE_ODD = re.compile("[^\0-\x7f\xc0-\u024f±°“”„–—]")
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    # Joiners mean something in emoji and in Arabic and Indic words, but not beside Latin letters.
    "|(?<![^\0-\u052f])[\u200c\u200d]+"
    # What lower-casing İ leaves behind.
    "|(?<=i)\u0307"
)
_ODD_SPACE = re.compile(r"[^\S \t\n\r\u2028\u2029\x85]")
_LIGATURE_OR_FULL_WIDTH = re.compile("[\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ]")
_HYPHEN = re.compile("[\u2010\u2011]")
_APOSTROPHE = re.compile(r"(?<=[^\s(\[])[’‘ʼ´](?=[^\W\d])")
_SINGLE_QUOTATION_OR_APOSTROPHE = re.compile(r"[‘‚][^‘‚’]*’|(?<=\w)’")


def plain(text: str) -> Rewritten:
    """Composed letters, ordinary spaces, hyphens and apostrophes, and nothing invisible."""
    found = Rewritten.of(text)
    if text.isprintable() and (text.isascii() or not _MAY_BE_ODD.search(text)):
        return found
    found = found.edited((hidden.span(), "") for hidden in _INVISIBLE.finditer(text))
    found = found.edited(_composed(found.text))
    for pattern, usual in (_ODD_SPACE, " "), (_HYPHEN, "-"), (_APOSTROPHE, "'"):
        found = found.edited((odd.span(), usual) for odd in pattern.finditer(found.text))
    marks = _SINGLE_QUOTATION_OR_APOSTROPHE.finditer(found.text)
    found = found.edited((mark.span(), "'") for mark in marks if len(mark[0]) == 1)
    odd_letters = _LIGATURE_OR_FULL_WIDTH.finditer(found.text)
    return found.edited((odd.span(), unicodedata.normalize("NFKC", odd[0])) for odd in odd_letters)


def _composed(text: str) -> list[Edit]:
    if unicodedata.is_normalized("NFC", text):
        return []
    return [(span, unicodedata.normalize("NFC", text[slice(*span)])) for span in letter_spans(text)]


def letter_spans(text: str) -> list[Span]:
    """Each letter with the marks that belong to it."""
    starts = [at for at, character in enumerate(text) if not at or not _joins_the_last(character)]
    return list(pairwise([*starts, len(text)]))


def _joins_the_last(character: str) -> bool:
    """Accents, and the vowels and final consonants of Hangul."""
    return unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"
