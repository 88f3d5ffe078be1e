"""Taking a block out of the sums, counting it afresh and putting it back, all in SQL."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Executable,
    Select,
    Text,
    bindparam,
    case,
    cast,
    delete,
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

from tmx.store.dashboard.blocks import in_block, is_counted_in
from tmx.store.dashboard.tables import (
    NAME_CHARACTERS,
    SPANS,
    Counts,
    base_samples,
    tally_blocks,
    tally_cells,
    tally_documents,
    tally_sums,
)
from tmx.store.database import upsert
from tmx.store.tables import batches, entries, unscored, visible_entries
from tmx.store.totals import DAY, FILE

_DAY_SECONDS = 24 * 60 * 60
_BLOCK = bindparam("number", type_=BigInteger)
DAY_NUMBER = cast(extract("epoch", DAY), BigInteger) // _DAY_SECONDS + date(1970, 1, 1).toordinal()


def recount(connection: Connection, block: int) -> None:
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
