"""Which documents wait to be read, which segments wait for a suggestion, and in what order."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, exists, func, update

from tmx.store.database import Store
from tmx.store.web_editor.documents import StoredDocument, documents_where, raise_document_revision, rewrite
from tmx.store.web_editor.rows import FOLLOWS_THE_MODEL, IN_ITS_TURN, Row, rows_where
from tmx.store.web_editor.tables import document_segments as segments
from tmx.store.web_editor.tables import documents, is_due

AHEAD = 100
"""So many segments after the cursor are kept up to date. The others are when they come into view."""


def attend(store: Store, document_id: int, cursor: int, in_view: Collection[int], stamp: str) -> None:
    """Those with this stamp are up to date."""
    unchecked = segments.c.stamp.is_distinct_from(stamp)
    with store.writing() as connection:
        connection.execute(update(documents).where(documents.c.id == document_id).values(cursor=cursor))
        hasten_ahead(connection, document_id, cursor, unchecked)
        hasten(connection, document_id, segments.c.position.in_(in_view), unchecked)


def hasten_ahead(connection: Connection, document_id: int, cursor: int, *which: ColumnElement[bool]) -> None:
    hasten(connection, document_id, segments.c.position.between(cursor, cursor + AHEAD), *which)


def hasten(connection: Connection, document_id: int, *which: ColumnElement[bool]) -> None:
    """What was asked for last goes first."""
    # The concatenation keeps SQLite from walking the whole document by its index of states.
    untouched = (segments.c.state + "").in_(FOLLOWS_THE_MODEL)
    own = update(segments).where(segments.c.document_id == document_id, untouched, *which)
    connection.execute(own.values(due=time.time_ns() // 1000))


def documents_to_read(store: Store, uploaded_before: datetime) -> list[StoredDocument]:
    unread = documents.c.file_key.is_(None), documents.c.fault.is_(None)
    return documents_where(store, *unread, _is_open_or_older(uploaded_before))


def documents_to_fill(store: Store, uploaded_before: datetime) -> list[StoredDocument]:
    has_work = exists().where(segments.c.document_id == documents.c.id, is_due)
    return documents_where(store, has_work, _is_open_or_older(uploaded_before))


def _is_open_or_older(moment: datetime) -> ColumnElement[bool]:
    return documents.c.cursor.is_not(None) | (documents.c.uploaded_at <= moment)


def hastened_rows(store: Store, document_id: int) -> list[Row]:
    wanted = segments.c.due > IN_ITS_TURN
    with store.reading() as connection:
        return rows_where(connection, document_id, wanted, order=[segments.c.due.desc()], most=2 * AHEAD)


def rows_in_turn(store: Store, document: StoredDocument, most: int) -> list[Row]:
    """From the cursor to the end, and then from the beginning."""
    waiting, after = segments.c.due == IN_ITS_TURN, segments.c.position >= (document.cursor or 0)
    with store.reading() as connection:
        found = rows_where(connection, document.id, waiting, after, most=most)
        return found or rows_where(connection, document.id, waiting, most=most)


def store_suggested(
    store: Store, document_id: int, made: Sequence[Row], still_good: Sequence[Row], stamp: str
) -> None:
    """Each row has the revision and the `due` that it was read with.

    One that has changed since is left alone, and one that has been hastened since stays due.
    """
    with store.writing() as connection:
        revision = raise_document_revision(connection, document_id) if made else 0
        for row in made:
            unchanged = segments.c.revision == row.revision
            rewrite(
                connection, document_id, row, revision, unchanged, due=func.nullif(segments.c.due, row.due)
            )
        for due in {row.due for row in still_good}:
            positions = [row.position for row in still_good if row.due == due]
            checked = update(segments).where(
                segments.c.document_id == document_id,
                segments.c.position.in_(positions),
                segments.c.revision <= max(row.revision for row in still_good),
                segments.c.due.is_not_distinct_from(due),
            )
            connection.execute(checked.values(stamp=stamp, due=None))
