"""Memories, their references, their log, tombstones and suggestions."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _gone_with_memory(column: str) -> sa.ForeignKey:
    return sa.ForeignKey("memories.id", name=f"fk_memory_references_{column}", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "memories",
        sa.Column("id", Id),
        sa.Column("source_lang", sa.Text, nullable=False),
        sa.Column("target_lang", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("language_model", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_memories"),
        sa.UniqueConstraint(
            "source_lang", "target_lang", "name", name="uq_memories_source_lang_target_lang_name"
        ),
        sqlite_autoincrement=True,
    )

    op.create_table(
        "memory_references",
        sa.Column("memory_id", Id, _gone_with_memory("memory_id")),
        sa.Column("position", sa.Integer),
        sa.Column("reference_id", Id, _gone_with_memory("reference_id"), nullable=False),
        sa.PrimaryKeyConstraint("memory_id", "position", name="pk_memory_references"),
    )

    op.create_table(
        "batches",
        sa.Column("id", Id),
        sa.Column("memory_id", Id, sa.ForeignKey("memories.id", name="fk_batches_memory_id"), nullable=False),
        sa.Column("revision", sa.BigInteger),
        sa.Column("file_name", sa.Text),
        sa.Column("stored_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_batches"),
        sa.Index("ix_batches_memory_id_revision", "memory_id", "revision"),
        sqlite_autoincrement=True,
    )

    sent = sa.text("edit_id IS NOT NULL")
    unscored = sa.text("start IS NOT NULL AND ter_edits IS NULL")
    op.create_table(
        "entries",
        sa.Column("id", Id),
        sa.Column("memory_id", Id, sa.ForeignKey("memories.id", name="fk_entries_memory_id"), nullable=False),
        sa.Column("batch_id", Id, sa.ForeignKey("batches.id", name="fk_entries_batch_id"), nullable=False),
        sa.Column("source_key", sa.BigInteger, nullable=False),
        sa.Column("search_record", sa.LargeBinary, nullable=False),
        sa.Column("search_terms", sa.LargeBinary, nullable=False),
        sa.Column("reviewed", sa.Boolean, nullable=False),
        sa.Column("edited_at", sa.DateTime),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("seconds", sa.Float),
        sa.Column("source_words", sa.Integer, nullable=False),
        sa.Column("ter_edits", sa.Integer),
        sa.Column("ter_length", sa.Integer),
        sa.Column("ter_settings", sa.Text),
        sa.Column("start_origin", sa.Text),
        sa.Column("start_engine", sa.Text),
        sa.Column("edit_id", sa.Text),
        sa.Column("edit_digest", sa.Text),
        sa.Column("source_tag", sa.Text, nullable=False),
        sa.Column("target_tag", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("source_codes", sa.JSON),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("target_codes", sa.JSON),
        sa.Column("start", sa.Text),
        sa.Column("start_codes", sa.JSON),
        sa.Column("properties", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_entries"),
        sa.Index("ix_entries_batch_id", "batch_id"),
        sa.Index("ix_entries_memory_id_source_key", "memory_id", "source_key"),
        sa.Index("ix_entries_edit_id", "edit_id", unique=True, sqlite_where=sent, postgresql_where=sent),
        sa.Index("ix_entries_unscored", "id", sqlite_where=unscored, postgresql_where=unscored),
        sqlite_autoincrement=True,
    )

    op.create_table(
        "tombstones",
        sa.Column("entry_id", Id, autoincrement=False),
        sa.Column("memory_id", Id, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("edit_id", sa.Text),
        sa.PrimaryKeyConstraint("entry_id", name="pk_tombstones"),
        sa.Index("ix_tombstones_edit_id", "edit_id"),
        sa.Index("ix_tombstones_memory_id_revision", "memory_id", "revision"),
    )

    op.create_table(
        "suggestions",
        sa.Column("id", Id),
        sa.Column("uuid", sa.Text, nullable=False),
        sa.Column(
            "memory_id", Id, sa.ForeignKey("memories.id", name="fk_suggestions_memory_id"), nullable=False
        ),
        sa.Column("source_key", sa.BigInteger, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("shown_at", sa.DateTime, nullable=False),
        sa.Column("start_origin", sa.Text, nullable=False),
        sa.Column("start_engine", sa.Text, nullable=False),
        sa.Column("start", sa.Text, nullable=False),
        sa.Column("start_codes", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_suggestions"),
        sa.UniqueConstraint("uuid", name="uq_suggestions_uuid"),
        sa.Index("ix_suggestions_memory_id_source_key", "memory_id", "source_key"),
        sqlite_autoincrement=True,
    )
