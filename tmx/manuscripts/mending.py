"""Making a translation's tags fit its source's, so that no footnote, citation or equation is ever lost."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tmx.segment import Segment, Tag, TagKind


def mended(source: Segment, target: Segment) -> Segment:
    """The target with each of the source's tags once, well nested. It is equal to a sound target."""
    if not source.tags and not target.tags:
        return target
    parts = list(_sound(source, target))
    present = {part.name for part in parts if isinstance(part, Tag)}
    at_end: list[str | Tag] = []
    for index, (tag, following) in enumerate(pairwise([*source.parts, ""])):
        if isinstance(tag, str) or tag.name in present or tag.kind is TagKind.CLOSE:
            continue
        if tag.kind is TagKind.ALONE:
            spaced = index > 0 and str(source.parts[index - 1])[-1].isspace()
            at_end += [" " * (spaced or index == 0), tag]
        elif not (isinstance(following, str) and _wrap(parts, tag, following.strip())):
            at_end += [tag, Tag(TagKind.CLOSE, tag.name)]
    last = parts.pop() if parts and isinstance(parts[-1], str) else ""
    end = len(str(last).rstrip().rstrip(".!?…:;"))
    return Segment.of([*parts, str(last)[:end], *at_end, str(last)[end:]])


def _sound(source: Segment, target: Segment) -> Iterator[str | Tag]:
    """Without unknown and repeated tags, and without pairs that lack an end or cross another."""
    unused = {(tag.name, tag.kind) for tag in source.tags}
    kept: set[int] = set()
    opened: dict[str, int] = {}
    for index, part in enumerate(target.parts):
        if isinstance(part, str) or (part.name, part.kind) not in unused:
            continue
        unused.remove((part.name, part.kind))
        if part.kind is TagKind.ALONE:
            kept.add(index)
        elif part.kind is TagKind.OPEN:
            opened[part.name] = index
        elif part.name in opened:
            while (last := opened.popitem())[0] != part.name:
                pass
            kept |= {last[1], index}
    return (part for index, part in enumerate(target.parts) if isinstance(part, str) or index in kept)


def _wrap(parts: list[str | Tag], opening: Tag, words: str) -> bool:
    """Put a lost pair around the words that it held, if the translation has them too."""
    same = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
    for index, part in enumerate(parts):
        if words and isinstance(part, str) and (found := same.search(part)):
            closing = Tag(TagKind.CLOSE, opening.name)
            parts[index : index + 1] = [part[: found.start()], opening, words, closing, part[found.end() :]]
            return True
    return False
