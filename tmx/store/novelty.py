"""Whether a segment of a file tells the memory anything new."""

import json
from collections import defaultdict
from collections.abc import Hashable
from enum import Enum, auto

from tmx.segment import Segment
from tmx.store.entry import Entry, standing

Slot = tuple[str, ...]
"""Where a translation holds: anywhere, at a place, or at a place in one document."""


class Provenance(Enum):
    MEMORY_FILE = auto()
    """TMX or a table, which is taken at its word."""
    DOCUMENT = auto()
    """Handed back by an editor. Saving it again may change its dates, authors and tags."""
    NAMELESS_DOCUMENT = auto()
    """The same, but known only by its file name, which may change too."""

    def slot(self, entry: Entry) -> Slot:
        if not entry.place:
            return ()
        return (entry.place,) if self is Provenance.NAMELESS_DOCUMENT else (entry.place, entry.document)


class Translations:
    """The entries of one source, added in the order in which they were stored."""

    def __init__(self) -> None:
        self.count = 0
        self._current: dict[Slot, Entry] = {}
        # For each thing that can be said of an entry, the numbers of those of which it is true.
        self._having: defaultdict[Hashable, set[int]] = defaultdict(set)

    def add(self, entry: Entry) -> None:
        self.count += 1
        traits: list[Hashable] = [("reviewed", entry.reviewed), ("start", _start_text(entry)), *_facts(entry)]
        for slot in {(), *(provenance.slot(entry) for provenance in Provenance)}:
            if outranks(entry, self._current.get(slot)):
                self._current[slot] = entry
            traits += [(slot, _layout(entry.target), date) for date in (None, entry.edited_at)]
        for trait in traits:
            self._having[trait].add(self.count)

    def has(self, entry: Entry, provenance: Provenance, with_start: bool = False) -> bool:
        """Whether one entry says all that this one does."""
        verbatim = provenance is Provenance.MEMORY_FILE
        traits: list[Hashable] = [
            (provenance.slot(entry), _layout(entry.target), entry.edited_at if verbatim else None)
        ]
        if entry.reviewed:
            traits.append(("reviewed", True))
        if (start := _start_text(entry)) is not None and (with_start or (verbatim and start)):
            traits.append(("start", start))
        if verbatim:
            traits += _facts(entry)
        fewest, *others = sorted((self._having.get(trait, set()) for trait in traits), key=len)
        return any(all(number in numbers for numbers in others) for number in fewest)

    def is_reverted_by(self, known: Entry, provenance: Provenance) -> bool:
        """Whether a known translation has been replaced, and would be current if it were stored again."""
        current = self._current[provenance.slot(known)]
        return _layout(current.target) != _layout(known.target) and outranks(known, current)


def outranks(later: Entry, earlier: Entry | None) -> bool:
    return earlier is None or standing(later.reviewed, later.edited_at) >= standing(
        earlier.reviewed, earlier.edited_at
    )


def _layout(segment: Segment) -> tuple[str | None, ...]:
    """The text, and where its tags stand, whatever they are called."""
    return tuple(part if isinstance(part, str) else None for part in segment.parts)


def _start_text(entry: Entry) -> str | None:
    return entry.start.target.text if entry.start else None


def _facts(entry: Entry) -> list[tuple[str, Hashable]]:
    # Attributes such as tuid and usagecount are left out: they change with every export of the same memory.
    annotations = [kept["children"] for kept in (entry.properties or {}).values() if "children" in kept]
    facts = {
        "source": entry.source.text,
        "codes": tuple(tag.code for tag in entry.source.tags + entry.target.tags if tag.code),
        "regions": tuple(tag.lower() for tag in (entry.source_tag, entry.target_tag) if "-" in tag),
        "author": entry.author,
        "document": entry.document,
        "annotations": json.dumps(annotations, sort_keys=True) if annotations else None,
    }
    return [(name, fact) for name, fact in facts.items() if fact]
