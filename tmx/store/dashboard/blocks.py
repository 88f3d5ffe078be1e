"""The log in blocks of entries, each of which is counted by itself."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, func, select

from tmx.store.dashboard.tables import BLOCK_ENTRIES, tally_blocks
from tmx.store.database import upsert
from tmx.store.tables import batches, entries, visible_entries
from tmx.store.totals import is_counted


def in_block(block: ColumnElement[int] | int) -> ColumnElement[bool]:
    """For entries that are joined to their batches. Unless it is told which, PostgreSQL reads them all."""
    # Adding zero keeps the search to the block's own entries.
    ends = (select(end(entries.c.batch_id + 0)).where(of_block(block)) for end in (func.min, func.max))
    first, last = (end.correlate(None).scalar_subquery() for end in ends)
    return of_block(block) & batches.c.id.between(first, last)


def of_block(block: ColumnElement[int] | int) -> ColumnElement[bool]:
    return (entries.c.id >= block * BLOCK_ENTRIES) & (entries.c.id < (block + 1) * BLOCK_ENTRIES)


def is_counted_in(block: ColumnElement[int] | int) -> ColumnElement[bool]:
    its_files = select(batches.c.file_key).select_from(visible_entries).where(in_block(block))
    return is_counted(batches.c.file_key.in_(its_files.correlate(None)))


def make_stale(connection: Connection, blocks: Iterable[int]) -> None:
    if rows := [{"block": block, "stale": True, "unscored": 0, "replaced": 0} for block in blocks]:
        added = upsert(connection.dialect.name, tally_blocks)
        connection.execute(added.on_conflict_do_update(index_elements=["block"], set_={"stale": True}), rows)
