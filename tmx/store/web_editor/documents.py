"""Uploaded documents: storing and finding them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from tmx.errors import NotFound
from tmx.exchange.languages import Languages
from tmx.store.database import Store
from tmx.store.memories import NAMING, Memory, id_for_writing, id_of, memory_of
from tmx.store.tables import memories
from tmx.store.web_editor.rows import Row, State, row_columns, text_columns
from tmx.store.web_editor.tables import EDIT_ID_PREFIX, document_files, documents
from tmx.store.web_editor.tables import document_segments as segments


@dataclass(frozen=True)
class Upload:
    memory: Memory
    name: str
    languages: Languages
    has_placeholders: bool
    replaces: str | None
    """Which of the file's own drafts are to be redone."""
    uploaded_by: str


@dataclass(frozen=True)
class StoredDocument(Upload):
    id: int
    uploaded_at: datetime
    size: int
    """How many segments have been stored so far."""
    file_key: int | None
    """Known once the whole file has been read."""
    revision: int
    """Raised by each change to its segments."""
    cursor: int | None
    """Where somebody worked last."""
    fault: str | None
    """Why the rest of the file cannot be read."""
    notice: str | None
    """Why suggestions are not coming."""

    @property
    def is_being_read(self) -> bool:
        return self.file_key is None and self.fault is None

    @property
    def id_prefix(self) -> str:
        """Begins the ids of its post-edits and starting texts, by which they are forgotten with it."""
        return f"{EDIT_ID_PREFIX}{self.id}/"


def add_document(store: Store, upload: Upload, content: bytes, first: Sequence[Row], key: int | None) -> int:
    """Without a `key`, the file has more than these segments."""
    added = insert(documents).values(
        name=upload.name,
        source_tag=upload.languages.source,
        target_tag=upload.languages.target,
        has_placeholders=upload.has_placeholders,
        replaces=upload.replaces,
        uploaded_by=upload.uploaded_by,
        uploaded_at=datetime.now(UTC),
        size=0,
        file_key=key,
        revision=0,
    )
    rows = list(map(row_columns, first))
    with store.writing() as connection:
        added = added.values(memory_id=id_for_writing(connection, upload.memory))
        document_id: int = connection.execute(added.returning(documents.c.id)).scalar_one()
        connection.execute(insert(document_files).values(document_id=document_id, content=content))
        _add_rows(connection, document_id, rows)
    return document_id


def add_rows(store: Store, document_id: int, more: Sequence[Row]) -> None:
    rows = list(map(row_columns, more))
    with store.writing() as connection:
        _add_rows(connection, document_id, rows)


def restate_rows(store: Store, document_id: int, rows: Sequence[Row]) -> None:
    """What the whole file tells of its first segments, where they are still as they came."""
    with store.writing() as connection:
        revision = raise_document_revision(connection, document_id)
        for row in rows:
            as_it_came = segments.c.version == "", segments.c.state != State.REPEATED
            rewrite(connection, document_id, row, revision, *as_it_came)


def rewrite(
    connection: Connection,
    document_id: int,
    row: Row,
    revision: int,
    *provided: ColumnElement[bool],
    **columns: object,
) -> bool:
    own = segments.c.document_id == document_id, segments.c.position == row.position
    changed = update(segments).where(*own, *provided).values(text_columns(row) | columns)
    return bool(connection.execute(changed.values(revision=revision)).rowcount)


def raise_document_revision(connection: Connection, document_id: int, **columns: Any) -> int:
    raised = update(documents).where(documents.c.id == document_id)
    raised = raised.values(revision=documents.c.revision + 1, **columns)
    revision = connection.scalar(raised.returning(documents.c.revision))
    if revision is None:
        raise _missing(document_id)
    return revision


def note_on_document(store: Store, document_id: int, **columns: object) -> None:
    with store.writing() as connection:
        connection.execute(update(documents).where(documents.c.id == document_id).values(**columns))


def delete_document(connection: Connection, document_id: int) -> None:
    connection.execute(delete(documents).where(documents.c.id == document_id))


def find_document(store: Store, document_id: int) -> StoredDocument:
    for document in documents_where(store, documents.c.id == document_id):
        return document
    raise _missing(document_id)


def documents_of(store: Store, owners: Collection[Memory]) -> list[StoredDocument]:
    """The newest first."""
    return [document for document in documents_where(store) if document.memory in owners][::-1]


def documents_with_sources(store: Store, memory: Memory, keys: Collection[int]) -> list[StoredDocument]:
    holders = select(segments.c.document_id).where(segments.c.source_key.in_(keys))
    return documents_where(store, documents.c.memory_id == id_of(memory), documents.c.id.in_(holders))


def documents_where(store: Store, *which: ColumnElement[bool]) -> list[StoredDocument]:
    query = select(*NAMING, *(column.label(f"own_{column.name}") for column in documents.c))
    with store.reading() as connection:
        found = connection.execute(
            query.join_from(documents, memories).where(*which).order_by(documents.c.id)
        )
        return list(map(_document, found))


def content_of(store: Store, document_id: int) -> bytes:
    query = select(document_files.c.content).where(document_files.c.document_id == document_id)
    with store.reading() as connection:
        content = connection.scalar(query)
    if content is None:
        raise _missing(document_id)
    return content


def states_in(store: Store, document_ids: Collection[int]) -> dict[int, Counter[State]]:
    keys = segments.c.document_id, segments.c.state
    query = select(*keys, func.count()).where(segments.c.document_id.in_(document_ids)).group_by(*keys)
    counts: defaultdict[int, Counter[State]] = defaultdict(Counter)
    with store.reading() as connection:
        for document_id, state, count in connection.execute(query):
            counts[document_id][State(state)] = count
    return counts


def _add_rows(connection: Connection, document_id: int, rows: list[dict[str, Any]]) -> None:
    revision = raise_document_revision(connection, document_id, size=documents.c.size + len(rows))
    if rows:
        connection.execute(insert(segments).values(document_id=document_id, revision=revision), rows)


def _document(row: Any) -> StoredDocument:
    stored = (field.name for field in fields(StoredDocument) if field.name in documents.c)
    return StoredDocument(
        memory=memory_of(row),
        languages=Languages(row.own_source_tag, row.own_target_tag),
        **{name: getattr(row, f"own_{name}") for name in stored},
    )


def _missing(document_id: int) -> NotFound:
    return NotFound(f"there is no document {document_id}")
