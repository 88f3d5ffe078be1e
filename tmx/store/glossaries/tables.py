"""The tables of glossaries."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Table

from tmx.store.tables import AnyText, Id, memories, metadata

glossaries = Table(
    "glossaries",
    metadata,
    Column("memory_id", Id, ForeignKey(memories.c.id, ondelete="CASCADE"), primary_key=True),
    # The memory's revision at the glossary's last change.
    Column("revision", BigInteger, nullable=False),
)

terms = Table(
    "terms",
    metadata,
    Column("id", Id, primary_key=True),
    Column("memory_id", Id, ForeignKey(memories.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("source", AnyText, nullable=False),
    Column("target", AnyText, nullable=False),
    Column("deprecated", Boolean, nullable=False),
    # Empty for a term that was typed.
    Column("file_name", AnyText, nullable=False),
    # Nobody sees the row until the glossary's revision has reached this.
    Column("revision", BigInteger, nullable=False),
    sqlite_autoincrement=True,
)
