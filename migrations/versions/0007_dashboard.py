"""What the dashboard adds up, and the retrainings' example changes. The sums are filled by `catch_up`."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")

_COUNTS = (
    *("stored", "source_words", "timed_words", "microseconds"),
    *(kind + count for kind in ("", "mt_", "match_") for count in ("scored", "unchanged", "edits", "length")),
    *("sampled", "sample_edits", "sample_length", "base_edits"),
)


def _goes_with(table: str, column: str, owner: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{owner}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, Id, key, nullable=False)


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, autoincrement=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "tally_marks",
        _goes_with("tally_marks", "memory_id", "memories"),
        *_required(sa.BigInteger, "revision"),
        sa.PrimaryKeyConstraint("memory_id", name="pk_tally_marks"),
    )
    op.create_table(
        "tally_blocks",
        *_required(sa.BigInteger, "block"),
        *_required(sa.Boolean, "stale"),
        *_required(sa.Integer, "unscored", "replaced"),
        sa.PrimaryKeyConstraint("block", name="pk_tally_blocks"),
    )
    op.create_table(
        "tally_cells",
        *_required(sa.BigInteger, "block"),
        _goes_with("tally_cells", "memory_id", "memories"),
        *_required(sa.Integer, "day"),
        *_required(sa.Text, "file", "translator"),
        *_required(sa.BigInteger, "file_key", *_COUNTS),
        sa.Index("ix_tally_cells_block", "block"),
        sa.Index("ix_tally_cells_memory_id_day_block", "memory_id", "day", "block"),
    )
    emptied = sa.text("stored = 0")
    op.create_table(
        "tally_sums",
        _goes_with("tally_sums", "memory_id", "memories"),
        *_required(sa.Text, "breakdown"),
        *_required(sa.Integer, "span", "slot"),
        *_required(sa.Text, "name"),
        *_required(sa.BigInteger, "file_key", *_COUNTS),
        sa.PrimaryKeyConstraint(
            "memory_id", "breakdown", "span", "slot", "name", "file_key", name="pk_tally_sums"
        ),
        sa.Index("ix_tally_sums_emptied", "memory_id", sqlite_where=emptied, postgresql_where=emptied),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tally_documents",
        *_required(sa.BigInteger, "block"),
        _goes_with("tally_documents", "batch_id", "batches"),
        *_required(sa.Text, "document"),
        sa.Index("ix_tally_documents_block", "block"),
        sa.Index("ix_tally_documents_batch_id", "batch_id"),
    )
    op.create_table(
        "base_samples",
        _goes_with("base_samples", "entry_id", "entries"),
        *_required(sa.Integer, "edits"),
        sa.PrimaryKeyConstraint("entry_id", name="pk_base_samples"),
    )
    op.create_table(
        "example_changes",
        _goes_with("example_changes", "job_id", "jobs"),
        _goes_with("example_changes", "entry_id", "entries"),
        *_required(sa.Text, "before", "after"),
        *_required(sa.Integer, "edits_before", "edits_after"),
        sa.PrimaryKeyConstraint("job_id", "entry_id", name="pk_example_changes"),
        sa.Index("ix_example_changes_entry_id", "entry_id"),
    )
