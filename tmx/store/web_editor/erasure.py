"""What forgetting does to the documents that are open in the web editor."""

from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Select, select, update

from tmx.segment import Segment
from tmx.store.web_editor.documents import raise_document_revision
from tmx.store.web_editor.rows import FOLLOWS_THE_MODEL, IN_ITS_TURN, UNTOUCHED, Row, State, text_columns
from tmx.store.web_editor.tables import document_segments as segments
from tmx.store.web_editor.tables import documents


def withdraw_suggestions(
    connection: Connection, memory_ids: Select[int], keys: Select[int] | None = None
) -> None:
    """All that the model has made, or the untouched segments with these sources. They are filled again."""
    which: ColumnElement[bool] = segments.c.state.in_(FOLLOWS_THE_MODEL if keys is None else UNTOUCHED)
    if keys is not None:
        which &= segments.c.source_key.in_(keys)
    _empty(connection, documents.c.memory_id.in_(memory_ids), which)


def erase_translations(connection: Connection, memory_id: int, key: int) -> int:
    """Of one source, whoever made them. The source itself is part of the uploaded file, and stays."""
    unlocked = (segments.c.source_key == key) & (segments.c.state != State.LOCKED)
    return _empty(connection, documents.c.memory_id == memory_id, unlocked, version=str(uuid4()))


def _empty(
    connection: Connection, of: ColumnElement[bool], which: ColumnElement[bool], version: str | None = None
) -> int:
    columns = text_columns(Row(0, "", "", Segment(), State.EMPTY, due=IN_ITS_TURN))
    columns["version"] = version or segments.c.version
    holders = select(documents.c.id).where(
        of, documents.c.id.in_(select(segments.c.document_id).where(which))
    )
    emptied = 0
    for document_id in connection.scalars(holders).all():
        revision = raise_document_revision(connection, document_id)
        own = update(segments).where(segments.c.document_id == document_id, which)
        emptied += connection.execute(own.values(revision=revision, **columns)).rowcount
    return emptied
