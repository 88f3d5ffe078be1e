"""Handed-back documents as they stood, with the segments that were not learned too."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, RowMapping, insert, select

from tmx.documents.document import Status, Suggestion
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.entry import Effort, Skip, source_key
from tmx.store.memories import NAMING, Memory, id_of, memory_of
from tmx.store.rows import codes_of, effort_of, segment_of, start_columns, start_of
from tmx.store.tables import batches, entries, memories, returned_segments, visible_entries


@dataclass(frozen=True, slots=True)
class Returned:
    document: str
    place: str
    source: Segment
    """Without tags."""
    start: Suggestion | None
    target: Segment
    status: Status
    skip: Skip | None
    """None for a person's finished work."""
    author: str | None


@dataclass(frozen=True)
class HandBack:
    file_key: int
    pass_number: int
    file_name: str
    stored_at: datetime
    segments: list[Returned]


class KnownFile(NamedTuple):
    memory: Memory
    file_key: int


def returned_columns(segment: Returned) -> dict[str, Any]:
    return {
        "source_key": source_key(segment.source),
        "document": segment.document,
        "place": segment.place,
        "status": segment.status,
        "skip": segment.skip,
        "author": segment.author,
        "source": segment.source.text,
        "target": segment.target.text,
        "target_codes": codes_of(segment.target),
        **start_columns(segment.start),
    }


def add_returned(connection: Connection, batch_id: int, rows: list[dict[str, Any]]) -> None:
    connection.execute(insert(returned_segments).values(batch_id=batch_id), rows)


def passes_of(store: Store, file: KnownFile, with_staged: bool = False) -> list[HandBack]:
    """The latest hand-back of each pass, in the order of the passes."""
    query = select(batches).where(
        batches.c.file_key == file.file_key, batches.c.memory_id == id_of(file.memory)
    )
    if not with_staged:
        query = query.where(batches.c.revision.is_not(None))
    with store.reading() as connection:
        latest = {batch.pass_number: batch for batch in connection.execute(query.order_by(batches.c.id))}
        return [
            HandBack(file.file_key, number, batch.file_name, batch.stored_at, _segments(connection, batch.id))
            for number, batch in sorted(latest.items())
        ]


def files_by_key(store: Store, file_key: int) -> list[KnownFile]:
    return _files(store, batches.c.file_key == file_key)


def files_by_name(store: Store, name: str) -> list[KnownFile]:
    """By a name under which it was handed back, or by that of its original."""
    of_original = select(returned_segments.c.batch_id).where(returned_segments.c.document == name)
    return _files(store, (batches.c.file_name == name) | batches.c.id.in_(of_original))


def efforts_in(store: Store, file: KnownFile) -> dict[tuple[str, str], Effort | None]:
    """Those that have been counted already, by starting and final text."""
    counts = entries.c.ter_edits, entries.c.ter_length, entries.c.ter_settings
    query = (
        select(entries.c.start, entries.c.target, *counts)
        .select_from(visible_entries)
        .where(batches.c.file_key == file.file_key, batches.c.memory_id == id_of(file.memory))
    )
    with store.reading() as connection:
        return {(row["start"], row["target"]): effort_of(row) for row in connection.execute(query).mappings()}


def _files(store: Store, which: ColumnElement[bool]) -> list[KnownFile]:
    query = (
        select(*NAMING, batches.c.file_key)
        .join_from(batches, memories)
        .where(which, batches.c.file_key.is_not(None), batches.c.revision.is_not(None))
        .distinct()
    )
    with store.reading() as connection:
        return [KnownFile(memory_of(row), row.file_key) for row in connection.execute(query)]


def _segments(connection: Connection, batch_id: int) -> list[Returned]:
    query = select(returned_segments).where(returned_segments.c.batch_id == batch_id)
    return list(map(_returned, connection.execute(query.order_by(returned_segments.c.position)).mappings()))


def _returned(row: RowMapping) -> Returned:
    return Returned(
        row["document"],
        row["place"],
        segment_of(row["source"], None),
        None if row["start"] is None else start_of(row),
        segment_of(row["target"], row["target_codes"]),
        Status(row["status"]),
        row["skip"] and Skip(row["skip"]),
        row["author"],
    )
