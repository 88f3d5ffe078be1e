"""Putting a source's inline tags into its translation, by the alignment of their words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lang.sentences import Link, Span
from tmx.segment import Segment, Tag, TagKind

# Tags go between words and punctuation marks, or between the characters of a script without spaces.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff\u200c\u200d"
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\S")
_SHARE_INSIDE = 0.5
"""A target word belongs inside a pair of tags when this much of its alignment does."""


@dataclass(frozen=True)
class _Mark:
    """A tag and its surroundings in the source."""

    tag: Tag
    offset: int
    paired: bool
    space_before: bool
    space_after: bool
    parts_words: bool
    """A lone tag, such as a line break, is all that stands between two words."""


@dataclass
class _Node:
    """A pair of tags with the tags between them, or a lone tag."""

    start: int
    end: int
    marks: list[_Mark] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)


def model_text(source: Segment) -> str:
    """The source as the model reads it, which is the text that links refer to."""
    return _read(source)[0]


def place_tags(source: Segment, target: str, links: Sequence[Link], used: Sequence[Tag] = ()) -> Segment:
    """The target with each tag of the source once, but for those `used` before it.

    Pairs stay well nested, whatever the links say.
    """
    text, marks = _read(source)
    words = [word.span() for word in _WORD.finditer(target)]
    at_boundary, written = defaultdict(list), Counter(map(str, used))
    for boundary, mark in _Aligned(text, target, words, links).arrange(_tree(marks, len(text))):
        if written[str(mark.tag)] > 0:
            written[str(mark.tag)] -= 1
        else:
            at_boundary[boundary].append(mark)
    parts: list[str | Tag] = []
    end = 0
    for boundary, (start, next_end) in enumerate([*words, (len(target), len(target))]):
        word = target[start:next_end]
        parts += [*_spaced(at_boundary[boundary], target[end:start], boundary > 0, word), word]
        end = next_end
    return Segment.of(parts)


def _read(source: Segment) -> tuple[str, list[_Mark]]:
    parts, paired = source.parts, _paired(source.parts)
    marks, written, length = [], [], 0
    space_for_tag = False
    for index, part in enumerate(parts):
        if isinstance(part, str):
            written.append(" " * space_for_tag + part)
            length, space_for_tag = length + len(written[-1]), False
            continue
        before, after = (str(parts[i]) if 0 <= i < len(parts) else "" for i in (index - 1, index + 1))
        lone = index not in paired
        space_for_tag = lone and bool(written) and not written[-1][-1].isspace() and after[:1].isalnum()
        marks.append(_Mark(part, length, not lone, before[-1:].isspace(), after[:1].isspace(), space_for_tag))
    return "".join(written), marks


def _paired(parts: Sequence[str | Tag]) -> set[int]:
    """The indexes of the tags that have a partner. None, if pairs overlap: then only their order is safe."""
    opened: dict[str, int] = {}
    partner: dict[int, int] = {}
    for index, part in enumerate(parts):
        if isinstance(part, Tag) and part.kind is TagKind.OPEN:
            opened[part.name] = index
        elif isinstance(part, Tag) and part.kind is TagKind.CLOSE and part.name in opened:
            partner[opened.pop(part.name)] = index
    awaited: list[int] = []
    for index in sorted([*partner, *partner.values()]):
        if index in partner:
            awaited.append(partner[index])
        elif awaited.pop() != index:
            return set()
    return {*partner, *partner.values()}


def _tree(marks: Sequence[_Mark], length: int) -> _Node:
    path = [_Node(0, length)]
    for mark in marks:
        if mark.paired and mark.tag.kind is TagKind.CLOSE:
            path[-1].end = mark.offset
            path.pop().marks.append(mark)
        else:
            path[-1].children.append(_Node(mark.offset, mark.offset, [mark]))
            if mark.paired:
                path.append(path[-1].children[-1])
    return path[0]


class _Aligned:
    """Boundary b is the gap before target word b; a range of boundaries holds the words between them."""

    def __init__(self, source: str, target: str, words: Sequence[Span], links: Sequence[Link]) -> None:
        self._source, self._target, self._count = source, target, len(words)
        self._word_starts, self._word_ends = np.array(words, int).reshape(-1, 2).T
        copied = _copied(source, target, words)
        linked = [(offset, word, 1.0) for word, offset in copied.items()] + [
            (source_end - 0.5, word, weight)
            for (_, source_end), (start, end), weight in links
            for word in range(
                self._word_ends.searchsorted(start, "right"), self._word_starts.searchsorted(end)
            )
            if word not in copied
        ]
        self._offsets, words_linked, weights = np.array(linked, float).reshape(-1, 3).T
        self._words = words_linked.astype(int)
        self._shares = weights / np.maximum(np.bincount(self._words, weights, self._count), 1e-9)[self._words]

    def arrange(self, root: _Node) -> Iterator[tuple[int, _Mark]]:
        """Every tag with its boundary, in the order of the target."""
        pending: list[tuple[_Node | _Mark, int, int]] = [(root, 0, self._count)]
        while pending:
            item, low, high = pending.pop()
            if isinstance(item, _Mark):
                yield low, item
                continue
            pending += [(mark, high, high) for mark in item.marks[1:]]
            pending += reversed(self._place_children(item, low, high))
            pending += [(mark, low, low) for mark in item.marks[:1]]

    def _place_children(self, parent: _Node, low: int, high: int) -> list[tuple[_Node, int, int]]:
        children = parent.children
        gains = {
            i: self._gains(child)
            for i, child in enumerate(children)
            if self._has_text(child.start, child.end)
        }
        ranges: dict[int, Span] = {}
        free = [(low, high)]
        # The pair whose place is clearest chooses first.
        for i in sorted(gains, key=lambda i: -_best_run(gains[i], low, high)[0]):
            if not self._has_text(parent.start, children[i].start) and not self._has_text(
                children[i].end, parent.end
            ):
                ranges[i], free = (low, high), [(low, low), (high, high)]
                continue
            (_, start, end), room = max((_best_run(gains[i], *room), room) for room in free)
            free.remove(room)
            free += [(room[0], start), (end, room[1])]
            ranges[i] = start, end
        # Lone tags keep their order, since one may close what another opened in an earlier segment.
        boundaries = np.unique(np.concatenate([np.arange(start, end + 1) for start, end in free]))
        for i, child in enumerate(children):
            if i not in ranges:
                boundary = self._cut(parent, child.start, boundaries)
                ranges[i], boundaries = (boundary, boundary), boundaries[boundaries >= boundary]
        return [(children[i], *ranges[i]) for i in sorted(ranges, key=lambda i: (ranges[i], i))]

    def _gains(self, pair: _Node) -> NDArray[np.float64]:
        """For each target word, how much speaks for putting it inside the pair."""
        gains = self._share(pair.start, pair.end) - _SHARE_INSIDE
        # Names and code are often copied, and a copy is better evidence than attention.
        for copy in re.finditer(
            rf"(?<!\w){re.escape(self._source[pair.start : pair.end].strip())}(?!\w)", self._target
        ):
            gains[(self._word_starts >= copy.start()) & (self._word_ends <= copy.end())] += _SHARE_INSIDE
        return gains

    def _cut(self, parent: _Node, offset: int, boundaries: NDArray[np.int64]) -> int:
        """The boundary that best parts what stood before the offset from what stood after it."""
        if not self._has_text(parent.start, offset):
            return int(boundaries[0])
        if not self._has_text(offset, parent.end):
            return int(boundaries[-1])
        leaning = self._share(parent.start, offset) - self._share(offset, parent.end)
        return int(boundaries[np.concatenate([[0], leaning.cumsum()])[boundaries].argmax()])

    def _share(self, start: int, end: int) -> NDArray[np.float64]:
        inside = (start <= self._offsets) & (self._offsets < end)
        return np.bincount(self._words, self._shares * inside, self._count).astype(float)

    def _has_text(self, start: int, end: int) -> bool:
        return bool(self._source[start:end].strip())


def _copied(source: str, target: str, words: Sequence[Span]) -> dict[int, int]:
    """Target words and marks that the source has as often, each with the offset of its counterpart. Numbers,
    names and full stops are copied, and attention is at its vaguest on them."""
    offsets, indexes = defaultdict(list), defaultdict(list)
    for word in _WORD.finditer(source):
        offsets[word[0]].append(word.start())
    for index, (start, end) in enumerate(words):
        indexes[target[start:end]].append(index)
    return {
        index: offset
        # A short lower-case word, such as `in`, may be the same by accident.
        for text, found in indexes.items()
        if len(found) == len(offsets[text]) and not (text.islower() and len(text) < 4)
        for index, offset in zip(found, offsets[text], strict=True)
    }


def _best_run(gains: NDArray[np.float64], low: int, high: int) -> tuple[float, int, int]:
    """The highest sum of neighbouring words between two boundaries, with the boundaries of that run."""
    if low == high:
        return -np.inf, low, low
    sums = np.concatenate([[0], gains[low:high].cumsum()])
    end = 1 + int((sums[1:] - np.minimum.accumulate(sums[:-1])).argmax())
    start = int(sums[:end].argmin())
    return sums[end] - sums[start], low + start, low + end


def _spaced(marks: Sequence[_Mark], gap: str, after_word: bool, next_word: str) -> Iterator[str | Tag]:
    """The tags of one boundary, with the white space there on the side where the source had it."""
    if gap == " " and next_word and any(mark.parts_words for mark in marks):
        gap = ""
    for index, mark in enumerate(marks):
        if mark.space_before or (mark.paired and mark.tag.kind is TagKind.OPEN and not mark.space_after):
            # A lone tag may stand for a word, so it keeps its spaces even where the target has none.
            yield gap or " " * (not mark.paired and (after_word or index > 0))
            gap = ""
        yield mark.tag
    yield gap or " " * bool(
        marks and not marks[-1].paired and marks[-1].space_after and next_word[:1].isalnum()
    )
