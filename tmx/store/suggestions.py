"""What was shown to editors, kept so that it is known again when their work comes back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import RowMapping, exists, insert, select

from lang.codes import Pair
from tmx.documents.document import Status, Suggestion, Unit
from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.entry import folded, source_key
from tmx.store.memories import Memory, id_for_writing, id_of, memory_of, of_pair
from tmx.store.rows import start_columns, start_of
from tmx.store.tables import memories, suggestions


@dataclass(frozen=True, slots=True)
class Shown:
    id: str
    """Unique among all memories."""
    source: Segment
    suggestion: Suggestion
    document: str = ""
    place: str = ""
    found_as: Status | None = None
    """For a text that the file came with."""


class Start(NamedTuple):
    """A text that stood in a segment when `translate` delivered its file."""

    suggestion: Suggestion
    found_as: Status | None
    shown_at: datetime


@dataclass(slots=True)
class History:
    """What one source has been offered. Where several suggestions fit, the latest is kept."""

    latest: Suggestion | None = None
    by_place: dict[tuple[str, str], Suggestion] = field(default_factory=dict)
    documents: set[str] = field(default_factory=set)
    by_text: dict[str, Suggestion] = field(default_factory=dict)
    """Keyed by folded text."""
    elsewhere: set[str] = field(default_factory=set)
    """Folded texts of the pair's other memories, or of other engines: to be recognised, never stored."""


def record_suggestions(
    store: Store, memory: Memory, shown: Iterable[Shown], file_key: int | None = None
) -> None:
    pending = chunks(map(_columns, shown))
    if first := next(pending, None):
        with store.writing() as connection:
            memory_id = id_for_writing(connection, memory)
            added = insert(suggestions).values(
                memory_id=memory_id, shown_at=datetime.now(UTC), file_key=file_key
            )
            for rows in chain([first], pending):
                connection.execute(added, rows)


def _columns(shown: Shown) -> dict[str, Any]:
    return {
        "uuid": shown.id,
        "source_key": source_key(shown.source),
        "document": shown.document,
        "place": shown.place,
        "found_as": shown.found_as,
        **start_columns(shown.suggestion),
    }


def starts_in_file(
    store: Store, memory: Memory, file_key: int, units: Sequence[Unit]
) -> list[Sequence[Start]]:
    """For each unit, the oldest first."""
    query = select(suggestions).where(
        suggestions.c.file_key == file_key, suggestions.c.memory_id == id_of(memory)
    )
    found: defaultdict[tuple[str, int], list[Start]] = defaultdict(list)
    with store.reading() as connection:
        for row in connection.execute(query.order_by(suggestions.c.id)).mappings():
            start = Start(start_of(row), row["found_as"] and Status(row["found_as"]), row["shown_at"])
            found[row["place"], row["source_key"]].append(start)
    return [found.get((unit.place, source_key(unit.source)), ()) if found else () for unit in units]


def memories_that_translated(store: Store, pair: Pair, file_key: int) -> list[Memory]:
    has_file = exists().where(suggestions.c.file_key == file_key, suggestions.c.memory_id == memories.c.id)
    with store.reading() as connection:
        return list(map(memory_of, connection.execute(select(memories).where(of_pair(pair), has_file))))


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
                if row["found_as"]:
                    _add_found(history, row, suggestion)
                elif row["own"]:
                    history.latest = suggestion
                    history.by_place[row["document"], row["place"]] = suggestion
                    history.documents.add(row["document"])
                    history.by_text[folded(suggestion.target)] = suggestion
                else:
                    history.elsewhere.add(folded(suggestion.target))
    return [found[key] for key in keys]


def _add_found(history: History, row: RowMapping, found: Suggestion) -> None:
    """A text that one file came with was no other file's start, but MT is MT wherever it turns up."""
    if row["own"]:
        history.by_place.setdefault((row["document"], row["place"]), found)
    if found.origin == "mt":
        history.elsewhere.add(folded(found.target))
