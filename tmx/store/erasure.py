"""The steps that every kind of forgetting is made of."""

from contextlib import suppress

from sqlalchemy import BigInteger, ColumnElement, Connection, delete, exists, insert, literal, select, update

from lang.codes import Pair
from tmx.store.dashboard.tally import catch_up
from tmx.store.database import Store, Taken
from tmx.store.imports import BULK_CHANGE, sweep
from tmx.store.memories import of_pair, raise_revision, readers_of
from tmx.store.retraining.jobs import stop_running_job
from tmx.store.retraining.versions import retire
from tmx.store.tables import batches, entries, memories, suggestions, tombstones
from tmx.store.web_editor.erasure import withdraw_suggestions


def with_corrections(
    connection: Connection, memory_id: int | None, doomed: ColumnElement[bool]
) -> ColumnElement[bool]:
    """A correction holds its source too, so it goes with the last entry that it could have corrected."""
    ids, keys = (select(column).where(doomed).correlate(None) for column in entries.c["id", "source_key"])
    own, other = entries.alias(), entries.alias()
    survivor = exists().where(
        other.c.memory_id == memory_id,
        other.c.source_key == own.c.source_key,
        ~other.c.correction,
        other.c.id.not_in(ids),
    )
    orphans = select(own.c.id).where(
        own.c.memory_id == memory_id, own.c.correction, own.c.source_key.in_(keys), ~survivor
    )
    # Listed now, since what they are found by is about to be deleted.
    found = connection.scalars(orphans).all()
    return doomed | entries.c.id.in_(found) if found else doomed


def bury(connection: Connection, memory_id: int, which: ColumnElement[bool]) -> int:
    """Leaves a tombstone for each such entry, and erases what was made from it. The caller deletes it."""
    _drop_borrowed_suggestions(connection, memory_id, which)
    unlearn(connection, memory_id, which)
    revision = literal(raise_revision(connection, memory_id), BigInteger)
    remains = select(entries.c.id, entries.c.memory_id, revision, entries.c.edit_id).where(which)
    buried = insert(tombstones).from_select(["entry_id", "memory_id", "revision", "edit_id"], remains)
    return connection.execute(buried.execution_options(preserve_rowcount=True)).rowcount


def unlearn(connection: Connection, memory_id: int, which: ColumnElement[bool]) -> None:
    retire(connection, memory_id, which)
    stop_running_job(connection, memory_id, "It was stopped, since text of its memory was forgotten.")


def hide_batches(connection: Connection, memory_id: int, *which: ColumnElement[bool]) -> int:
    """Nobody sees their entries any longer, and the next `sweep` deletes them."""
    hidden = update(batches).where(batches.c.memory_id == memory_id, *which).values(revision=None)
    return connection.execute(hidden).rowcount


def drop_suggestions(connection: Connection, memory_id: int, *which: ColumnElement[bool]) -> int:
    return connection.execute(
        delete(suggestions).where(suggestions.c.memory_id == memory_id, *which)
    ).rowcount


def scrub(store: Store) -> None:
    # The dashboard's sums hold the names of files and translators.
    catch_up(store)
    store.scrub()


def finish_erasing(store: Store) -> None:
    """What a kill or a full disk has left of a forgetting or an import, unless one is under way."""
    with suppress(Taken), store.exclusive(BULK_CHANGE, wait=False):
        sweep(store)
        if store.owes_scrub():
            scrub(store)


def _drop_borrowed_suggestions(connection: Connection, memory_id: int, doomed: ColumnElement[bool]) -> None:
    """Documents, and memories that read this one or once did, hold copies of its translations."""
    readers = readers_of(memory_id)
    pair = memories.c.source_lang, memories.c.target_lang
    source_lang, target_lang = connection.execute(select(*pair).where(memories.c.id == memory_id)).one()
    others = select(memories.c.id).where(of_pair(Pair(source_lang, target_lang)), memories.c.id != memory_id)
    # The model takes words from the translations of similar sources too.
    withdraw_suggestions(
        connection, select(memories.c.id).where((memories.c.id == memory_id) | memories.c.id.in_(readers))
    )
    withdraw_suggestions(
        connection,
        select(memories.c.id).where(of_pair(Pair(source_lang, target_lang))),
        select(entries.c.source_key).where(entries.c.memory_id == memory_id, doomed),
    )
    same_source = exists().where(entries.c.source_key == suggestions.c.source_key)
    from_own_entry = same_source.where(
        entries.c.memory_id == suggestions.c.memory_id, entries.c.target == suggestions.c.start
    )
    connection.execute(
        delete(suggestions).where(
            suggestions.c.memory_id.in_(others),
            suggestions.c.memory_id.in_(readers) | (suggestions.c.start_origin == "memory"),
            same_source.where(entries.c.memory_id == memory_id, doomed),
            ~from_own_entry,
        )
    )
