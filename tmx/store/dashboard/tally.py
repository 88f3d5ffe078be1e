"""Keeping the dashboard's sums in step with the log, without a post-edit having to wait for them.

The log is counted in blocks of entries. Whatever changes makes some blocks stale, and each of those is taken
out of the sums, counted afresh and put back, in one short transaction. Any process may do that at any time.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
)

from tmx.store.dashboard.blocks import make_stale, of_block
from tmx.store.dashboard.counting import recount
from tmx.store.dashboard.tables import BLOCK_ENTRIES, tally_blocks, tally_marks
from tmx.store.database import Store
from tmx.store.tables import batches, entries, memories, tombstones, unscored, visible_entries
from tmx.store.totals import FROM_THE_EDITOR

_BLOCK_OF_ENTRY = entries.c.id // BLOCK_ENTRIES


def catch_up(store: Store, enough: Callable[[], bool] = lambda: False, most_new: int | None = None) -> bool:
    """Gives whether the sums are now up to date.

    It asks between two blocks whether that is `enough`, and leaves more than `most_new` entries to others.
    """
    if not _note_changes(store, most_new):
        return False
    newest = select(func.max(tally_blocks.c.block)).where(tally_blocks.c.stale)
    is_first = True
    while True:
        with store.reading() as connection:
            block = connection.scalar(newest)
        if block is None or (not is_first and enough()):
            return block is None
        if not is_first:
            store.give_way()
        with store.writing() as connection:
            recount(connection, block)
        is_first = False


def _note_changes(store: Store, most_new: int | None) -> bool:
    """Looks without holding up writers. Where two processes look at once, a block is only counted twice."""
    noted = func.coalesce(tally_marks.c.revision, 0)
    moved = select(memories.c.id, noted, memories.c.revision).outerjoin(tally_marks)
    with store.reading() as connection:
        behind = connection.execute(moved.where(memories.c.revision > noted)).all()
        stale = set(_scored_since(connection))
        for memory_id, since, _ in behind:
            if most_new is not None:
                most_new -= _count(connection, _added(memory_id, since).limit(most_new + 1))
                if most_new < 0:
                    return False
            stale.update(_changed_since(connection, memory_id, since))
    if behind or stale:
        with store.writing() as connection:
            make_stale(connection, stale)
            for memory_id, _, revision in behind:
                connection.execute(delete(tally_marks).where(tally_marks.c.memory_id == memory_id))
                mark = select(memories.c.id, literal(revision, BigInteger)).where(memories.c.id == memory_id)
                connection.execute(insert(tally_marks).from_select(tally_marks.c.keys(), mark))
    return True


def _count(connection: Connection, rows: Select[Any]) -> int:
    return connection.execute(select(func.count()).select_from(rows.subquery())).scalar_one()


def _added(memory_id: int, since: int) -> Select[Any]:
    return _blocks_with(batches.c.memory_id == memory_id, batches.c.revision > since)


def _blocks_with(*which: ColumnElement[bool]) -> Select[Any]:
    return select(_BLOCK_OF_ENTRY).select_from(visible_entries).where(*which).correlate(None)


def _scored_since(connection: Connection) -> Iterable[int]:
    """Filling in a TER raises no revision."""
    now = select(func.count()).select_from(visible_entries).where(unscored, of_block(tally_blocks.c.block))
    waiting = select(tally_blocks.c.block).where(tally_blocks.c.unscored > 0, ~tally_blocks.c.stale)
    return connection.scalars(waiting.where(tally_blocks.c.unscored != now.scalar_subquery()))


def _changed_since(connection: Connection, memory_id: int, since: int) -> Iterator[int]:
    added = _added(memory_id, since)
    yield from connection.scalars(added.distinct())
    if since:
        # What they may have replaced: earlier hand-backs and confirmations, and what was only measured.
        files, sources = (added.with_only_columns(key) for key in (batches.c.file_key, entries.c.source_key))
        yield from connection.scalars(_blocks_with(batches.c.file_key.in_(files)).distinct())
        same_source = entries.c.memory_id == memory_id, entries.c.source_key.in_(sources)
        replaceable = ~batches.c.teaches | FROM_THE_EDITOR | entries.c.continued
        yield from connection.scalars(_blocks_with(*same_source, replaceable).distinct())
    buried = select(tombstones.c.entry_id // BLOCK_ENTRIES).distinct()
    buried = buried.where(tombstones.c.memory_id == memory_id, tombstones.c.revision > since)
    if forgotten := connection.scalars(buried).all():
        yield from forgotten
        # What a forgotten entry had replaced counts again.
        own = exists().where(entries.c.memory_id == memory_id, of_block(tally_blocks.c.block))
        yield from connection.scalars(select(tally_blocks.c.block).where(tally_blocks.c.replaced > 0, own))
