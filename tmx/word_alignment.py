"""Which words of a translation belong to a part of its source."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lang.rewriting import Span
from lang.sentences import Link
from tmx.tag_marks import OBJECT, Mark

Weights = NDArray[np.float64]

# Tags go between words and punctuation marks, or between the characters of a script without spaces.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff\u200c\u200d"
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\.\.\.|\S")
_BRACKET = re.compile(r"[()\[\]]")
_QUOTES = str.maketrans("„“”«»‚‘’–—", '"""""\'\'\'--')

_SHARE_INSIDE = 0.5
"""A target word belongs inside a pair of tags when this much of its alignment does."""
# What speaks for or against an edge, in the same measure.
_STRAY_MARK, _SAME_NEIGHBOUR, _OTHER_CASE, _INSIDE_A_WORD = 1.0, 0.25, 0.3, 0.2
_BY_SOURCE = 0.5


class Appeal(NamedTuple):
    """What speaks for a pair of tags holding each target word, and opening or closing at each boundary."""

    words: Weights
    opening: Weights
    closing: Weights

    def best_run(self, low: int, high: int) -> tuple[float, int, int]:
        """The best neighbouring words between two boundaries: their sum, and the boundaries round them."""
        if low == high:
            return -np.inf, low, low
        sums = np.concatenate([[0], self.words[low:high].cumsum()])
        starts, ends = sums[:-1] - self.opening[low:high], sums[1:] + self.closing[low + 1 : high + 1]
        end = 1 + int((ends - np.minimum.accumulate(starts)).argmax())
        start = int(starts[:end].argmin())
        return ends[end - 1] - starts[start], low + start, low + end


class WordAlignment:
    """Boundary b is the gap before target word b; a range of boundaries holds the words between them."""

    def __init__(self, source: str, target: str, links: Sequence[Link], marks: Sequence[Mark]) -> None:
        self._source, self._target = source, target
        old_words, self.words = _words(source, target, marks)
        self._count, self._texts = len(self.words), [target[a:b].translate(_QUOTES) for a, b in self.words]
        self._starts, self._ends = np.array(self.words, int).reshape(-1, 2).T
        copied = _copied(source, old_words, target, self.words)
        linked = [(offset, word, 1.0) for word, offset in copied.items()] + [
            (source_end - 0.5, word, weight)
            for (_, source_end), (start, end), weight in links
            for word in range(self._ends.searchsorted(start, "right"), self._starts.searchsorted(end))
            if word not in copied
        ]
        self._offsets, words_linked, weights = np.array(linked, float).reshape(-1, 3).T
        self._words = words_linked.astype(int)
        # A source token that draws attention from everywhere says little about any one word.
        _, token = np.unique(self._offsets, return_inverse=True)
        weights = weights / np.maximum(np.bincount(token, weights)[token], 1e-9) ** _BY_SOURCE
        self._shares = weights / np.maximum(np.bincount(self._words, weights, self._count), 1e-9)[self._words]
        self._is_mark = np.array(
            [not (re.match(r"\w", text) or OBJECT.match(text)) for text in self._texts], bool
        )
        self._is_small = np.array([text[0].islower() for text in self._texts], bool)
        self._inside_a_word = np.array([_is_inside_a_word(target, at) for at in (*self._starts, len(target))])

    def share(self, start: int, end: int) -> Weights:
        """For each target word, how much of it translates that part of the source."""
        inside = (start <= self._offsets) & (self._offsets < end)
        return np.bincount(self._words, self._shares * inside, self._count).astype(float)

    def appeal(self, start: int, end: int) -> Appeal:
        """For a pair round that part of the source. Its edges should look as they do there."""
        source = self._source
        text = source[start:end].strip()
        start = source.index(text, start)
        end = start + len(text)
        words = self.share(start, end) - _SHARE_INSIDE
        opening, closing = -_INSIDE_A_WORD * self._inside_a_word, -_INSIDE_A_WORD * self._inside_a_word
        opening[:-1] -= _STRAY_MARK * self._is_mark * text[0].isalnum()
        stray = self._is_mark * text[-1].isalnum()
        # An ellipsis is part of a command's name in some languages and not in others.
        if not source.startswith(("…", "..."), end):
            dots = np.array([word in ("…", "...") for word in self._texts], bool)
            dots &= self._starts == np.roll(self._ends, 1)
            words[dots], stray = 0.1, stray & ~dots
        closing[1:] -= _STRAY_MARK * stray
        if not _BRACKET.search(text):
            words -= _STRAY_MARK * np.array([word in "()[]" for word in self._texts])
        before, after = source[:start].rstrip()[-1:], source[end:].lstrip()[:1]
        opening[:-1] -= _OTHER_CASE * self._is_small * (text[0].isupper() and before not in ("", *".?!"))
        if before and not before.isalnum():
            opening += _SAME_NEIGHBOUR * np.array(
                [w == before.translate(_QUOTES) for w in ["", *self._texts]]
            )
        if not after.isalnum():
            closing += _SAME_NEIGHBOUR * np.array([w == after.translate(_QUOTES) for w in [*self._texts, ""]])
        # Names and code are often copied, and a copy is better evidence than attention.
        for copy in re.finditer(re.escape(text), self._target):
            first, last = self._starts.searchsorted(copy.start()), self._ends.searchsorted(copy.end())
            if first <= last < self._count and (self._starts[first], self._ends[last]) == copy.span():
                words[first : last + 1] += _SHARE_INSIDE
                opening[first] += _SHARE_INSIDE
                closing[last + 1] += _SHARE_INSIDE
        return Appeal(words, opening, closing)


