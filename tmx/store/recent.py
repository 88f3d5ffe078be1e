"""What a memory has learned since one of its revisions."""

from sqlalchemy import BigInteger, bindparam, exists, select

from tmx.store.database import Store
from tmx.store.tables import batches, entries, teaching_entries, tombstones

MOST_RECENT = 200

# Built once, since a translator waits for them.
_MEMORY, _SINCE = bindparam("memory", type_=BigInteger), bindparam("since", type_=BigInteger)
_FORGOTTEN = select(exists().where(tombstones.c.memory_id == _MEMORY, tombstones.c.revision > _SINCE))
_LEARNED = (
    select(entries.c.source, entries.c.start, entries.c.target)
    .select_from(teaching_entries)
    .where(batches.c.memory_id == _MEMORY, batches.c.revision > _SINCE)
    .limit(MOST_RECENT + 1)
)


def learned_since(store: Store, memory_id: int, revision: int) -> list[tuple[str, str | None, str]] | None:
    """Each entry's source, starting text and target. None if there are many, or something was forgotten."""
    given = {"memory": memory_id, "since": revision}
    with store.reading() as connection:
        rows = [(row.source, row.start, row.target) for row in connection.execute(_LEARNED, given)]
        return None if len(rows) > MOST_RECENT or connection.scalar(_FORGOTTEN, given) else rows
