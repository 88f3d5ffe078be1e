"""Short words that the model can copy, in place of what it cannot read or must not translate."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from lang.rewriting import BLANK, Span, blanked
from lang.verbatim import Kind, Verbatim

USUAL_STAND_IN = re.compile(r"\bX\d+\b|(?<!\S)X(?![\w-])")
"""Or a piece of one."""

_UNACCENTED = str.maketrans("ıłŁđĐøØħðþ‚„“”«»‹›‘’–—―", "ilLdDoOhdt'\"\"\"\"\"''''---")
_LOAN_ACCENTS = set("ïëçñâêîôû")
_UNIT_LETTERS, _DISTINCT_LETTERS = 3, 6
_LETTER, _ENDING = r"[^\W\d_]", "[a-z]{0,3}"


class StandIn(NamedTuple):
    word: str
    original: str
    """`İğdır` for `Igdir`; a formula, an address or an emoji for `X1`."""
    joins_left: bool = False
    joins_right: bool = False
    """The original touches a word there, from which the stand-in is parted by a space."""
    required: bool = True
    """False for an accented word such as `naïve`, which may have a translation."""

    @property
    def is_name(self) -> bool:
        return not self.word[-1].isdigit()

    def find(self, text: str) -> Iterator[re.Match[str]]:
        """A name may take an ending, unless that could well make another word of it."""
        if not self.is_name:
            return re.finditer(rf"{self.word}(?!\d)", text)
        ending = "s?" if self.original.islower() or len(self.word) < _DISTINCT_LETTERS else _ENDING
        return re.finditer(rf"(?<!{_LETTER}){self.word}(?={ending}(?!{_LETTER}))", text)


def straightened(text: str, knows: Callable[[str], bool]) -> str:
    """Of the same length, with ordinary quotation marks and dashes for those that the model lacks."""
    marks = {c for c in set(text) if unicodedata.category(c)[0] == "P" and not knows(c)}
    # A backtick that only ever closes is a quotation mark.
    text = text if knows("`") or re.search(r"(?<![\w.)])`", text) else text.replace("`", "'")
    return text.translate({ord(mark): mark.translate(_UNACCENTED) for mark in marks})


def choose_stand_ins(
    text: str, verbatim: Sequence[Verbatim], knows: Callable[[str], bool], beside: str = ""
) -> list[tuple[Span, StandIn]]:
    """In the order of the text. No stand-in looks like anything in the text, or `beside` it.

    A plain `%s` needs none: models have met it, and place it best when they can see what it is.
    """
    hidden = [item.span for item in verbatim if not _is_legible(item, knows)]
    unknown = _unknown(blanked(text, [item.span for item in verbatim]), knows)
    if not hidden and not unknown:
        return []
    whole = f"{text} {beside}"
    letter = next((c for c in "XQZY" if not re.search(rf"{c}\d", whole)), "K")
    numbers = (word for number in count(1) if (word := f"{letter}{number}") not in whole)
    words: dict[str, str] = {}
    chosen = []
    for start, end in _joined(text, sorted([*hidden, *unknown])):
        original = text[start:end]
        if original not in words:
            bare = _without_accents(original, knows)
            usable = bare and bare not in words.values() and not re.search(rf"(?<!{_LETTER}){bare}", whole)
            words[original] = bare if usable else next(numbers)
        numbered = words[original][-1].isdigit()
        loan = original.islower() and not numbered and all(knows(c) or c in _LOAN_ACCENTS for c in original)
        joins = touches_words(text, (start, end)) if numbered else (False, False)
        chosen.append(((start, end), StandIn(words[original], original, *joins, required=not loan)))
    return chosen


def touches_words(text: str, span: Span) -> tuple[bool, bool]:
    """On its left, and on its right."""
    start, end = span
    return text[max(0, start - 1) : start].isalnum(), text[end : end + 1].isalnum()


def _is_legible(item: Verbatim, knows: Callable[[str], bool]) -> bool:
    return item.kind is Kind.PRINTF and "(" not in item.text and all(map(knows, item.text))


def _unknown(text: str, knows: Callable[[str], bool]) -> list[Span]:
    """Characters that the model lacks, each with the word or unit that it is part of."""
    lacking = {c for c in set(text) if not (knows(c) or c.isspace() or c == BLANK)}
    spans: list[Span] = []
    for at, character in enumerate(text) if lacking else ():
        if character not in lacking or (spans and at < spans[-1][1]):
            continue
        start, end = at, at + 1
        if _is_letter(character):
            start, end = _run_before(text, start, _is_letter), _run_after(text, end, _is_letter)
        elif unicodedata.category(character) == "No":
            # The power in `m²` or `10³`, but not a footnote's mark after a word.
            base = _run_before(text, start, str.isalnum)
            start = base if start - base <= _UNIT_LETTERS else start
        if end - start <= _UNIT_LETTERS and any(map(str.isalpha, text[start:end])):
            before = re.search(r"(?<![^\W\d])[a-zA-Z]{1,3}/$", text[max(0, start - 5) : start])
            after = re.match(r"(?:/[a-zA-Z]{1,3}(?![^\W\d]))+", text[end : end + 12])
            start, end = start - len(before[0] if before else ""), end + len(after[0] if after else "")
        spans.append((start, end))
    return spans


def _is_letter(character: str) -> bool:
    """Of a script that parts its words by spaces."""
    return unicodedata.category(character)[0] in "LM" and not (
        unicodedata.east_asian_width(character) == "W" or "\ufe00" <= character <= "\ufe0f"
    )


def _run_before(text: str, start: int, belongs: Callable[[str], bool]) -> int:
    while start and belongs(text[start - 1]):
        start -= 1
    return start


def _run_after(text: str, end: int, belongs: Callable[[str], bool]) -> int:
    while end < len(text) and belongs(text[end]):
        end += 1
    return end


def _joined(text: str, spans: Sequence[Span]) -> list[Span]:
    """Spans that touch become one, and so do the words of a phrase in another script."""
    joined: list[Span] = []
    for start, end in spans:
        if joined:
            last_start, last_end = joined[-1]
            phrase = text[last_end:start] == " " and min(text[last_end - 1], text[start]) >= "\u0370"
            if text[last_end:start] in ("", "\u200d") or phrase:
                joined[-1] = last_start, max(end, last_end)
                continue
        joined.append((start, end))
    return joined


def _without_accents(word: str, knows: Callable[[str], bool]) -> str:
    """Empty unless that makes a word that the model can read."""
    bare = "".join(c if knows(c) else unicodedata.normalize("NFD", c)[0].translate(_UNACCENTED) for c in word)
    return bare if len(bare) > 2 and bare.isalpha() and all(map(knows, bare)) and max(bare) < "\u0370" else ""
