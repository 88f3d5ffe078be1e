"""Keeping the dashboard's sums in step with the log, without a post-edit having to wait for them.

The log is counted in blocks of entries. Whatever changes makes some blocks stale, and each of those is taken
out of the sums, counted afresh and put back, in one short transaction. Any process may do that at any time.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cache
from importlib import import_module
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    Select,
    Table,
    Text,
    bindparam,
    case,
    cast,
    delete,
    exists,
    extract,
    func,
    insert,
    literal,
    literal_column,
    select,
    true,
    union_all,
    update,
)

from tmx.store.dashboard.tables import (
    BLOCK_ENTRIES,
    NAME_CHARACTERS,
    SPANS,
    Counts,
    base_samples,
    tally_blocks,
    tally_cells,
    tally_documents,
    tally_marks,
    tally_sums,
)
from tmx.store.database import Store
from tmx.store.tables import batches, entries, memories, tombstones, unscored, visible_entries
from tmx.store.totals import DAY, FILE, FROM_THE_EDITOR, is_counted

_DAY_SECONDS = 24 * 60 * 60

_BLOCK = bindparam("number", type_=BigInteger)
_BLOCK_OF_ENTRY = entries.c.id // BLOCK_ENTRIES

DAY_NUMBER = cast(extract("epoch", DAY), BigInteger) // _DAY_SECONDS + date(1970, 1, 1).toordinal()


def in_block(block: ColumnElement[int] | int) -> ColumnElement[bool]:
    """For entries that are joined to their batches. Unless it is told which, PostgreSQL reads them all."""
    # Adding zero keeps the search to the block's own entries.
    ends = (select(end(entries.c.batch_id + 0)).where(_of_block(block)) for end in (func.min, func.max))
    first, last = (end.correlate(None).scalar_subquery() for end in ends)
    return _of_block(block) & batches.c.id.between(first, last)


def _of_block(block: ColumnElement[int] | int) -> ColumnElement[bool]:
    return (entries.c.id >= block * BLOCK_ENTRIES) & (entries.c.id < (block + 1) * BLOCK_ENTRIES)


def is_counted_in(block: ColumnElement[int] | int) -> ColumnElement[bool]:
    its_files = select(batches.c.file_key).select_from(visible_entries).where(in_block(block))
    return is_counted(batches.c.file_key.in_(its_files.correlate(None)))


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
            _recount(connection, block)
        is_first = False


def make_stale(connection: Connection, blocks: Iterable[int]) -> None:
    if rows := [{"block": block, "stale": True, "unscored": 0, "replaced": 0} for block in blocks]:
        added = upsert(connection.dialect.name, tally_blocks)
        connection.execute(added.on_conflict_do_update(index_elements=["block"], set_={"stale": True}), rows)


def upsert(dialect: str, table: Table) -> Any:
    """An insert that can be told what to do on a conflict."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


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
    now = select(func.count()).select_from(visible_entries).where(unscored, _of_block(tally_blocks.c.block))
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
        own = exists().where(entries.c.memory_id == memory_id, _of_block(tally_blocks.c.block))
        yield from connection.scalars(select(tally_blocks.c.block).where(tally_blocks.c.replaced > 0, own))


def _recount(connection: Connection, block: int) -> None:
    for statement in _recounting(connection.dialect.name):
        connection.execute(statement, {"number": block})


@cache
def _recounting(dialect: str) -> list[Executable]:
    own, cells = in_block(_BLOCK), tally_cells.c.block == _BLOCK
    documents = select(_BLOCK, entries.c.batch_id, entries.c.document).select_from(visible_entries).distinct()
    visible = select(func.count()).select_from(visible_entries).where(own)
    counted = select(func.coalesce(func.sum(tally_cells.c.stored), 0)).where(cells)
    fresh = {
        "stale": False,
        "unscored": visible.where(unscored).scalar_subquery(),
        "replaced": visible.scalar_subquery() - counted.scalar_subquery(),
    }
    return [
        *_summing(dialect, -1),
        delete(tally_cells).where(cells),
        insert(tally_cells).from_select(tally_cells.c.keys(), _cells()),
        *_summing(dialect, 1),
        delete(tally_sums).where(tally_sums.c.stored == literal_column("0")),
        delete(tally_documents).where(tally_documents.c.block == _BLOCK),
        insert(tally_documents).from_select(
            tally_documents.c.keys(), documents.where(own, batches.c.file_key.is_not(None))
        ),
        update(tally_blocks).where(tally_blocks.c.block == _BLOCK).values(fresh),
    ]


def _cells() -> Select[Any]:
    file, translator = (
        func.substr(func.coalesce(name, ""), 1, NAME_CHARACTERS) for name in (FILE, entries.c.author)
    )
    work = batches.c.memory_id, DAY_NUMBER, file, func.coalesce(batches.c.file_key, 0), translator
    counts = _what_counts()
    return (
        select(_BLOCK, *work, *(func.coalesce(func.sum(counts[name]), 0) for name in Counts._fields))
        .select_from(visible_entries.outerjoin(base_samples))
        .where(in_block(_BLOCK), is_counted_in(_BLOCK))
        .group_by(*(literal_column(str(position)) for position in range(2, 2 + len(work))))
    )


def _what_counts() -> dict[str, ColumnElement[int]]:
    """What one entry adds to each of `Counts`."""
    edits, length, words = entries.c.ter_edits, entries.c.ter_length, entries.c.source_words
    timed = (entries.c.seconds > 0) & (entries.c.seconds <= _DAY_SECONDS)
    sampled, origin = base_samples.c.edits.is_not(None), entries.c.start_origin
    counts: dict[str, ColumnElement[int]] = {
        "stored": literal_column("1"),
        "source_words": words,
        "timed_words": case((timed, words)),
        "microseconds": case((timed, cast(func.round(entries.c.seconds * 1e6), BigInteger))),
        "sampled": case((sampled, 1)),
        "sample_edits": case((sampled, edits)),
        "sample_length": case((sampled, length)),
        "base_edits": base_samples.c.edits,
    }
    for kind, of_kind in ("", true()), ("mt_", origin == "mt"), ("match_", origin == "memory"):
        counts |= {
            f"{kind}scored": case((of_kind & edits.is_not(None), 1)),
            f"{kind}unchanged": case((of_kind & (edits == 0), 1)),
            f"{kind}edits": case((of_kind, edits)),
            f"{kind}length": case((of_kind, length)),
        }
    return counts


def _summing(dialect: str, sign: int) -> Iterator[Executable]:
    """Adds a block's cells to the sums, or takes them away."""
    cell, nothing = tally_cells.c, (literal_column("''", Text), literal_column("0", BigInteger))
    spans = union_all(*(select(literal(span).label("span")) for span in SPANS)).subquery()
    names = {"all": nothing, "translator": (cell.translator, nothing[1]), "file": (cell.file, cell.file_key)}
    for breakdown, name in names.items():
        key = cell.memory_id, literal(breakdown), spans.c.span, cell.day // spans.c.span, *name
        rows = (
            select(*key, *(sign * func.sum(cell[count]) for count in Counts._fields))
            .join_from(tally_cells, spans, true())
            .where(cell.block == _BLOCK)
            .group_by(*(literal_column(str(position + 1)) for position in range(len(key))))
        )
        added = upsert(dialect, tally_sums).from_select(tally_sums.c.keys(), rows)
        sums = {count: tally_sums.c[count] + added.excluded[count] for count in Counts._fields}
        yield added.on_conflict_do_update(index_elements=tally_sums.primary_key, set_=sums)
