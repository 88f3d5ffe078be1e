"""Whether a segment of a file tells the memory anything new."""

from collections import defaultdict
from datetime import datetime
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
        self._current: dict[Slot, Entry] = {}
        self._by_text: defaultdict[tuple[Slot, str, datetime | None], list[Entry]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        text = entry.target.text
        for slot in {(), *(provenance.slot(entry) for provenance in Provenance)}:
            if outranks(entry, self._current.get(slot)):
                self._current[slot] = entry
            for date in {None, entry.edited_at}:
                self._by_text[slot, text, date].append(entry)

    def has(self, entry: Entry, provenance: Provenance, with_start: bool = False) -> bool:
        verbatim = provenance is Provenance.MEMORY_FILE
        key = provenance.slot(entry), entry.target.text, entry.edited_at if verbatim else None
        return any(
            stored.reviewed >= entry.reviewed
            and _layout(stored.target) == _layout(entry.target)
            and (not with_start or _start_text(entry) in (None, _start_text(stored)))
            and (not verbatim or _says_all(stored, entry))
            for stored in self._by_text.get(key, ())
        )

    def is_reverted_by(self, known: Entry, provenance: Provenance) -> bool:
        """Whether a known translation has been replaced, and would be current if it were stored again."""
        current = self._current[provenance.slot(known)]
        return _layout(current.target) != _layout(known.target) and outranks(known, current)


def outranks(later: Entry, earlier: Entry | None) -> bool:
    return earlier is None or standing(later.reviewed, later.edited_at) >= standing(
        earlier.reviewed, earlier.edited_at
    )


def _layout(segment: Segment) -> list[str | None]:
    """The text, and where its tags stand, whatever they are called."""
    return [part if isinstance(part, str) else None for part in segment.parts]


def _start_text(entry: Entry) -> str | None:
    return entry.start.target.text if entry.start else None


def _says_all(stored: Entry, entry: Entry) -> bool:
    return all(not new or new == old for new, old in zip(_facts(entry), _facts(stored), strict=True))


def _facts(entry: Entry) -> tuple[object, ...]:
    # Attributes such as tuid and usagecount are left out: they change with every export of the same memory.
    annotations = [kept["children"] for kept in (entry.properties or {}).values() if "children" in kept]
    return (
        entry.source.text,
        [tag.code for tag in entry.source.tags + entry.target.tags if tag.code],
        [tag.lower() for tag in (entry.source_tag, entry.target_tag) if "-" in tag],
        _start_text(entry),
        entry.author,
        entry.document,
        annotations,
    )
