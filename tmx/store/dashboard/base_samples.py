"""Which post-edits of MT are measured against the base model too: a draw from each day's."""

from collections.abc import Collection
from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import delete, literal, select

from lang.codes import Pair
from tmx.store.dashboard.blocks import in_block, is_counted_in, make_stale
from tmx.store.dashboard.counting import DAY_NUMBER
from tmx.store.dashboard.tables import BLOCK_ENTRIES, base_samples, tally_cells, tally_sums
from tmx.store.database import Store, upsert
from tmx.store.memories import memory_of
from tmx.store.tables import entries, memories, visible_entries

DRAWN_A_DAY = 50
LONGEST_DRAWN = 100
"""In words, since scoring a long segment takes seconds."""


class Day(NamedTuple):
    """Of one memory. It is another once it has more post-edits, or fewer."""

    number: int
    memory_id: int
    pair: Pair
    post_edits: int
    edits: int


class Draw(NamedTuple):
    """Entries' ids."""

    unmeasured: list[int]
    dropped: list[int]
    """Measured, but no longer among those drawn."""


def days_to_draw_from(store: Store, pairs: Collection[Pair]) -> list[Day]:
    """Newest first."""
    sums = tally_sums.c
    with store.reading() as connection:
        pair_of = {row.id: memory_of(row).pair for row in connection.execute(select(memories))}
        query = select(sums.slot, sums.memory_id, sums.mt_scored, sums.mt_edits).where(
            sums.memory_id.in_([memory_id for memory_id, pair in pair_of.items() if pair in pairs]),
            sums.breakdown == "all",
            sums.span == 1,
            sums.mt_scored > 0,
        )
        rows = connection.execute(query.order_by(sums.slot.desc()))
        return [Day(number, memory_id, pair_of[memory_id], *sizes) for number, memory_id, *sizes in rows]


def draw(store: Store, day: Day) -> Draw:
    """By a hash of the id. So a day's last post-edit has the same chance as its first, which it may oust."""
    cells = tally_cells.c
    blocks = select(cells.block).distinct().where(cells.memory_id == day.memory_id, cells.day == day.number)
    with_samples = visible_entries.outerjoin(base_samples)
    # Adding zero keeps the search to one block.
    of_the_day = entries.c.memory_id + 0 == day.memory_id, DAY_NUMBER.in_([day.number])
    eligible, measured = [], set()
    with store.reading() as connection:
        for block in connection.scalars(blocks).all():
            fit = (
                (entries.c.start_origin == "mt")
                & (entries.c.ter_length <= LONGEST_DRAWN)
                & (entries.c.source_words <= LONGEST_DRAWN)
                & is_counted_in(block)
            )
            query = select(entries.c.id, fit, base_samples.c.edits).select_from(with_samples)
            for entry_id, is_fit, edits in connection.execute(query.where(in_block(block), *of_the_day)):
                if is_fit:
                    eligible.append(entry_id)
                if edits is not None:
                    measured.add(entry_id)
    drawn = sorted(eligible, key=lambda entry_id: blake2b(b"%d" % entry_id).digest())[:DRAWN_A_DAY]
    return Draw([entry_id for entry_id in drawn if entry_id not in measured], sorted(measured - set(drawn)))


def add_sample(store: Store, entry_id: int, edits: int) -> None:
    """Unless the entry has been forgotten, or another server has been quicker."""
    row = select(entries.c.id, literal(edits)).where(entries.c.id == entry_id)
    with store.writing() as connection:
        added = upsert(connection.dialect.name, base_samples).from_select(base_samples.c, row)
        connection.execute(added.on_conflict_do_nothing())
        make_stale(connection, [entry_id // BLOCK_ENTRIES])


def drop_samples(store: Store, entry_ids: Collection[int]) -> None:
    if entry_ids:
        with store.writing() as connection:
            connection.execute(delete(base_samples).where(base_samples.c.entry_id.in_(entry_ids)))
            make_stale(connection, {entry_id // BLOCK_ENTRIES for entry_id in entry_ids})
