"""Headings in capitals, which models have seldom seen and translate badly."""

import re
from collections.abc import Callable, Iterator

from lang.folding import lower, upper
from lang.rewriting import Edit

_WORD = re.compile(r"\w+(?:'\w+)?")
_SHORTEST_LABEL, _LONGEST_LABEL = 4, 50
_NOT_A_WORD = re.compile(r"[B-DF-HJ-NP-TV-XZÇĞŞ]+|X{0,3}(?:IX|IV|V?I{0,3})|[Α-Ω][A-Z]?|.*[\d_].*")
_FORMULA = re.compile(r"=|\w\(")


def end_of_capitals(text: str) -> int:
    """The text's length if it is all in capitals, that of a label such as `AMAÇ:` at its head, or else 0."""
    if text.isupper():
        return 0 if _FORMULA.search(text) else len(text)
    label = text[: end_of_label(text)]
    return (
        len(label) if len(label) > _SHORTEST_LABEL and label.isupper() and not _FORMULA.search(label) else 0
    )


def end_of_label(text: str) -> int:
    return text.find(": ", 0, _LONGEST_LABEL) + 1


def in_sentence_case(text: str, language: str, is_token: Callable[[str], bool]) -> Iterator[Edit]:
    """An acronym stays: a word without vowels, or one that the model knows only in capitals. A name keeps
    its first capital, on the same evidence."""
    for index, found in enumerate(word for word in _WORD.finditer(text) if not word[0].isdigit()):
        word, apostrophe, suffix = found[0].partition("'")
        small = lower(word, language)
        titled = word[0] + small[1:]
        acronym = _NOT_A_WORD.fullmatch(word) or (
            len(word) > 1 and is_token(word) and not is_token(small) and not is_token(titled)
        )
        # English cannot give the dot of `İĞDIR` back.
        kept = acronym or upper(small, language) != word
        # In Turkish, only a name has its suffix after an apostrophe.
        named = (
            index == 0 or (bool(suffix) and language == "tr") or (is_token(titled) and not is_token(small))
        )
        new = (word if kept else titled if named else small) + apostrophe + lower(suffix, language)
        if new != found[0]:
            yield found.span(), new


def in_capitals(text: str, language: str) -> Iterator[Edit]:
    return ((word.span(), upper(word[0], language)) for word in re.finditer(r"[^\W\d]+", text))
