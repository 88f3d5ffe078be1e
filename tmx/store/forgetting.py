"""Erasing entries, the suggestions for their sources, and the tuned models that have learned them."""

from collections.abc import Sequence

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    true,
    update,
)

from lang.codes import Pair
from tmx.errors import NotFound
from tmx.segment import Segment
from tmx.store.dashboard.tally import catch_up
from tmx.store.database import Store
from tmx.store.entry import source_key
from tmx.store.imports import bulk_change, sweep
from tmx.store.memories import Memory, id_for_writing, id_of, of_pair, raise_revision
from tmx.store.retraining.jobs import stop_running_job
from tmx.store.retraining.versions import Version, retire, trained_on_any
from tmx.store.tables import (
    batches,
    entries,
    memories,
    memory_references,
    returned_segments,
    suggestions,
    tombstones,
)
from tmx.store.web_editor.documents import StoredDocument, delete_document
from tmx.store.web_editor.erasure import erase_translations, withdraw_suggestions
from tmx.store.web_editor.tables import document_segments


def forget_sources(store: Store, memory: Memory, sources: Sequence[Segment]) -> int:
    """Every translation of these sources."""
    erased = 0
    with bulk_change(store), store.writing() as connection:
        memory_id = id_for_writing(connection, memory)
        for key, source in {source_key(source): source for source in sources}.items():
            doomed = (entries.c.memory_id == memory_id) & (entries.c.source_key == key)
            buried = _bury(connection, memory_id, doomed)
            connection.execute(delete(entries).where(doomed))
            elsewhere = (
                _drop_from_bills(connection, memory_id, key)
                + _drop_suggestions(connection, memory_id, suggestions.c.source_key == key)
                + erase_translations(connection, memory_id, key)
            )
            if not (buried or elsewhere):
                raise NotFound(f"the memory {memory} has no source {str(source)!r}")
            erased += buried
    _scrub(store)
    return erased


def forget_import(store: Store, memory: Memory, import_id: int) -> int:
    with bulk_change(store):
        with store.writing() as connection:
            memory_id = id_for_writing(connection, memory)
            doomed = _with_corrections(connection, memory_id, entries.c.batch_id == import_id)
            if not _hide(
                connection, memory_id, (batches.c.id == import_id) & batches.c.file_name.is_not(None)
            ):
                raise NotFound(f"the memory {memory} has no import {import_id}")
            erased = _bury(connection, memory_id, doomed)
            sources = select(entries.c.source_key).where(doomed)
            _drop_suggestions(connection, memory_id, suggestions.c.source_key.in_(sources))
            connection.execute(delete(entries).where(doomed, entries.c.correction))
        sweep(store)
    _scrub(store)
    return erased


def forget_memory(store: Store, memory: Memory) -> int:
    """The memory itself goes too. Tombstones stay only for post-edits, which may be sent again."""
    erased = 0
    with bulk_change(store):
        # A second round removes the emptied memory, unless a post-edit has arrived during the sweep.
        while True:
            with store.writing() as connection:
                memory_id = id_for_writing(connection, memory)
                _drop_suggestions(connection, memory_id)
                if not _hide(connection, memory_id):
                    unsent = (tombstones.c.memory_id == memory_id) & tombstones.c.edit_id.is_(None)
                    connection.execute(delete(tombstones).where(unsent))
                    connection.execute(delete(memories).where(memories.c.id == memory_id))
                    break
                erased += _bury(connection, memory_id, entries.c.memory_id == memory_id)
            sweep(store)
    _scrub(store)
    return erased


def forget_document(store: Store, document: StoredDocument) -> int:
    """With its post-edits, and what `learn` has taken from the same file since it was uploaded."""
    erased = 0
    with bulk_change(store):
        with store.writing() as connection:
            memory_id = id_for_writing(connection, document.memory)
            doomed = _with_corrections(connection, memory_id, _learned_from(document))
            sources = select(entries.c.source_key).where(doomed)
            own = suggestions.c.uuid.startswith(document.id_prefix)
            _drop_suggestions(connection, memory_id, own | suggestions.c.source_key.in_(sources))
            # Without any, a retraining that is under way can go on.
            if connection.scalar(select(exists().where(doomed))):
                erased = _bury(connection, memory_id, doomed)
                connection.execute(delete(entries).where(doomed))
            _hide(connection, memory_id, _hands_back(document))
            delete_document(connection, document.id)
        sweep(store)
    _scrub(store)
    return erased


