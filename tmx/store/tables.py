"""The tables as they are now. Every change here needs a revision in `migrations/`."""

import re
from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    true,
)

from tmx.store.entry import in_utc

SCHEMA_REVISION = "0010"

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class AnyText(TypeDecorator[str]):
    """PostgreSQL cannot hold NUL, nor either database half a surrogate pair, as in a misencoded file name."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value if not value or value.isprintable() else _UNSTORABLE.sub("\ufffd", value)


class UtcTime(TypeDecorator[datetime]):
    """Stored without an offset, which SQLite would drop."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and in_utc(value).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# SQLite numbers rows only through a column of type INTEGER, which has 64 bits there.
Id = BigInteger().with_variant(Integer, "sqlite")
Json = JSON(none_as_null=True)

# Named constraints can be altered on SQLite. With `sqlite_autoincrement` no id is ever used twice.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

memories = Table(
    "memories",
    metadata,
    Column("id", Id, primary_key=True),
    Column("source_lang", Text, nullable=False),
    Column("target_lang", Text, nullable=False),
    Column("name", AnyText, nullable=False),
    # Raised by every write that adds or forgets entries.
    Column("revision", BigInteger, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("language_model", AnyText),
    UniqueConstraint("source_lang", "target_lang", "name"),
    sqlite_autoincrement=True,
)

# The memories that a memory also reads. A lower position wins.
memory_references = Table(
    "memory_references",
    metadata,
    Column("memory_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("reference_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), nullable=False),
)

# Entries that arrived together: an imported file or, without a file name, one request of post-edits.
batches = Table(
    "batches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("memory_id", Id, ForeignKey("memories.id"), nullable=False),
    # The memory's revision at which the entries appeared. While it is null nobody sees them.
    Column("revision", BigInteger),
    Column("file_name", AnyText),
    Column("stored_at", UtcTime, nullable=False),
    # False for entries that were only measured.
    Column("teaches", Boolean, nullable=False, server_default=true()),
    # For a handed-back document: see `tmx.documents.identity`. The editor's pass is 1, the reviser's 2.
    Column("file_key", BigInteger, index=True),
    Column("pass_number", Integer),
    Index(None, "memory_id", "revision"),
    sqlite_autoincrement=True,
)

# The log. A row is changed only to fill in its TER or mark it as continued, and removed only by forgetting.
entries = Table(
    "entries",
    metadata,
    Column("id", Id, primary_key=True),
    Column("memory_id", Id, ForeignKey("memories.id"), nullable=False),
    Column("batch_id", Id, ForeignKey("batches.id"), nullable=False, index=True),
    Column("source_key", BigInteger, nullable=False),
    # What fuzzy search finds the source by: see `tmx.fuzzy.features`.
    Column("search_record", LargeBinary, nullable=False),
    Column("search_terms", LargeBinary, nullable=False),
    Column("reviewed", Boolean, nullable=False),
    Column("edited_at", UtcTime),
    Column("document", AnyText, nullable=False),
    Column("place", AnyText, nullable=False),
    Column("author", AnyText),
    Column("seconds", Float),
    Column("source_words", Integer, nullable=False),
    Column("ter_edits", Integer),
    Column("ter_length", Integer),
    Column("ter_settings", Text),
    Column("start_origin", AnyText),
    Column("start_engine", AnyText),
    # The id that a client gave its post-edit, and a digest of what it sent under that id.
    Column("edit_id", AnyText),
    Column("edit_digest", Text),
    Column("source_tag", AnyText, nullable=False),
    Column("target_tag", AnyText, nullable=False),
    # Text without inline codes; each code is [offset, kind, name, code, markup].
    Column("source", AnyText, nullable=False),
    Column("source_codes", Json),
    Column("target", AnyText, nullable=False),
    Column("target_codes", Json),
    Column("start", AnyText),
    Column("start_codes", Json),
    Column("properties", Json),
    Column("correction", Boolean, nullable=False, server_default=false()),
    # The folded target in UTF-8, as `search_record` ends with the folded source.
    Column("search_target", LargeBinary),
    # Its author has gone on with it, and the later entry holds the effort of both.
    Column("continued", Boolean, nullable=False, server_default=false()),
    Index(None, "memory_id", "source_key"),
    Index(None, "memory_id", "id"),
    sqlite_autoincrement=True,
)
_sent = entries.c.edit_id.is_not(None)
Index("ix_entries_edit_id", entries.c.edit_id, unique=True, sqlite_where=_sent, postgresql_where=_sent)
unscored = entries.c.start.is_not(None) & entries.c.ter_edits.is_(None)
Index("ix_entries_unscored", entries.c.id, sqlite_where=unscored, postgresql_where=unscored)

# What is left of a forgotten entry. It outlives its memory, so it has no foreign key.
tombstones = Table(
    "tombstones",
    metadata,
    Column("entry_id", Id, primary_key=True, autoincrement=False),
    Column("memory_id", Id, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("edit_id", AnyText, index=True),
    Index(None, "memory_id", "revision"),
)

suggestions = Table(
    "suggestions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("uuid", AnyText, nullable=False, unique=True),
    Column("memory_id", Id, ForeignKey("memories.id"), nullable=False),
    # The source itself is not kept: whoever asks for a suggestion has it.
    Column("source_key", BigInteger, nullable=False),
    Column("document", AnyText, nullable=False),
    Column("place", AnyText, nullable=False),
    Column("shown_at", UtcTime, nullable=False),
    Column("start_origin", AnyText, nullable=False),
    Column("start_engine", AnyText, nullable=False),
    Column("start", AnyText, nullable=False),
    Column("start_codes", Json),
    Column("file_key", BigInteger),
    # The status of a text that was already in the file. Null for one that Tashih made.
    Column("found_as", Text),
    Index(None, "memory_id", "source_key"),
    Index(None, "file_key", "memory_id"),
    sqlite_autoincrement=True,
)

# Every segment of a handed-back document, learned or not, as the bill needs it.
returned_segments = Table(
    "returned_segments",
    metadata,
    Column("batch_id", Id, ForeignKey("batches.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("source_key", BigInteger, nullable=False, index=True),
    Column("document", AnyText, nullable=False),
    Column("place", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("skip", Text),
    Column("author", AnyText),
    Column("source", AnyText, nullable=False),
    Column("target", AnyText, nullable=False),
    Column("target_codes", Json),
    Column("start", AnyText),
    Column("start_codes", Json),
    Column("start_origin", AnyText),
    Column("start_engine", AnyText),
)

_of_visible_batch = (batches.c.id == entries.c.batch_id) & batches.c.revision.is_not(None)
visible_entries = entries.join(batches, _of_visible_batch)
teaching_entries = entries.join(batches, _of_visible_batch & batches.c.teaches)
"""All that may be matched, exported or trained on."""