def _words(source: str, target: str, marks: Sequence[Mark]) -> tuple[list[Span], list[Span]]:
    """Of both texts. Where tags part a word (`CO₂`, `Vmax`), they part its like in the target too."""
    inner, parted = sorted({mark.offset for mark in marks}), {}
    old_words: list[Span] = []
    for word in _WORD.finditer(source):
        first, last = np.searchsorted(inner, [word.start() + 1, word.end()]) if inner else (0, 0)
        old_words += pairwise([word.start(), *inner[first:last], word.end()])
        if first < last:
            parted[word[0]] = [cut - word.start() for cut in inner[first:last]]
    new_words: list[Span] = []
    seamed = parted or any(mark.parts_words and mark.paired for mark in marks)
    for word in _WORD.finditer(target):
        within = parted.get(word[0]) or (_seams(word[0]) if seamed else ())
        new_words += pairwise([word.start(), *(word.start() + cut for cut in within), word.end()])
    return old_words, new_words


def _seams(word: str) -> Iterator[int]:
    """Where a small letter meets a capital, or a letter a digit."""
    for at, (before, after) in enumerate(pairwise(map(unicodedata.category, word)), 1):
        if (before, after) == ("Ll", "Lu") or {before[0], after[0]} in ({"L", "N"}, {"L", "P"}):
            yield at


def _is_inside_a_word(text: str, offset: int) -> bool:
    """A hyphen does not end one."""
    around = text[max(0, offset - 2) : offset].rjust(2) + text[offset : offset + 2].ljust(2)
    return bool(re.fullmatch(r".\w\w.|\w-\w.|.\w-\w", around))


def _copied(source: str, old_words: Sequence[Span], target: str, words: Sequence[Span]) -> dict[int, int]:
    """Target words and marks that the source has as often, each with the offset of its counterpart. Numbers,
    names and full stops are copied, and attention is at its vaguest on them."""
    offsets, indexes = defaultdict(list), defaultdict(list)
    for start, end in old_words:
        offsets[source[start:end].translate(_QUOTES)].append(start)
    for index, (start, end) in enumerate(words):
        indexes[target[start:end].translate(_QUOTES)].append(index)
    return {
        index: offset
        # A short lower-case word, such as `in`, may be the same by accident.
        for text, found in indexes.items()
        if len(found) == len(offsets[text])
        and not (text.islower() and len(text) < 4 and not _is_inside_a_word(target, words[found[0]][0]))
        for index, offset in zip(found, offsets[text], strict=True)
    }
