"""A tagged segment as plain text, and where in that text each tag stands."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from tmx.segment import Segment, Tag, TagKind

_FIRST_OBJECT, _OBJECTS = 0x100000, 0xFFFD
OBJECT = re.compile("[\U00100000-\U0010fffd]")
"""Private characters, each of which stands for a tag that the sentence uses as a word."""

_BEFORE_A_WORD = re.compile(r"(?:^|[\s(\[])\Z")
_AFTER_A_WORD = re.compile(r"\Z|[\s.,;:!?)\]'’-]")
_END_OF_A_SENTENCE = re.compile(r"(?:^|[.?!:])\s*\Z")
_LINE_BREAK = re.compile(r"\s+\Z|<?(?:\w+:)?br(?![a-z])", re.IGNORECASE)
_NEAR = 8


@dataclass(frozen=True)
class Mark:
    """A tag and its surroundings in the source."""

    tag: Tag
    offset: int
    paired: bool
    space_before: bool
    space_after: bool
    parts_words: bool
    """It is all that stands between two words, as a line break or the border of two cells may be."""
    is_word: bool
    """An equation, a citation or a field. The text has its `object_of` at the offset."""


def object_of(tag: Tag) -> str:
    return chr(_FIRST_OBJECT + zlib.crc32(tag.name.encode()) % _OBJECTS)


def read_marks(source: Segment) -> tuple[str, list[Mark]]:
    parts, paired, bare = source.parts, _paired(source.parts), source.text
    marks, written, length, done, tail = [], [], 0, 0, ""
    has_letters, space_for_tag = any(map(str.isalpha, bare)), False
    for index, part in enumerate(parts):
        if isinstance(part, str):
            new, space_for_tag, done = " " * space_for_tag + part, False, done + len(part)
        else:
            before, after = (parts[i] if 0 <= i < len(parts) else "" for i in (index - 1, index + 1))
            lone, ahead = index not in paired, bare[done : done + _NEAR]
            if lone:
                space_for_tag = bool(tail.strip()) and not tail[-1].isspace() and str(after)[:1].isalnum()
            elif isinstance(before, Tag) and (before.kind, part.kind) == (TagKind.CLOSE, TagKind.OPEN):
                space_for_tag |= bool(re.search(r"[^\W\d]{2}[.?!:]?\Z", tail)) and _begins_anew(tail, ahead)
            is_word = has_letters and _stands_for_a_word(part, tail, ahead)
            spaces = str(before)[-1:].isspace(), str(after)[:1].isspace()
            marks.append(Mark(part, length, not lone, *spaces, space_for_tag, is_word))
            new = object_of(part) * is_word
        written.append(new)
        length, tail = length + len(new), (tail + new)[-_NEAR:]
    return "".join(written), marks


def _begins_anew(before: str, after: str) -> bool:
    return before.rstrip(".?!:")[-1].islower() and after[:2].istitle() and after[:2].isalpha()


def _stands_for_a_word(tag: Tag, before: str, after: str) -> bool:
    """A lone tag with room on both sides, unless it stands between two sentences."""
    if tag.kind is not TagKind.ALONE or _LINE_BREAK.match(tag.code or tag.name):
        return False
    between_sentences = _END_OF_A_SENTENCE.search(before) and after.lstrip()[:1] == after.lstrip()[:1].upper()
    return bool(_BEFORE_A_WORD.search(before) and _AFTER_A_WORD.match(after) and not between_sentences)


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
