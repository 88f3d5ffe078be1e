"""Appending post-edits to the log, and reading it."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, exists, insert, select, update

from tmx.errors import Conflict
from tmx.store.database import CHUNK_ROWS, Store, chunks
from tmx.store.entry import Effort, Entry, source_key
from tmx.store.matches import CURRENT_LAST
from tmx.store.memories import Memory, id_for_writing, id_of, raise_revision
from tmx.store.rows import effort_columns, effort_of, entry_columns, entry_of
from tmx.store.tables import batches, entries, teaching_entries, tombstones, unscored, visible_entries


@dataclass(frozen=True, slots=True)
class SentEdit:
    id: str
    digest: str
    """Of all that the client sent, to tell a resend from another edit under the same id."""
    entry: Entry
    continues: int | None = None
    """The id of an entry whose effort this one includes."""


def append_edits(store: Store, memory: Memory, edits: Sequence[SentEdit]) -> list[Effort | None]:
    """Store, in one transaction, those that are neither known nor forgotten. Gives each one's effort."""
    with store.writing() as connection:
        return add_edits(connection, memory, edits)


def add_edits(connection: Connection, memory: Memory, edits: Sequence[SentEdit]) -> list[Effort | None]:
    digests: dict[str, str] = {}
    efforts: dict[str, Effort | None] = {}
    rows = []
    for ids in chunks(edit.id for edit in edits):
        for row in connection.execute(select(entries).where(entries.c.edit_id.in_(ids))).mappings():
            digests[row["edit_id"]], efforts[row["edit_id"]] = row["edit_digest"], effort_of(row)
        forgotten = connection.scalars(select(tombstones.c.edit_id).where(tombstones.c.edit_id.in_(ids)))
        efforts.update(dict.fromkeys(forgotten))
    for edit in edits:
        if edit.id not in efforts:
            digests[edit.id], efforts[edit.id] = edit.digest, edit.entry.effort
            rows.append({"edit_id": edit.id, "edit_digest": edit.digest, **entry_columns(edit.entry)})
            if edit.continues:
                connection.execute(
                    update(entries).where(entries.c.id == edit.continues).values(continued=True)
                )
        elif digests.get(edit.id, edit.digest) != edit.digest:
            raise Conflict(f"the id {edit.id} belongs to another edit; give each confirmation a new id")
    if rows:
        memory_id = id_for_writing(connection, memory)
        batch_id = add_batch(connection, memory_id, revision=raise_revision(connection, memory_id))
        connection.execute(insert(entries).values(memory_id=memory_id, batch_id=batch_id), rows)
    return [efforts[edit.id] for edit in edits]


def last_edit_at(store: Store, memory: Memory, like: Entry) -> tuple[int, Entry] | None:
    """The latest post-edit that the same author has sent for that source, document and place, with its id."""
    with store.reading() as connection:
        named = {"author": like.author, "document": like.document, "place": like.place}
        query = select(entries).where(
            entries.c.memory_id == id_of(memory),
            entries.c.source_key == source_key(like.source),
            entries.c.edit_id.is_not(None),
            *(entries.c[name] == value for name, value in named.items()),
        )
        # Adding zero keeps the search to this source's entries.
        row = connection.execute(query.order_by((entries.c.id + 0).desc()).limit(1)).mappings().first()
    return None if row is None else (row["id"], entry_of(row))


def is_stored(store: Store, edit_id: str) -> bool:
    with store.reading() as connection:
        return bool(connection.scalar(select(exists().where(entries.c.edit_id == edit_id))))


def add_batch(connection: Connection, memory_id: int, **columns: object) -> int:
    added = insert(batches).values(memory_id=memory_id, stored_at=datetime.now(UTC), **columns)
    return connection.execute(added.returning(batches.c.id)).scalar_one()


def all_entries(store: Store, memory: Memory) -> Iterator[Entry]:
    """Those that teach, with each source's current translation after its others.

    Read a few at a time, so that a slow download holds no connection and delays no forgetting.
    """
    query = select(entries.c.id).select_from(teaching_entries).where(batches.c.memory_id == id_of(memory))
    with store.reading() as connection:
        ids = array(
            "q", connection.scalars(query.order_by(*CURRENT_LAST).execution_options(yield_per=10_000))
        )
    for some in chunks(ids):
        with store.reading() as connection:
            rows = connection.execute(select(entries).where(entries.c.id.in_(some)).order_by(*CURRENT_LAST))
            read = list(map(entry_of, rows.mappings()))
        yield from read


def unscored_entries(store: Store, memory: Memory) -> dict[int, Entry]:
    """Some of the entries that have a starting text but no TER yet, by id."""
    # Adding zero makes SQLite use the small index of unscored rows.
    query = (
        select(entries).select_from(visible_entries).where(unscored, entries.c.memory_id + 0 == id_of(memory))
    )
    with store.reading() as connection:
        return {row["id"]: entry_of(row) for row in connection.execute(query.limit(CHUNK_ROWS)).mappings()}


def set_effort(store: Store, entry_id: int, effort: Effort) -> None:
    with store.writing() as connection:
        connection.execute(update(entries).where(entries.c.id == entry_id).values(effort_columns(effort)))
