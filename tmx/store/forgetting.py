"""Forgetting some sources, an import or a whole memory, with the tuned models that have learned them."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, true

from tmx.errors import NotFound
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.entry import source_key
from tmx.store.erasure import bury, drop_suggestions, hide_batches, scrub, unlearn, with_corrections
from tmx.store.imports import bulk_change, sweep
from tmx.store.memories import Memory, id_for_writing, id_of
from tmx.store.retraining.versions import Version, trained_on_any
from tmx.store.tables import batches, entries, memories, returned_segments, suggestions, tombstones
from tmx.store.web_editor.erasure import erase_translations


def forget_sources(store: Store, memory: Memory, sources: Sequence[Segment]) -> int:
    """Every translation of these sources."""
    erased = 0
    with bulk_change(store), store.erasing() as connection:
        memory_id = id_for_writing(connection, memory)
        for key, source in {source_key(source): source for source in sources}.items():
            doomed = (entries.c.memory_id == memory_id) & (entries.c.source_key == key)
            buried = bury(connection, memory_id, doomed)
            connection.execute(delete(entries).where(doomed))
            elsewhere = (
                _drop_from_bills(connection, memory_id, key)
                + drop_suggestions(connection, memory_id, suggestions.c.source_key == key)
                + erase_translations(connection, memory_id, key)
            )
            if not (buried or elsewhere):
                raise NotFound(f"the memory {memory} has no source {str(source)!r}")
            erased += buried
    scrub(store)
    return erased


def forget_import(store: Store, memory: Memory, import_id: int) -> int:
    with bulk_change(store):
        with store.erasing() as connection:
            memory_id = id_for_writing(connection, memory)
            doomed = with_corrections(connection, memory_id, entries.c.batch_id == import_id)
            if not hide_batches(
                connection, memory_id, (batches.c.id == import_id) & batches.c.file_name.is_not(None)
            ):
                raise NotFound(f"the memory {memory} has no import {import_id}")
            erased = bury(connection, memory_id, doomed)
            sources = select(entries.c.source_key).where(doomed)
            drop_suggestions(connection, memory_id, suggestions.c.source_key.in_(sources))
            connection.execute(delete(entries).where(doomed, entries.c.correction))
        sweep(store)
    scrub(store)
    return erased


def forget_memory(store: Store, memory: Memory) -> int:
    """The memory itself goes too. Tombstones stay only for post-edits, which may be sent again."""
    erased = 0
    with bulk_change(store):
        # A second round removes the emptied memory, unless a post-edit has arrived during the sweep.
        while True:
            with store.erasing() as connection:
                memory_id = id_for_writing(connection, memory)
                drop_suggestions(connection, memory_id)
                if not hide_batches(connection, memory_id):
                    unsent = (tombstones.c.memory_id == memory_id) & tombstones.c.edit_id.is_(None)
                    connection.execute(delete(tombstones).where(unsent))
                    connection.execute(delete(memories).where(memories.c.id == memory_id))
                    break
                erased += bury(connection, memory_id, entries.c.memory_id == memory_id)
            sweep(store)
    scrub(store)
    return erased


def versions_lost_with(
    store: Store, memory: Memory, sources: Sequence[Segment] = (), import_id: int | None = None
) -> list[Version]:
    """The tuned models that would go with those sources, that import or, with neither, the memory."""
    of_sources = entries.c.source_key.in_(set(map(source_key, sources))) if sources else true()
    with store.reading() as connection:
        memory_id = connection.scalar(select(id_of(memory)))
        if import_id is None:
            return trained_on_any(connection, memory_id, of_sources)
        of_import = with_corrections(connection, memory_id, entries.c.batch_id == import_id)
        return trained_on_any(connection, memory_id, of_import)


def forget_models(store: Store, memory: Memory) -> None:
    with store.writing() as connection:
        unlearn(connection, id_for_writing(connection, memory), true())


def _drop_from_bills(connection: Connection, memory_id: int, key: int) -> int:
    own = returned_segments.c.batch_id.in_(select(batches.c.id).where(batches.c.memory_id == memory_id))
    return connection.execute(
        delete(returned_segments).where(returned_segments.c.source_key == key, own)
    ).rowcount