def close_document(store: Store, document: StoredDocument) -> None:
    """What the memory has learned from it stays."""
    with store.writing() as connection:
        connection.execute(delete(suggestions).where(suggestions.c.uuid.startswith(document.id_prefix)))
        delete_document(connection, document.id)
    _scrub(store)


def lost_with_document(store: Store, document: StoredDocument) -> tuple[int, list[Version]]:
    """How many entries would go with it, and which tuned models."""
    with store.reading() as connection:
        memory_id = connection.scalar(select(id_of(document.memory)))
        doomed = _with_corrections(connection, memory_id, _learned_from(document))
        count = connection.execute(select(func.count()).where(doomed)).scalar_one()
        return count, trained_on_any(connection, memory_id, doomed)


def _with_corrections(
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


def _learned_from(document: StoredDocument) -> ColumnElement[bool]:
    keys = select(document_segments.c.source_key).where(document_segments.c.document_id == document.id)
    own = entries.alias()
    confirmed = select(own.c.id).where(
        own.c.memory_id == id_of(document.memory),
        own.c.source_key.in_(keys),
        own.c.edit_id.startswith(document.id_prefix),
    )
    handed_back = select(batches.c.id).where(_hands_back(document))
    return entries.c.id.in_(confirmed) | entries.c.batch_id.in_(handed_back)


def _hands_back(document: StoredDocument) -> ColumnElement[bool]:
    same_file = (batches.c.file_key == document.file_key) & batches.c.file_key.is_not(None)
    since = batches.c.stored_at >= document.uploaded_at
    return same_file & since & (batches.c.memory_id == id_of(document.memory))


def versions_lost_with(
    store: Store, memory: Memory, sources: Sequence[Segment] = (), import_id: int | None = None
) -> list[Version]:
    """The tuned models that would go with those sources, that import or, with neither, the memory."""
    of_sources = entries.c.source_key.in_(set(map(source_key, sources))) if sources else true()
    with store.reading() as connection:
        memory_id = connection.scalar(select(id_of(memory)))
        if import_id is None:
            return trained_on_any(connection, memory_id, of_sources)
        of_import = _with_corrections(connection, memory_id, entries.c.batch_id == import_id)
        return trained_on_any(connection, memory_id, of_import)


def forget_models(store: Store, memory: Memory) -> None:
    with store.writing() as connection:
        _unlearn(connection, id_for_writing(connection, memory), true())


def _scrub(store: Store) -> None:
    # The dashboard's sums hold the names of files and translators.
    catch_up(store)
    store.scrub()


def _unlearn(connection: Connection, memory_id: int, which: ColumnElement[bool]) -> None:
    retire(connection, memory_id, which)
    stop_running_job(connection, memory_id, "It was stopped, since text of its memory was forgotten.")


def _drop_from_bills(connection: Connection, memory_id: int, key: int) -> int:
    own = returned_segments.c.batch_id.in_(select(batches.c.id).where(batches.c.memory_id == memory_id))
    return connection.execute(
        delete(returned_segments).where(returned_segments.c.source_key == key, own)
    ).rowcount


def _hide(connection: Connection, memory_id: int, *which: ColumnElement[bool]) -> int:
    hidden = update(batches).where(batches.c.memory_id == memory_id, *which).values(revision=None)
    return connection.execute(hidden).rowcount


def _bury(connection: Connection, memory_id: int, which: ColumnElement[bool]) -> int:
    _drop_borrowed_suggestions(connection, memory_id, which)
    _unlearn(connection, memory_id, which)
    revision = literal(raise_revision(connection, memory_id), BigInteger)
    remains = select(entries.c.id, entries.c.memory_id, revision, entries.c.edit_id).where(which)
    buried = insert(tombstones).from_select(["entry_id", "memory_id", "revision", "edit_id"], remains)
    return connection.execute(buried.execution_options(preserve_rowcount=True)).rowcount


def _drop_borrowed_suggestions(connection: Connection, memory_id: int, doomed: ColumnElement[bool]) -> None:
    """Documents, and memories that read this one or once did, hold copies of its translations."""
    readers = select(memory_references.c.memory_id).where(memory_references.c.reference_id == memory_id)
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


def _drop_suggestions(connection: Connection, memory_id: int, *which: ColumnElement[bool]) -> int:
    return connection.execute(
        delete(suggestions).where(suggestions.c.memory_id == memory_id, *which)
    ).rowcount
