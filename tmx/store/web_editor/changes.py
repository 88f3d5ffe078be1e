"""Storing a person's change to a segment, together with all that follows from it."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, update

from tmx.documents.document import Suggestion
from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.entry import source_key
from tmx.store.log import SentEdit, add_edits
from tmx.store.web_editor.documents import StoredDocument, raise_document_revision, rewrite
from tmx.store.web_editor.queue import hasten, hasten_ahead
from tmx.store.web_editor.rows import UNTOUCHED, Row, State, rows_where, text_columns
from tmx.store.web_editor.tables import document_segments as segments

Retag = Callable[[Segment], Segment | None]
"""Gives the confirmed text with the tags of another source, if that needs no model."""


def store_draft(store: Store, document: StoredDocument, row: Row, base: str) -> bool:
    """False, with nothing stored, if the segment's version is no longer `base`."""
    with store.writing() as connection:
        return _store(connection, document, row, base) is not None


def store_confirmation(
    store: Store, document: StoredDocument, row: Row, base: str, edit: SentEdit, retag: Retag | None
) -> bool:
    """The segment, its post-edit and with `retag` its repetitions, or none of them."""
    with store.writing() as connection:
        revision = _store(connection, document, row, base)
        if revision is not None:
            add_edits(connection, document.memory, [edit])
            if retag:
                _repeat(connection, document.id, row, revision, retag)
            hasten_ahead(connection, document.id, row.position)
        return revision is not None


def _store(connection: Connection, document: StoredDocument, row: Row, base: str) -> int | None:
    revision = raise_document_revision(connection, document.id, cursor=row.position)
    return revision if rewrite(connection, document.id, row, revision, segments.c.version == base) else None


def _repeat(connection: Connection, document_id: int, confirmed: Row, revision: int, retag: Retag) -> None:
    # The concatenation keeps SQLite on the index of sources.
    open_to_it: ColumnElement[bool] = (segments.c.state + "").in_(UNTOUCHED)
    if confirmed.start:
        # Many tools leave the marks of MT on what a person has changed, so those alone are not enough.
        open_to_it |= (
            (segments.c.state + "" == State.DRAFT)
            & segments.c.start_origin.in_(["mt", "memory"])
            & (segments.c.target == confirmed.start.target.text)
        )
    by_source: dict[Segment, list[Row]] = {}
    same_source = segments.c.source_key == source_key(confirmed.source)
    for row in rows_where(connection, document_id, same_source, open_to_it, order=[segments.c.source_key]):
        by_source.setdefault(row.source, []).append(row)
    for source, rows in by_source.items():
        target = retag(source)
        for positions in chunks(row.position for row in rows):
            these = segments.c.position.in_(positions)
            if target is None:
                hasten(connection, document_id, these)
                continue
            repeated = Row(0, "", "", source, State.REPEATED, target, Suggestion(target, "memory"), stamp="")
            columns = text_columns(replace(repeated, warnings=confirmed.warnings))
            del columns["version"]
            changed = update(segments).where(segments.c.document_id == document_id, these)
            connection.execute(changed, {"revision": revision, **columns})
