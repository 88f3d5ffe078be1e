"""Glossaries."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _memory_id(table: str) -> sa.Column[int]:
    gone_with_memory = sa.ForeignKey("memories.id", name=f"fk_{table}_memory_id", ondelete="CASCADE")
    return sa.Column("memory_id", Id, gone_with_memory, nullable=False, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "glossaries",
        _memory_id("glossaries"),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("memory_id", name="pk_glossaries"),
    )

    op.create_table(
        "terms",
        sa.Column("id", Id),
        _memory_id("terms"),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("deprecated", sa.Boolean, nullable=False),
        sa.Column("file_name", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_terms"),
        sa.Index("ix_terms_memory_id", "memory_id"),
        sqlite_autoincrement=True,
    )
