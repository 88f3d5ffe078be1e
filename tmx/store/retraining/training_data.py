"""What a memory has to train on."""

from sqlalchemy import select

from tmx.store.database import Store
from tmx.store.matches import CURRENT_LAST
from tmx.store.memories import Memory, id_of
from tmx.store.tables import batches, entries, teaching_entries


def current_ids(store: Store, memory: Memory) -> list[int]:
    """The entries that are their source's current translation, oldest first by their own dates."""
    own = select(entries.c.source_key, entries.c.id).select_from(teaching_entries)
    own = own.where(batches.c.memory_id == id_of(memory))
    with store.reading() as connection:
        current = set(
            {row.source_key: row.id for row in connection.execute(own.order_by(*CURRENT_LAST))}.values()
        )
        by_date = connection.execute(own.order_by(entries.c.edited_at.nulls_first(), entries.c.id))
        return [entry_id for _, entry_id in by_date if entry_id in current]
