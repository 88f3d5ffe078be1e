"""Removing an uploaded document, with or without what was learned from it."""

from sqlalchemy import ColumnElement, delete, exists, func, select

from tmx.store.database import Store
from tmx.store.erasure import bury, drop_suggestions, hide_batches, scrub, with_corrections
from tmx.store.imports import bulk_change, sweep
from tmx.store.memories import id_for_writing, id_of
from tmx.store.retraining.versions import Version, trained_on_any
from tmx.store.tables import batches, entries, suggestions
from tmx.store.web_editor.documents import StoredDocument, delete_document
from tmx.store.web_editor.tables import document_segments


def forget_document(store: Store, document: StoredDocument) -> int:
    """With its post-edits, and what `learn` has taken from the same file since it was uploaded."""
    erased = 0
    with bulk_change(store):
        with store.erasing() as connection:
            memory_id = id_for_writing(connection, document.memory)
            doomed = with_corrections(connection, memory_id, _learned_from(document))
            sources = select(entries.c.source_key).where(doomed)
            own = suggestions.c.uuid.startswith(document.id_prefix)
            drop_suggestions(connection, memory_id, own | suggestions.c.source_key.in_(sources))
            # Without any, a retraining that is under way can go on.
            if connection.scalar(select(exists().where(doomed))):
                erased = bury(connection, memory_id, doomed)
                connection.execute(delete(entries).where(doomed))
            hide_batches(connection, memory_id, _hands_back(document))
            delete_document(connection, document.id)
        sweep(store)
    scrub(store)
    return erased


def close_document(store: Store, document: StoredDocument) -> None:
    """What the memory has learned from it stays."""
    with store.erasing() as connection:
        connection.execute(delete(suggestions).where(suggestions.c.uuid.startswith(document.id_prefix)))
        delete_document(connection, document.id)
    scrub(store)


def lost_with_document(store: Store, document: StoredDocument) -> tuple[int, list[Version]]:
    """How many entries would go with it, and which tuned models."""
    with store.reading() as connection:
        memory_id = connection.scalar(select(id_of(document.memory)))
        doomed = with_corrections(connection, memory_id, _learned_from(document))
        count = connection.execute(select(func.count()).where(doomed)).scalar_one()
        return count, trained_on_any(connection, memory_id, doomed)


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
