"""A text without its punctuation, in any script. Python's own `\\w` would drop Gurmukhi's vowel signs."""

import unicodedata

import regex

from lang.folding import fold_case, lower

_APOSTROPHES_AND_JOINERS = regex.compile(r"['’ʼ\p{Cf}]")
_NO_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_WORD_IN_MARKS = regex.compile(r"""(["'“‘„«(\[]*)([\p{L}\p{M}]+)([.,;:!?…"'”’»)\]।]*)""")


def bare(text: str) -> str:
    """What two texts share that differ only in case, punctuation and spaces."""
    return _NO_WORD.sub("", fold_case(text)) or text


def in_lower_case_words(text: str, language: str) -> str:
    """Letters and digits only. `Türkiye'de` stays one word, and `beta-bloker` becomes two."""
    small = lower(unicodedata.normalize("NFC", text), language)
    return _NO_WORD.sub(" ", _APOSTROPHES_AND_JOINERS.sub("", small)).strip()


def plain_word(written: str) -> str:
    """Without the marks around it. Empty for a number, a placeholder, a path or a compound."""
    found = _WORD_IN_MARKS.fullmatch(written)
    return found[2] if found else ""
