"""Jobs, schedules and tuned models."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _memory_of(table: str) -> sa.Column[int]:
    key = sa.ForeignKey("memories.id", name=f"fk_{table}_memory_id", ondelete="CASCADE")
    return sa.Column("memory_id", Id, key, nullable=False)


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", Id),
        _memory_of("jobs"),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("share_done", sa.Float, nullable=False),
        sa.Column("seconds_left", sa.Float),
        sa.Column("lease_until", sa.DateTime),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("ended_at", sa.DateTime),
        sa.Column("message", sa.Text),
        sa.Column("report", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_memory_id", "jobs", ["memory_id"])
    op.create_index("ix_jobs_state", "jobs", ["state"])
    op.create_table(
        "schedules",
        _memory_of("schedules"),
        sa.Column("after_edits", sa.Integer),
        sa.Column("daily_at", sa.Time),
        sa.Column("ter_rise", sa.Float),
        sa.Column("set_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("memory_id", name="pk_schedules"),
    )
    op.create_table(
        "model_versions",
        sa.Column("id", Id),
        _memory_of("model_versions"),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("parent", sa.Integer),
        sa.Column("base", sa.Text, nullable=False),
        sa.Column("base_fingerprint", sa.Text, nullable=False),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("lm", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("report", sa.JSON, nullable=False),
        sa.Column("trained_on", sa.LargeBinary, nullable=False),
        sa.Column("gate_fitted_on", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_model_versions"),
        sa.UniqueConstraint("memory_id", "number", name="uq_model_versions_memory_id_number"),
        sqlite_autoincrement=True,
    )
