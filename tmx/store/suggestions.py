"""What was shown to editors, kept so that it is known again when their work comes back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import insert, select

from tmx.documents.document import Suggestion
from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.entry import folded, source_key
from tmx.store.memories import Memory, id_for_writing, id_of, of_pair
from tmx.store.rows import start_columns, start_of
from tmx.store.tables import memories, suggestions


@dataclass(frozen=True, slots=True)
class Shown:
    id: str
    """A UUID."""
    source: Segment
    suggestion: Suggestion
    document: str = ""
    place: str = ""


@dataclass(slots=True)
class History:
    """What one source has been offered. Where several suggestions fit, the latest is kept."""

    latest: Suggestion | None = None
    by_place: dict[tuple[str, str], Suggestion] = field(default_factory=dict)
    by_text: dict[str, Suggestion] = field(default_factory=dict)
    """Keyed by folded text."""
    elsewhere: set[str] = field(default_factory=set)
    """Folded texts shown under the pair's other memories: to be recognised, never to be stored here."""


def record_suggestions(store: Store, memory: Memory, shown: Sequence[Shown]) -> None:
    if not shown:
        return
    rows = [
        {
            "uuid": one.id,
            "source_key": source_key(one.source),
            "document": one.document,
            "place": one.place,
            **start_columns(one.suggestion),
        }
        for one in shown
    ]
    with store.writing() as connection:
        common = {"memory_id": id_for_writing(connection, memory), "shown_at": datetime.now(UTC)}
        connection.execute(insert(suggestions).values(common), rows)


def suggestions_by_id(store: Store, memory: Memory, ids: Iterable[str]) -> dict[str, Suggestion]:
    """Those of `ids` that were shown under this memory."""
    # Adding zero keeps SQLite from walking the whole memory by its index.
    query = select(suggestions).where(suggestions.c.memory_id + 0 == id_of(memory))
    with store.reading() as connection:
        return {
            row["uuid"]: start_of(row)
            for chunk in chunks(ids)
            for row in connection.execute(query.where(suggestions.c.uuid.in_(chunk))).mappings()
        }


def histories(store: Store, memory: Memory, sources: Sequence[Segment]) -> list[History]:
    keys = [source_key(source) for source in sources]
    query = (
        select(suggestions, (suggestions.c.memory_id == id_of(memory)).label("own"))
        .where(suggestions.c.memory_id.in_(select(memories.c.id).where(of_pair(memory.pair))))
        .order_by(suggestions.c.id)
    )
    found: defaultdict[int, History] = defaultdict(History)
    with store.reading() as connection:
        for chunk in chunks(set(keys)):
            for row in connection.execute(query.where(suggestions.c.source_key.in_(chunk))).mappings():
                history, suggestion = found[row["source_key"]], start_of(row)
                if row["own"]:
                    history.latest = suggestion
                    history.by_place[row["document"], row["place"]] = suggestion
                    history.by_text[folded(suggestion.target)] = suggestion
                else:
                    history.elsewhere.add(folded(suggestion.target))
    return [found[key] for key in keys]
