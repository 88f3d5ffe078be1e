"""Signs that a translation has run away or stopped short, whatever its language."""

import re
from collections import Counter
from itertools import islice, pairwise
from operator import eq

from lang.folding import fold_case
from lang.rewriting import Span

_WORD = re.compile(r"(?<![%\w])\w+")
_WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_LONG_WORD = re.compile(r"(?<!\S)\S{16,}")
_STUTTER = re.compile(r"(\S{1,8}?)\1{4}")
_LONGEST_LOOP = 16
_FEW_WORDS = 3
_SHORTEST, _LONGEST, _LEEWAY = 0.6, 2.0, 20


def is_too_short(source: str, translation: str) -> bool:
    return size_in_letters(translation) < _SHORTEST * (size_in_letters(source) - _LEEWAY)


def is_too_long(source: str, translation: str) -> bool:
    return size_in_letters(translation) > _LONGEST * size_in_letters(source) + _LEEWAY


def repetition(source: str, translation: str) -> Span | None:
    """The first words that the translation says again at once, unless the source does the like."""
    short = len(source.split(maxsplit=_FEW_WORDS)) <= _FEW_WORDS
    found = _repeated(translation, eagerly=short)
    return (
        found if found and not _repeated(source, eagerly=True) and not _lists_alike(source, found) else None
    )


def _repeated(text: str, eagerly: bool) -> Span | None:
    """Unless `eagerly`, a short word or one after a mark may stand twice: `die die`, `so, so`."""
    folded = _WORD.findall(text.replace("İ", "i").lower())
    seen: dict[str, list[int]] = {}
    # Most texts have no word twice in a row, and no two words twice.
    may_repeat = any(map(eq, folded, folded[1:])) or len(set(pairwise(folded))) < len(folded) - 1
    for at, word in enumerate(folded) if may_repeat else ():
        for before in reversed(seen.setdefault(word, [])):
            if (length := at - before) > _LONGEST_LOOP:
                break
            if folded[before:at] == folded[at : at + length]:
                words = [found.span() for found in islice(_WORD.finditer(text), at - 1, at + length)]
                adjoining = text[words[0][1] : words[1][0]].isspace()
                thrice = folded[before:at] == folded[at + length : at + 2 * length]
                if eagerly or thrice or length > 2 or (adjoining and (length > 1 or len(word) > 4)):
                    return words[1][0], words[-1][1]
        seen[word].append(at)
    for long in _LONG_WORD.finditer(text):
        few_letters = 2 * len(set(long[0])) < len(long[0])
        if few_letters and (stutter := _STUTTER.search(text, *long.span())) and not stutter[0].isdigit():
            return stutter.end(1), stutter.end()
    return None


def _lists_alike(source: str, span: Span) -> bool:
    """A source that has the same three words twice may well give the same phrase twice in a row."""
    words = _WORD.findall(fold_case(source))
    phrases = Counter(zip(words, words[1:], words[2:], strict=False))
    return span[1] - span[0] > _LEEWAY and max(phrases.values(), default=0) > 1


def size_in_letters(text: str) -> int:
    """In letters, of which a Chinese, Japanese or Korean character is worth about three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE.findall(text))
