"""Cutting a segment into the sentences that a model translates one at a time."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

Span = tuple[int, int]
Link = tuple[Span, Span, float]
"""Characters of a source, characters of its translation, and how strongly they belong together."""

_LINE_OR_CELL_END = re.compile(r"[\n\r\t]\s*")
_CUTS = [re.compile(mark) for mark in (r"[;:]\s", r",\s", r"\s")]
_LAST_WORD = re.compile(r"(?<!\w)(\w{1,8})\.\s*$")
# Abbreviations that stand before a capital or a number, and that the splitter takes for an end.
_ABBREVIATIONS = {
    "tr": {
        "arş",
        "av",
        "bkz",
        "doç",
        "dr",
        "gör",
        "no",
        "op",
        "öğr",
        "örn",
        "prof",
        "s",
        "sn",
        "ss",
        "uzm",
        "yrd",
    },
}


def sentence_spans(text: str, language: str) -> list[Span]:
    """Where the sentences are. Only white space lies outside the spans."""
    ends = {found["end_index"] for found in sentencex.get_sentence_boundaries(language, text)}
    ends.update(found.end() for found in _LINE_OR_CELL_END.finditer(text))
    spans: list[Span] = []
    for start, end in pairwise(sorted({0, *ends, len(text)})):
        start, end = _trimmed(text, start, end)
        if start == end:
            continue
        if spans and _goes_on(text, spans[-1], start, language):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def halves(text: str, span: Span) -> Iterator[Span]:
    """Cut a sentence near its middle: at the end of a clause if it has one there, else between words."""
    start, end = span
    middle, reach = (start + end) // 2, (end - start) // 4
    cuts = ([found.end() for found in mark.finditer(text, middle - reach, middle + reach)] for mark in _CUTS)
    cut = min(next(filter(None, cuts), [middle]), key=lambda place: abs(place - middle))
    yield _trimmed(text, start, cut)
    yield _trimmed(text, cut, end)


def _goes_on(text: str, before: Span, start: int, language: str) -> bool:
    gap = text[before[1] : start]
    if gap.count("\n") > 1 or ("\t" in gap and "\n" not in gap):
        return False
    last_word = _LAST_WORD.search(text, max(before[0], before[1] - 10), before[1])
    return text[start].islower() or bool(
        last_word and last_word[1].lower() in _ABBREVIATIONS.get(language, ())
    )


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start = end - len(piece.lstrip())
    return start, start + len(piece.strip())
