"""Changing a text without losing track of where its parts were."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

Span = tuple[int, int]
Edit = tuple[Span, str]

BLANK = "\0"
"""Neither a letter, a digit nor a space."""


class Rewritten(NamedTuple):
    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    """With `starts`, what each character stands for in the original."""

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def edited(self, edits: Iterable[Edit]) -> "Rewritten":
        """Their spans count in `text`. Of two that overlap, the earlier is made."""
        if not (ordered := sorted(edits, key=lambda edit: edit[0])):
            return self
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for (start, end), new in [*ordered, ((len(self.text), len(self.text)), "")]:
            if start < done:
                continue
            parts += [self.text[done:start], new]
            # A change of the same length, such as of case, leaves each character its own place.
            same = end if len(new) == end - start else start
            first, last = self.origin((start, end))
            starts += [*self.starts[done:same], *[first] * (start + len(new) - same)]
            ends += [*self.ends[done:same], *[last] * (start + len(new) - same)]
            done = end
        return Rewritten("".join(parts), starts, ends)

    def origin(self, span: Span) -> Span:
        """From a span of `text` to one of the original."""
        start, end = span
        last = self.ends[end - 1] if end else 0
        return (self.starts[start] if start < end else last), last

    def place(self, span: Span) -> Span:
        """From a span of the original to one of `text`."""
        start = bisect_right(self.ends, span[0])
        return start, max(start, bisect_left(self.starts, span[1]))


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def blanked(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        parts += [text[done:start], BLANK * (end - start)]
        done = max(end, done)
    return "".join([*parts, text[done:]])
