"""Handed-back documents, the starting texts that files came with, and batches that only measure."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("batches", sa.Column("teaches", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("batches", sa.Column("file_key", sa.BigInteger))
    op.add_column("batches", sa.Column("pass_number", sa.Integer))
    op.create_index("ix_batches_file_key", "batches", ["file_key"])

    op.add_column("suggestions", sa.Column("file_key", sa.BigInteger))
    op.add_column("suggestions", sa.Column("found_as", sa.Text))
    op.create_index("ix_suggestions_file_key_memory_id", "suggestions", ["file_key", "memory_id"])

    batch = sa.ForeignKey("batches.id", name="fk_returned_segments_batch_id", ondelete="CASCADE")
    op.create_table(
        "returned_segments",
        sa.Column("batch_id", Id, batch),
        sa.Column("position", sa.Integer),
        sa.Column("source_key", sa.BigInteger, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("skip", sa.Text),
        sa.Column("author", sa.Text),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("target_codes", sa.JSON),
        sa.Column("start", sa.Text),
        sa.Column("start_codes", sa.JSON),
        sa.Column("start_origin", sa.Text),
        sa.Column("start_engine", sa.Text),
        sa.PrimaryKeyConstraint("batch_id", "position", name="pk_returned_segments"),
        sa.Index("ix_returned_segments_source_key", "source_key"),
    )
