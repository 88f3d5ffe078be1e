"""The post-edits from which terms are suggested."""

from sqlalchemy import select

from tmx.store.database import CHUNK_ROWS, Store
from tmx.store.memories import Memory, id_of
from tmx.store.tables import batches, entries, teaching_entries


def latest_edits_of_mt(store: Store, memory: Memory, most: int) -> list[tuple[str, str, str]]:
    """Source, MT and target. A source counts once: its latest MT, and what that has become by now."""
    query = (
        select(
            entries.c.source_key, entries.c.source, entries.c.start, entries.c.start_origin, entries.c.target
        )
        .select_from(teaching_entries)
        .where(batches.c.memory_id == id_of(memory), entries.c.start.is_not(None) | entries.c.correction)
        .order_by(entries.c.id.desc())
        .execution_options(yield_per=CHUNK_ROWS)
    )
    edits: dict[int, tuple[str, str, str]] = {}
    revised: dict[int, str] = {}
    with store.reading() as connection, connection.execute(query) as rows:
        for key, source, start, origin, target in rows:
            if origin != "mt":
                revised.setdefault(key, target)
            elif key not in edits:
                edits[key] = source, start, revised.get(key, target)
                if len(edits) == most:
                    break
    return list(edits.values())
