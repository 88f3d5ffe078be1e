"""Correcting a translation in the memory itself, by a new entry that outranks all the others."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection, func, insert, select

from tmx.errors import Conflict, NotFound
from tmx.segment import Segment
from tmx.store.browsing import Stored, stored_entries
from tmx.store.database import Store
from tmx.store.entry import UNDATED, Entry, source_key
from tmx.store.log import add_batch
from tmx.store.matches import CURRENT_LAST
from tmx.store.memories import Memory, id_for_writing, id_of, raise_revision
from tmx.store.rows import entry_columns
from tmx.store.tables import entries, teaching_entries


def find_entry(store: Store, memory: Memory, entry_id: int) -> Stored:
    with store.reading() as connection:
        found = stored_entries(
            connection, memory, entries.c.id == entry_id, entries.c.memory_id == id_of(memory)
        )
    if not found:
        raise NotFound(f"the memory {memory} has no such entry; it may have been forgotten")
    return found[0]


def different_targets(store: Store, memory: Memory, source: Segment) -> list[str]:
    """Of all the source's translations, the latest stored first."""
    query = (
        select(entries.c.target)
        .where(entries.c.memory_id == id_of(memory), entries.c.source_key == source_key(source))
        .group_by(entries.c.target)
        .order_by(func.max(entries.c.id).desc())
    )
    with store.reading() as connection:
        return list(connection.scalars(query))


def add_correction(store: Store, corrected: Stored, target: Segment, author: str) -> Stored:
    """Raises Conflict unless `corrected` is still the current translation."""
    old = corrected.entry
    entry = Entry(old.source, target, old.source_tag, old.target_tag, author=author, reviewed=True)
    with store.writing() as connection:
        memory_id = id_for_writing(connection, corrected.memory)
        # A file may have brought a date that lies in the future.
        date = max(datetime.now(UTC), _latest_date(connection, memory_id, corrected))
        entry = replace(entry, edited_at=date, correction=True)
        batch_id = add_batch(connection, memory_id, revision=raise_revision(connection, memory_id))
        added = insert(entries).values(memory_id=memory_id, batch_id=batch_id, **entry_columns(entry))
        entry_id = connection.execute(added.returning(entries.c.id)).scalar_one()
    return Stored(entry_id, corrected.memory, entry, None)


def _latest_date(connection: Connection, memory_id: int, corrected: Stored) -> datetime:
    rows = connection.execute(
        select(entries.c.id, entries.c.edited_at)
        .select_from(teaching_entries)
        .where(entries.c.memory_id == memory_id, entries.c.source_key == source_key(corrected.entry.source))
        .order_by(*CURRENT_LAST)
    ).all()
    if not rows or rows[-1].id != corrected.id:
        raise Conflict("this translation has been changed or forgotten meanwhile; reload the page to see it")
    return max(row.edited_at or UNDATED for row in rows)
