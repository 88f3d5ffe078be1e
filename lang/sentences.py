"""Cutting a segment into the sentences that a model translates one at a time."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from lang.folding import lower
from lang.rewriting import BLANK, Span, blanked
from lang.typography import plain
from lang.verbatim import without_verbatim

Link = tuple[Span, Span, float]
"""Characters of a source, characters of its translation, and how strongly they belong together."""

_LINE_OR_CELL_END = re.compile(r"[\n\r\t]\s*")
_CUTS = [re.compile(mark) for mark in (r"[;:]\s", r",\s", r"\s")]
_TWO_LETTERS_OR_A_SYLLABLE = re.compile(r"[^\W\d_²³¹⁰-₟]{2}|[^\W\d\0-\u08ff\u1d00-\u2fff]")
_SHORTEST_CLAUSE = 30
_LAST_WORD = re.compile(r"(?<![\w'/])(\w{1,8})\.$")
_BRACKETED = re.compile(r"\([^()\n]{1,200}\)|\[[^\[\]\n]{1,200}\]")
# Abbreviations that stand before a capital or a number, and that the splitter takes for an end.
_ABBREVIATIONS = {
    "tr": "arş av bk bkz çev doç dr dt ecz ed gör haz hz krş md no op öğr ör örn prof sn ss st uzm yrd",
    "en": "cf eq eqs fig figs pp ref refs vol",
}
# Those that may also end a sentence, and so hold only before a number or a bracket.
_BEFORE_A_NUMBER = {"tr": "ark diğ max maks min ort sf şek vb vd vs yak", "en": "al approx ca ch sec"}
_ORDINAL_OR_INITIAL = re.compile(r"(?:(?<![^\s(])(?:\d{1,3}|[IVX]+)|(?<![^\s(.])[A-ZÇĞİÖŞÜ])\.$")
_TURKISH_PREDICATE = re.compile(r"\w{3}[dt][ıiuü][rk]?\.$")
_LABEL = re.compile(r"(?i)\b(?:tablo|şekil|grafik|resim|çizelge|ek|tip|grup|evre) \w+\.$")


def sentence_spans(text: str, language: str) -> list[Span]:
    """Where the sentences are. Only white space and invisible characters lie outside the spans."""
    tidy = plain(text)
    return [tidy.origin(span) for span in _spans(tidy.text, language)]


def has_words(text: str, language: str) -> bool:
    """False for numbers, marks, addresses and placeholders, and for a formula such as `p < 0.05`."""
    return bool(_TWO_LETTERS_OR_A_SYLLABLE.search(without_verbatim(plain(text).text, language)))


def _spans(text: str, language: str) -> list[Span]:
    shown = without_verbatim(text, language).replace(BLANK, "X")
    ends = {found["end_index"] for found in sentencex.get_sentence_boundaries(language, shown)}
    ends.difference_update(at for found in _BRACKETED.finditer(shown) for at in range(*found.span())[1:])
    ends.update(found.end() for found in _LINE_OR_CELL_END.finditer(shown))
    spans: list[Span] = []
    for start, end in pairwise(sorted({0, *ends, len(text)})):
        start, end = _trimmed(text, start, end)
        if start == end:
            continue
        if spans and _goes_on(text, spans[-1], start, language):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def halves(text: str, span: Span, language: str) -> Iterator[Span]:
    """Cut a sentence near its middle: at the end of a clause if it has one there, else between words."""
    start, end = span
    middle, reach = (start + end) // 2, (end - start) // 4
    shown = without_verbatim(text[start:end], language)
    around = middle - start - reach, middle - start + reach
    cuts = ([start + found.end() for found in mark.finditer(shown, *around)] for mark in _CUTS)
    cut = min(next(filter(None, cuts), [middle]), key=lambda place: abs(place - middle))
    yield _trimmed(text, start, cut)
    yield _trimmed(text, cut, end)


def clause_spans(text: str, span: Span, language: str) -> list[Span]:
    """A sentence cut at those commas and semicolons, outside brackets, that leave several words each side."""
    start, end = span
    shown = without_verbatim(text[start:end], language)
    shown = blanked(shown, [found.span() for found in _BRACKETED.finditer(shown)])
    cuts = [0]
    for mark in re.finditer(r"[,;:]\s", shown):
        if min(mark.end() - cuts[-1], len(shown) - mark.end()) >= _SHORTEST_CLAUSE:
            cuts.append(mark.end())
    return [_trimmed(text, start + a, start + b) for a, b in pairwise([*cuts, len(shown)])]


def _goes_on(text: str, before: Span, start: int, language: str) -> bool:
    gap = text[before[1] : start]
    if gap.count("\n") > 1 or ("\t" in gap and "\n" not in gap):
        return False
    last_word = _LAST_WORD.search(text, max(before[0], before[1] - 10), before[1])
    tail = max(before[0], before[1] - 20), before[1]
    if text[start].islower():
        # A sentence may begin with `pH` or `χ²`.
        return not (language == "tr" and _TURKISH_PREDICATE.search(text, *tail))
    if not last_word:
        return False
    word = lower(last_word[1], language)
    if word in _ABBREVIATIONS.get(language, "").split():
        return True
    if text[start].isdigit() or text[start] in "([":
        return word in _BEFORE_A_NUMBER.get(language, "").split() or (len(word) == 1 and word.isalpha())
    # A Turkish sentence ends in its verb, so this is an ordinal or an initial: `2. Dünya Savaşı`, `E.Ü. Tıp`.
    return (
        language == "tr" and bool(_ORDINAL_OR_INITIAL.search(text, *tail)) and not _LABEL.search(text, *tail)
    )


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start = end - len(piece.lstrip())
    return start, start + len(piece.strip())
