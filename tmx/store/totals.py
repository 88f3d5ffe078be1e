"""What memories hold, and how much editing went into it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Date, case, exists, func, select

from tmx.store.database import CHUNK_ROWS, Store
from tmx.store.entry import Entry
from tmx.store.memories import Memory, id_of, memory_of
from tmx.store.rows import entry_of
from tmx.store.tables import batches, entries, memories, teaching_entries, unscored, visible_entries
from tmx.store.web_editor.tables import EDIT_ID_PREFIX


@dataclass(slots=True)
class Totals:
    """Counts, which can be added up where rates cannot."""

    stored: int = 0
    scored: int = 0
    source_words: int = 0
    edits: int = 0
    reference_length: int = 0
    seconds: float | None = None

    def add(self, other: "Totals") -> None:
        self.stored += other.stored
        self.scored += other.scored
        self.source_words += other.source_words
        self.edits += other.edits
        self.reference_length += other.reference_length
        if other.seconds is not None:
            self.seconds = (self.seconds or 0) + other.seconds


class Work(NamedTuple):
    file: str | None
    file_key: int | None
    translator: str | None
    origin: str | None
    engine: str | None
    day: date
    """In UTC. For an undated entry, the day on which it was stored."""


class ImportSummary(NamedTuple):
    id: int
    file: str
    stored_at: datetime
    segments: int
    teaches: bool


FILE = func.coalesce(func.nullif(entries.c.document, ""), batches.c.file_name)
DAY = func.date(func.coalesce(entries.c.edited_at, batches.c.stored_at), type_=Date)
_FILE = FILE.label("file")
FROM_THE_EDITOR = entries.c.edit_id.startswith(EDIT_ID_PREFIX)


def is_counted(hand_backs: ColumnElement[bool]) -> ColumnElement[bool]:
    """False for a correction, and for an entry that another continues, repeats or replaces in one pass.

    `hand_backs` narrows the search for those others, to batches that include all of the entry's own file.
    """
    one_pass = batches.c.file_key, batches.c.memory_id, batches.c.pass_number
    last_of_each_pass = (
        select(func.max(entries.c.id))
        .select_from(visible_entries)
        .where(hand_backs)
        .group_by(*one_pass, entries.c.place, entries.c.source_key)
        .correlate(None)
    )
    twin, its_batch = entries.alias(), batches.alias()
    taught_since = exists().where(
        *(twin.c[name] == entries.c[name] for name in ("memory_id", "source_key", "start", "target")),
        its_batch.c.id == twin.c.batch_id,
        its_batch.c.teaches,
        its_batch.c.revision > batches.c.revision,
    )
    later = entries.alias()
    # The later one holds the seconds of both.
    confirmed_again = exists().where(
        *(later.c[name] == entries.c[name] for name in ("memory_id", "source_key", "document", "place")),
        *(
            later.c[name].is_not_distinct_from(entries.c[name])
            for name in ("author", "start", "start_origin")
        ),
        later.c.edit_id.startswith(EDIT_ID_PREFIX),
        later.c.id + 0 > entries.c.id,
    )
    return ~(entries.c.correction | entries.c.continued) & case(
        (FROM_THE_EDITOR, ~confirmed_again),
        (batches.c.file_key.is_not(None), entries.c.id.in_(last_of_each_pass)),
        else_=batches.c.teaches | ~taught_since,
    )


def _counted(memory: Memory) -> ColumnElement[bool]:
    own = batches.c.memory_id == id_of(memory)
    return own & is_counted(own & batches.c.file_key.is_not(None))


def totals_by_work(store: Store, memory: Memory) -> Iterator[tuple[Work, Totals]]:
    day = DAY.label("day")
    work = (_FILE, batches.c.file_key, entries.c.author, entries.c.start_origin, entries.c.start_engine, day)
    counts = (entries.c.source_words, entries.c.ter_edits, entries.c.ter_length)
    query = (
        select(*work, func.count(), func.count(entries.c.ter_edits))
        .add_columns(*(func.coalesce(func.sum(count), 0) for count in counts), func.sum(entries.c.seconds))
        .select_from(visible_entries)
        .where(_counted(memory))
        .group_by(*work)
    )
    with store.reading() as connection:
        for row in connection.execute(query):
            yield Work(*row[: len(work)]), Totals(*row[len(work) :])


def entries_with_files(store: Store, memory: Memory) -> Iterator[tuple[Entry, str | None, int | None]]:
    """Streamed, in the order in which they were stored."""
    query = select(entries, _FILE, batches.c.file_key).select_from(visible_entries).where(_counted(memory))
    with store.reading() as connection:
        streamed = query.order_by(entries.c.id).execution_options(yield_per=CHUNK_ROWS)
        for row in connection.execute(streamed).mappings():
            yield entry_of(row), row["file"], row["file_key"]


def file_labels(store: Store, memory: Memory) -> dict[tuple[str | None, int | None], str]:
    query = (
        select(entries.c.document, batches.c.file_key, batches.c.file_name)
        .select_from(visible_entries)
        .where(batches.c.memory_id == id_of(memory), batches.c.file_key.is_not(None))
        .group_by(batches.c.id, entries.c.document)
        .order_by(batches.c.id)
    )
    with store.reading() as connection:
        return labelled(connection.execute(query).all())


def labelled(documents: Sequence[Sequence[Any]]) -> dict[tuple[str | None, int | None], str]:
    """One name for a handed-back file that has been renamed, and two for two files of one name.

    Each of the `documents` comes with its file's key and name, in the order in which they were handed back.
    """
    rows = list(dict.fromkeys(map(tuple, reversed(documents))))[::-1]
    last_names = {key: file_name for _, key, file_name in rows}
    labels = {}
    numbers_by_name: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for document, key, file_name in rows:
        name = last_names[key] if document == file_name else document
        numbers = numbers_by_name[name]
        number = numbers.setdefault(key, len(numbers) + 1)
        labels[document, key] = name if number == 1 else f"{name} ({number})"
    return labels


def awaiting_scores(store: Store) -> set[Memory]:
    """The memories with a long segment whose TER is still to be counted."""
    # Adding zero makes SQLite use the small index of unscored rows.
    owners = select(entries.c.memory_id + 0).select_from(visible_entries).where(unscored)
    with store.reading() as connection:
        return set(map(memory_of, connection.execute(select(memories).where(memories.c.id.in_(owners)))))


def count_entries(store: Store, memory: Memory) -> int:
    query = select(func.count()).select_from(teaching_entries).where(batches.c.memory_id == id_of(memory))
    with store.reading() as connection:
        return connection.execute(query).scalar_one()


def imports_of(store: Store, memory: Memory) -> list[ImportSummary]:
    size = select(func.count()).where(entries.c.batch_id == batches.c.id).scalar_subquery()
    query = (
        select(batches.c.id, batches.c.file_name, batches.c.stored_at, size, batches.c.teaches)
        .where(batches.c.memory_id == id_of(memory))
        .where(batches.c.file_name.is_not(None), batches.c.revision.is_not(None))
        .order_by(batches.c.id)
    )
    with store.reading() as connection:
        return [ImportSummary(*row) for row in connection.execute(query)]
