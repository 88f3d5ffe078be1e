"""The tables of jobs, schedules and tuned models. Only `example_changes` holds any segment's text."""

from sqlalchemy import (
    BigInteger,
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    Time,
    UniqueConstraint,
)

from tmx.store.tables import AnyText, Id, Json, UtcTime, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("memory_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), nullable=False, index=True),
    # The memory's revision when the job was asked for. Schedules count what has come since.
    Column("revision", BigInteger, nullable=False),
    Column("cause", Text, nullable=False),
    Column("options", Json, nullable=False),
    Column("folder", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("stage", AnyText, nullable=False),
    Column("share_done", Float, nullable=False),
    Column("seconds_left", Float),
    Column("lease_until", UtcTime),
    Column("created_at", UtcTime, nullable=False),
    Column("ended_at", UtcTime),
    Column("message", AnyText),
    Column("report", Json),
    sqlite_autoincrement=True,
)

# How the model in service and a job's new one translated some held-out entries.
example_changes = Table(
    "example_changes",
    metadata,
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("entry_id", Id, ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("before", AnyText, nullable=False),
    Column("after", AnyText, nullable=False),
    Column("edits_before", Integer, nullable=False),
    Column("edits_after", Integer, nullable=False),
)

# A memory without a row has the default schedule.
schedules = Table(
    "schedules",
    metadata,
    Column("memory_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("after_edits", Integer),
    Column("daily_at", Time),
    Column("ter_rise", Float),
    Column("set_at", UtcTime, nullable=False),
)

model_versions = Table(
    "model_versions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("memory_id", Id, ForeignKey("memories.id", ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),
    # The version that was in service when this one was made, and that it was trained on from.
    Column("parent", Integer),
    Column("base", AnyText, nullable=False),
    Column("base_fingerprint", Text, nullable=False),
    Column("folder", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("lm", AnyText),
    Column("created_at", UtcTime, nullable=False),
    Column("report", Json, nullable=False),
    # Entries' ids, as little-endian 64-bit numbers. The first list includes all that its parents learned.
    Column("trained_on", LargeBinary, nullable=False),
    Column("gate_fitted_on", LargeBinary, nullable=False),
    # CRC-32 of each file of its weights, by name.
    Column("checksums", Json),
    UniqueConstraint("memory_id", "number"),
    sqlite_autoincrement=True,
)
