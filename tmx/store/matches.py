"""The current translation of a source, derived from the log."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.entry import Entry, source_key
from tmx.store.memories import Memory, readable_from
from tmx.store.rows import entry_of
from tmx.store.tables import entries, teaching_entries

CURRENT_LAST = (entries.c.reviewed, entries.c.edited_at.nulls_first(), entries.c.id)
"""`tmx.store.entry.standing`, as an order of rows."""


@dataclass(frozen=True, slots=True)
class Lookup:
    source: Segment
    document: str = ""
    place: str = ""


def exact_matches(store: Store, memory: Memory, lookups: Sequence[Lookup]) -> list[Entry | None]:
    """A reference answers only for a source that neither the memory nor an earlier reference has."""
    found: dict[Lookup, Entry | None] = {}
    for readable in readable_from(store, memory):
        if unanswered := [lookup for lookup in lookups if found.get(lookup) is None]:
            found.update(zip(unanswered, _matches_in(store, readable.id, unanswered), strict=True))
    return [found.get(lookup) for lookup in lookups]


def _matches_in(store: Store, memory_id: int, lookups: Sequence[Lookup]) -> list[Entry | None]:
    """The same place in the same document wins, then a reviewed entry, then the latest by its own date."""
    keys = [source_key(lookup.source) for lookup in lookups]
    candidates = (
        select(entries.c.id, entries.c.source_key, entries.c.document, entries.c.place)
        .select_from(teaching_entries)
        .where(entries.c.memory_id == memory_id)
        .order_by(*CURRENT_LAST)
    )
    anywhere: dict[int, int] = {}
    in_place: dict[tuple[int, str, str], int] = {}
    with store.reading() as connection:
        for chunk in chunks(set(keys)):
            for entry_id, key, document, place in connection.execute(
                candidates.where(entries.c.source_key.in_(chunk))
            ):
                anywhere[key] = entry_id
                if place:
                    in_place[key, document, place] = entry_id
        winners = [
            in_place.get((key, lookup.document, lookup.place)) or anywhere.get(key)
            for key, lookup in zip(keys, lookups, strict=True)
        ]
        found = {
            row["id"]: entry_of(row)
            for chunk in chunks(set(filter(None, winners)))
            for row in connection.execute(select(entries).where(entries.c.id.in_(chunk))).mappings()
        }
    return [found.get(winner) for winner in winners]
