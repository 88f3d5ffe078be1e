"""The tables of users, of what they may do, and of how they prove who they are."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from tmx.store.tables import AnyText, Id, UtcTime, metadata

users = Table(
    "users",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", AnyText, nullable=False),
    # The name without its letter case.
    Column("name_key", AnyText, nullable=False, unique=True),
    Column("is_admin", Boolean, nullable=False),
    Column("disabled", Boolean, nullable=False),
    # Null for one who has only tokens.
    Column("password_hash", Text),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)

# By the memory's id, so that a new memory under a forgotten one's name inherits nobody.
rights = Table(
    "rights",
    metadata,
    Column("user_id", Id, ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
    Column("memory_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("level", Integer, nullable=False),
)

credentials = Table(
    "credentials",
    metadata,
    Column("id", Id, primary_key=True),
    # Null for the local owner.
    Column("user_id", Id, ForeignKey("users.id", ondelete="CASCADE"), index=True),
    Column("kind", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("label", AnyText, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime),
    sqlite_autoincrement=True,
)

# Tries of a password that have not succeeded: a row for each limit that one counts against.
sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("counter", Text, nullable=False, index=True),
    Column("expires_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)
