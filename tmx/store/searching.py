"""What a search index reads: the changes since a revision, and the text of the entries that it finds."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, bindparam, exists, select

from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.rows import segment_of
from tmx.store.tables import batches, entries, memories, teaching_entries, tombstones

_STREAMED_ROWS = 500

# Built once, since building a query takes longer than running it.
_MEMORY, _SINCE = bindparam("memory", type_=BigInteger), bindparam("since", type_=BigInteger)
_STATE = select(
    memories.c.revision, exists().where(tombstones.c.memory_id == _MEMORY, tombstones.c.revision > _SINCE)
).where(memories.c.id == _MEMORY)
_ADDED = (
    select(entries.c.id, entries.c.search_record, entries.c.search_terms)
    .select_from(teaching_entries)
    .where(batches.c.memory_id == _MEMORY, batches.c.revision > _SINCE)
    .execution_options(yield_per=_STREAMED_ROWS)
)
_PAIRS = select(
    entries.c.id, entries.c.source, entries.c.source_codes, entries.c.target, entries.c.target_codes
).where(entries.c.id.in_(bindparam("ids", expanding=True)))


class Changes(NamedTuple):
    revision: int
    from_start: bool
    """Something has been forgotten, so the rows are all that the memory has left."""
    rows: Iterable[Sequence[Sequence[Any]]]
    """Chunks of each entry's id, search record and search terms."""


@contextmanager
def changes_since(store: Store, memory_id: int, revision: int) -> Iterator[Changes]:
    with store.reading() as connection:
        state = connection.execute(_STATE, {"memory": memory_id, "since": revision}).first()
        latest, from_start = state or (0, True)
        with connection.execute(
            _ADDED, {"memory": memory_id, "since": 0 if from_start else revision}
        ) as rows:
            yield Changes(latest, from_start, rows.partitions())


def pairs_by_id(store: Store, ids: Iterable[int]) -> dict[int, tuple[Segment, Segment]]:
    with store.reading() as connection:
        return {
            entry_id: (segment_of(source, source_codes), segment_of(target, target_codes))
            for chunk in chunks(ids)
            for entry_id, source, source_codes, target, target_codes in connection.execute(
                _PAIRS, {"ids": chunk}
            )
        }
