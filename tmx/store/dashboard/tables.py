"""The dashboard's running sums. All but `base_samples` is derived from the log: see `tally`."""

from typing import NamedTuple

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from tmx.store.tables import AnyText, Id, metadata

BLOCK_ENTRIES = 1024
"""Entry N is in block N // BLOCK_ENTRIES."""
SPANS = (256, 16, 1)
"""In days. Each divides the one before it."""
NAME_CHARACTERS = 500
"""Longer names are cut, since PostgreSQL cannot index them."""


class Counts(NamedTuple):
    """`mt` is what began as machine translation, and `match` what began as a match from a memory."""

    stored: int = 0
    source_words: int = 0
    timed_words: int = 0
    microseconds: int = 0
    scored: int = 0
    unchanged: int = 0
    edits: int = 0
    length: int = 0
    mt_scored: int = 0
    mt_unchanged: int = 0
    mt_edits: int = 0
    mt_length: int = 0
    match_scored: int = 0
    match_unchanged: int = 0
    match_edits: int = 0
    match_length: int = 0
    sampled: int = 0
    """Of the MT, the segments that the base model has translated too."""
    sample_edits: int = 0
    sample_length: int = 0
    base_edits: int = 0


def _counts() -> list[Column[int]]:
    return [Column(name, BigInteger, nullable=False) for name in Counts._fields]


def _memory_id(primary_key: bool) -> Column[int]:
    owner = ForeignKey("memories.id", ondelete="CASCADE")
    return Column("memory_id", Id, owner, primary_key=primary_key, nullable=False)


# The revision up to which a memory's changes have been noted as stale blocks.
tally_marks = Table(
    "tally_marks", metadata, _memory_id(primary_key=True), Column("revision", BigInteger, nullable=False)
)

tally_blocks = Table(
    "tally_blocks",
    metadata,
    Column("block", BigInteger, primary_key=True, autoincrement=False),
    Column("stale", Boolean, nullable=False),
    # When it was last counted: its entries that awaited their TER, and those that another had replaced.
    Column("unscored", Integer, nullable=False),
    Column("replaced", Integer, nullable=False),
)

# What each block has put into the sums. A day is its ordinal; a missing name is empty, and a missing key 0.
tally_cells = Table(
    "tally_cells",
    metadata,
    Column("block", BigInteger, nullable=False, index=True),
    _memory_id(primary_key=False),
    Column("day", Integer, nullable=False),
    Column("file", AnyText, nullable=False),
    Column("file_key", BigInteger, nullable=False),
    Column("translator", AnyText, nullable=False),
    *_counts(),
    Index(None, "memory_id", "day", "block"),
)

# The sums over the days from `slot * span` on: of all, for each translator and for each file.
tally_sums = Table(
    "tally_sums",
    metadata,
    _memory_id(primary_key=True),
    Column("breakdown", Text, primary_key=True),
    Column("span", Integer, primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("name", AnyText, primary_key=True),
    Column("file_key", BigInteger, primary_key=True),
    *_counts(),
    sqlite_with_rowid=False,
)
_emptied = tally_sums.c.stored == 0
Index("ix_tally_sums_emptied", tally_sums.c.memory_id, sqlite_where=_emptied, postgresql_where=_emptied)

# The documents that handed-back files hold, by which those files are named.
tally_documents = Table(
    "tally_documents",
    metadata,
    Column("block", BigInteger, nullable=False, index=True),
    Column("batch_id", Id, ForeignKey("batches.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("document", AnyText, nullable=False),
)

# The edits that the plain base model's translation of an entry would have needed. Its text is not kept.
base_samples = Table(
    "base_samples",
    metadata,
    Column("entry_id", Id, ForeignKey("entries.id", ondelete="CASCADE"), primary_key=True),
    Column("edits", Integer, nullable=False),
)
