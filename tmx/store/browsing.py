"""A memory's current translations, the latest stored first, and those among them that hold a phrase."""

import time
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, LargeBinary, func, literal, or_, select, true

from tmx.fuzzy.features import RECORD, comparable
from tmx.store.database import CHUNK_ROWS, Store
from tmx.store.entry import Entry
from tmx.store.matches import current_by_key
from tmx.store.memories import Memory, Readable
from tmx.store.rows import entry_of
from tmx.store.tables import batches, entries, teaching_entries

SEARCH_SECONDS = 3.0
_IDS_A_QUERY = 50_000
"""The clock is read between two queries."""
LAST_ID = (1 << 63) - 1


class Side(StrEnum):
    SOURCE = "source"
    TARGET = "target"
    BOTH = "both"


class Search(NamedTuple):
    phrase: str = ""
    """Empty for every entry."""
    side: Side = Side.BOTH

    def on(self, side: Side) -> str:
        """The folded phrase, if it is looked for on that side."""
        return comparable(self.phrase) if self.side in (side, Side.BOTH) else ""


class Stored(NamedTuple):
    id: int
    memory: Memory
    entry: Entry
    file_name: str | None


class Page(NamedTuple):
    found: list[Stored]
    before: int | None
    """Where to go on in the memory that was read last. None when nothing is left."""


def browse(store: Store, memories: Sequence[Readable], search: Search, most: int, before: int | None) -> Page:
    """Each memory answers for the sources that no earlier one has. When time is up, the page ends early."""
    deadline = time.monotonic() + SEARCH_SECONDS
    found: list[Stored] = []
    with store.reading() as connection:
        for tier, readable in enumerate(memories):
            ids: list[int] = []
            earlier = [one.id for one in memories[:tier]]
            for some, rest in _current_ids(connection, readable.id, earlier, search, before or LAST_ID):
                ids += some
                room = most - len(found)
                if len(ids) > room or (rest and time.monotonic() > deadline):
                    found += _stored(connection, readable.memory, ids[:room])
                    return Page(found, ids[room] + 1 if len(ids) > room else rest)
            found += _stored(connection, readable.memory, ids)
    return Page(found, None)


def stored_entries(connection: Connection, memory: Memory, *which: ColumnElement[bool]) -> list[Stored]:
    """Those that teach, the latest stored first."""
    query = select(entries, batches.c.file_name).select_from(teaching_entries).where(*which)
    rows = sorted(connection.execute(query).mappings(), key=lambda row: -row["id"])
    return [Stored(row["id"], memory, entry_of(row), row["file_name"]) for row in rows]


def _stored(connection: Connection, memory: Memory, ids: list[int]) -> list[Stored]:
    return stored_entries(connection, memory, entries.c.id.in_(ids))


def _current_ids(
    connection: Connection, memory_id: int, earlier: Sequence[int], search: Search, before: int
) -> Iterator[tuple[list[int], int | None]]:
    """Step by step: the ids that fit, and the id below which there is more to read."""
    own = entries.c.memory_id == memory_id
    holding = select(entries.c.id, entries.c.source_key).where(own, _holds(connection, search))
    holding = holding.order_by(entries.c.id.desc()).limit(CHUNK_ROWS)
    current: dict[int, int] = {}
    asked: set[int] = set()

    def highest_below(limit: int) -> int | None:
        return connection.scalar(select(func.max(entries.c.id)).where(own, entries.c.id < limit))

    top = highest_below(before)
    while top:
        bottom = top - _IDS_A_QUERY
        rows = connection.execute(holding.where(entries.c.id.between(bottom, top))).all()
        keys = {row.source_key for row in rows} - asked
        asked |= keys
        for other in earlier:
            keys -= current_by_key(connection, other, keys).keys()
        current |= current_by_key(connection, memory_id, keys)
        top = highest_below(rows[-1].id if len(rows) == CHUNK_ROWS else bottom)
        yield [row.id for row in rows if current.get(row.source_key) == row.id], top and top + 1


def _holds(connection: Connection, search: Search) -> ColumnElement[bool]:
    """Folded bytes are compared, since the two databases disagree about letter case."""
    position = func.instr if connection.dialect.name == "sqlite" else func.pg_catalog.position
    texts: dict[Side, ColumnElement[Any]] = {
        Side.SOURCE: func.substr(entries.c.search_record, RECORD.itemsize + 1),
        Side.TARGET: entries.c.search_target,
    }
    found = [
        position(text, literal(phrase.encode(errors="replace"), LargeBinary)) > 0
        for side, text in texts.items()
        if (phrase := search.on(side))
    ]
    return or_(*found) if found else true()
