"""Translations that need no model: a stored one with the tags of the segment that it matched, or a copy."""

import unicodedata
from collections import Counter

from lang.codes import Pair
from lang.numbers import find_numbers, localising
from lang.rewriting import Rewritten
from lang.verbatim import without_verbatim
from tmx.placement import untagged
from tmx.segment import Segment, Tag, TagKind


def with_tags_of(source: Segment, stored_source: Segment, stored_target: Segment) -> Segment | None:
    """The stored target with `source`'s tags where the translator put their counterparts.

    None if the two sources are tagged differently, or the stored target has other tags than its source.
    """
    if not source.tags:
        return Segment.of([untagged(stored_target)])
    if _layout(source) != _layout(stored_source):
        return None
    if Counter(map(str, stored_source.tags)) != Counter(map(str, stored_target.tags)):
        return None
    counterparts: dict[str, list[Tag]] = {}
    for stored, new in zip(stored_source.tags, source.tags, strict=True):
        counterparts.setdefault(str(stored), []).append(new)
    return Segment.of(
        part if isinstance(part, str) else counterparts[str(part)].pop(0) for part in stored_target.parts
    )


def with_edges_of(source: Segment, target: Segment) -> Segment:
    """The target with the white space that the source has at either end, since matching ignores that."""
    parts, written = list(target.parts), str(source)
    if parts and isinstance(parts[0], str):
        parts[0] = parts[0].lstrip()
    if parts and isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip()
    return Segment.of(
        [written[: len(written) - len(written.lstrip())], *parts, written[len(written.rstrip()) :]]
    )


def localised_copy(source: Segment, pair: Pair, from_program: bool = False) -> Segment:
    """A segment that has nothing to translate, with its numbers as the target's locale writes them."""

    def localised(text: str) -> str:
        shown = without_verbatim(text, pair.source, from_program)
        return Rewritten.of(text).edited(localising(find_numbers(shown, pair), shown, pair.target)).text

    return Segment.of(localised(part) if isinstance(part, str) else part for part in source.parts)


def _layout(segment: Segment) -> list[tuple[TagKind, int, int]]:
    """For each tag: its kind, which pair it belongs to, and how many letters stand before it."""
    layout, letters = [], 0
    pairs: dict[str, int] = {}
    for part in segment.parts:
        if isinstance(part, str):
            letters += len("".join(unicodedata.normalize("NFC", part).split()))
        else:
            layout.append((part.kind, pairs.setdefault(part.name, len(pairs)), letters))
    return layout
