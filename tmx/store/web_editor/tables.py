"""The tables of the documents that are open in the web editor."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from tmx.store.tables import AnyText, Id, Json, UtcTime, metadata

EDIT_ID_PREFIX = "document-"

documents = Table(
    "documents",
    metadata,
    Column("id", Id, primary_key=True),
    Column("memory_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("name", AnyText, nullable=False),
    Column("source_tag", AnyText, nullable=False),
    Column("target_tag", AnyText, nullable=False),
    Column("has_placeholders", Boolean, nullable=False),
    Column("replaces", Text),
    Column("uploaded_by", AnyText, nullable=False),
    Column("uploaded_at", UtcTime, nullable=False),
    Column("size", Integer, nullable=False),
    # Null until the whole file has been read.
    Column("file_key", BigInteger),
    Column("revision", BigInteger, nullable=False),
    Column("cursor", Integer),
    Column("fault", AnyText),
    Column("notice", AnyText),
    sqlite_autoincrement=True,
)

# Apart, since SQLite rewrites a whole row at each change.
document_files = Table(
    "document_files",
    metadata,
    Column("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# See `tmx.store.web_editor.rows.Row`.
document_segments = Table(
    "document_segments",
    metadata,
    Column("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("source_key", BigInteger, nullable=False),
    Column("state", Text, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("version", Text, nullable=False),
    Column("due", BigInteger),
    Column("stamp", Text),
    Column("confidence", Float),
    Column("uncertain", Json),
    Column("warnings", Json),
    Column("author", AnyText),
    Column("edited_at", UtcTime),
    Column("seconds", Float, nullable=False),
    Column("original", AnyText, nullable=False),
    Column("place", AnyText, nullable=False),
    Column("source", AnyText, nullable=False),
    Column("source_codes", Json),
    Column("target", AnyText, nullable=False),
    Column("target_codes", Json),
    Column("start", AnyText),
    Column("start_codes", Json),
    Column("start_origin", AnyText),
    Column("start_engine", AnyText),
    Column("revised", AnyText),
    Column("revised_codes", Json),
    Index(None, "source_key", "document_id"),
    Index(None, "document_id", "revision"),
    Index(None, "document_id", "state"),
)
is_due = document_segments.c.due.is_not(None)
Index(
    "ix_document_segments_due",
    *document_segments.c["document_id", "due", "position"],
    sqlite_where=is_due,
    postgresql_where=is_due,
)
