"""Putting a source's inline tags into its translation, by the alignment of their words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lang.sentences import Link, Span
from tmx.segment import Segment, Tag, TagKind
from tmx.tag_marks import OBJECT, Mark, object_of, read_marks
from tmx.word_alignment import WordAlignment


@dataclass
class _Node:
    """A pair of tags with the tags between them, or a lone tag."""

    start: int
    end: int
    marks: list[Mark] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)


def model_text(source: Segment) -> str:
    """The source as the model reads it, which is the text that links refer to."""
    return read_marks(source)[0] if source.tags else source.text


def untagged(segment: Segment) -> str:
    """Its text for a reader, with words kept apart that only a tag parted."""
    return OBJECT.sub("", model_text(segment))


def begun_text(source: Segment, prefix: Segment) -> str:
    """The beginning of a translation, with the tags that stand for words as `model_text` has them."""
    if not prefix.tags:
        return prefix.text
    words = {mark.tag.name for mark in read_marks(source)[1] if mark.is_word}
    return "".join(p if isinstance(p, str) else object_of(p) * (p.name in words) for p in prefix.parts)


def place_tags(source: Segment, target: str, links: Sequence[Link], used: Sequence[Tag] = ()) -> Segment:
    """The target with each tag of the source once, but for those `used` before it.

    Pairs stay well nested, whatever the links say.
    """
    text, marks = read_marks(source)
    aligned = WordAlignment(text, target, links, marks)
    objects = {object_of(mark.tag) for mark in marks if mark.is_word}
    at_boundary, written = defaultdict(list), Counter(map(str, used))
    for boundary, mark in _Arrangement(text, aligned).arrange(_tree(marks, target, len(text))):
        if written[str(mark.tag)] > 0:
            written[str(mark.tag)] -= 1
        else:
            at_boundary[boundary].append(mark)
    parts: list[str | Tag] = []
    end = 0
    for boundary, (start, next_end) in enumerate([*aligned.words, (len(target), len(target))]):
        word = target[start:next_end]
        parts += [*_spaced(at_boundary[boundary], target[end:start], boundary > 0, word)]
        parts += [word] * (word not in objects)
        end = next_end
    return Segment.of(parts)


def _tree(marks: Sequence[Mark], target: str, length: int) -> _Node:
    path = [_Node(0, length)]
    for mark in marks:
        if mark.paired and mark.tag.kind is TagKind.CLOSE:
            path[-1].end = mark.offset
            path.pop().marks.append(mark)
        else:
            # A tag that stands for a word follows that word, as a pair would.
            end = mark.offset + (mark.is_word and object_of(mark.tag) in target)
            path[-1].children.append(_Node(mark.offset, end, [mark]))
            if mark.paired:
                path.append(path[-1].children[-1])
    return path[0]


class _Arrangement:
    def __init__(self, source: str, aligned: WordAlignment) -> None:
        self._source, self._aligned, self._count = source, aligned, len(aligned.words)

    def arrange(self, root: _Node) -> Iterator[tuple[int, Mark]]:
        """Every tag with its boundary, in the order of the target."""
        pending: list[tuple[_Node | Mark, int, int]] = [(root, 0, self._count)]
        while pending:
            item, low, high = pending.pop()
            if isinstance(item, Mark):
                yield low, item
                continue
            pending += [(mark, high, high) for mark in item.marks[1:]]
            pending += reversed(self._place_children(item, low, high))
            pending += [(mark, low, low) for mark in item.marks[:1]]

    def _place_children(self, parent: _Node, low: int, high: int) -> list[tuple[_Node, int, int]]:
        children = parent.children
        appeals = {
            i: self._aligned.appeal(child.start, child.end)
            for i, child in enumerate(children)
            if self._has_text(child.start, child.end)
        }
        ranges: dict[int, Span] = {}
        free = [(low, high)]
        # The pair whose place is clearest chooses first.
        for i in sorted(appeals, key=lambda i: -appeals[i].best_run(low, high)[0]):
            if not self._has_text(parent.start, children[i].start) and not self._has_text(
                children[i].end, parent.end
            ):
                ranges[i], free = (low, high), [(low, low), (high, high)]
                continue
            (_, start, end), room = max((appeals[i].best_run(*room), room) for room in free)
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

    def _cut(self, parent: _Node, offset: int, boundaries: NDArray[np.int64]) -> int:
        """The boundary that best parts what stood before the offset from what stood after it."""
        if not self._has_text(parent.start, offset):
            return int(boundaries[0])
        if not self._has_text(offset, parent.end):
            return int(boundaries[-1])
        leaning = self._aligned.share(parent.start, offset) - self._aligned.share(offset, parent.end)
        return int(boundaries[np.concatenate([[0], leaning.cumsum()])[boundaries].argmax()])

    def _has_text(self, start: int, end: int) -> bool:
        return bool(self._source[start:end].strip())


def _spaced(marks: Sequence[Mark], gap: str, after_word: bool, next_word: str) -> Iterator[str | Tag]:
    """The tags of one boundary, with the white space there on the side where the source had it."""
    if gap == " " and next_word and any(mark.parts_words for mark in marks):
        gap = ""
    for index, mark in enumerate(marks):
        if mark.is_word and next_word == object_of(mark.tag):
            yield gap
            gap = ""
        elif mark.space_before or (mark.paired and mark.tag.kind is TagKind.OPEN and not mark.space_after):
            # A lone tag may stand for a word, so it keeps its spaces even where the target has none.
            yield gap or " " * (not mark.paired and (after_word or index > 0))
            gap = ""
        yield mark.tag
    yield gap or " " * bool(
        marks and not marks[-1].paired and marks[-1].space_after and next_word[:1].isalnum()
    )
