"""The current translation of a source, derived from the log."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.entry import UNDATED, Entry, source_key
from tmx.store.memories import Memory, readable_from
from tmx.store.rows import entry_of
from tmx.store.tables import entries, teaching_entries

CURRENT_LAST = (entries.c.reviewed, entries.c.edited_at.nulls_first(), entries.c.id)
"""`tmx.store.entry.standing`, as an order of rows."""

_TRANSLATIONS = (
    select(*entries.c["id", "source_key", "document", "place", "edited_at", "correction"])
    .select_from(teaching_entries)
    .where(entries.c.memory_id == bindparam("memory"))
    .where(entries.c.source_key.in_(bindparam("keys", expanding=True)))
    .order_by(*CURRENT_LAST)
)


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


def current_by_key(connection: Connection, memory_id: int, keys: Iterable[int]) -> dict[int, int]:
    """The id of each source's current translation, where no place is asked for."""
    return {row.source_key: row.id for row in _translations(connection, memory_id, keys)}


def _matches_in(store: Store, memory_id: int, lookups: Sequence[Lookup]) -> list[Entry | None]:
    """The same place in the same document wins, then a reviewed entry, then the latest by its own date."""
    keys = [source_key(lookup.source) for lookup in lookups]
    with store.reading() as connection:
        rows = list(_translations(connection, memory_id, keys))
        corrected = {row.source_key: _when(row) for row in rows if row.correction}
        anywhere = {row.source_key: row.id for row in rows}
        in_place = {
            (row.source_key, row.document, row.place): row.id
            for row in rows
            if row.place and (row.source_key not in corrected or _when(row) > corrected[row.source_key])
        }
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


def _translations(connection: Connection, memory_id: int, keys: Iterable[int]) -> Iterator[Row[Any]]:
    """Each source's current one comes after its others."""
    for chunk in chunks(set(keys)):
        yield from connection.execute(_TRANSLATIONS, {"memory": memory_id, "keys": chunk})


def _when(row: Row[Any]) -> tuple[datetime, int]:
    return row.edited_at or UNDATED, row.id
