"""The segments of an uploaded document, and finding them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, select

from tmx.documents.document import Suggestion
from tmx.fuzzy.features import comparable
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.entry import source_key
from tmx.store.rows import codes_of, segment_of, start_columns, start_of
from tmx.store.web_editor.tables import document_segments as segments


class State(StrEnum):
    LOCKED = "locked"
    EMPTY = "empty"
    SUGGESTED = "suggested"
    """Tashih's own text, which nobody has touched."""
    REPEATED = "repeated"
    """The text that was confirmed for the same source elsewhere in the document."""
    DRAFT = "draft"
    """An unconfirmed text that the file came with."""
    REJECTED = "rejected"
    EDITED = "edited"
    """A person's text that is not confirmed."""
    CONFIRMED = "confirmed"
    REVIEWED = "reviewed"


FOLLOWS_THE_MODEL = (State.EMPTY, State.SUGGESTED)
UNTOUCHED = (*FOLLOWS_THE_MODEL, State.REPEATED)
FINISHED = (State.CONFIRMED, State.REVIEWED)

IN_ITS_TURN = 0
"""The `due` of a segment that nobody is looking at."""


@dataclass(frozen=True, slots=True)
class Row:
    position: int
    """From 1."""
    original: str
    """With `place`, as its post-edits name it."""
    place: str
    source: Segment
    state: State
    target: Segment = field(default_factory=Segment)
    start: Suggestion | None = None
    revised: Segment | None = None
    """The finished text that a reviser found."""
    warnings: Sequence[str] = ()
    uncertain: Sequence[Sequence[int]] = ()
    """Spans of a suggestion, in which a tag counts as one character."""
    confidence: float | None = None
    stamp: str | None = None
    """Set once Tashih answers for the start: what it knew when it last made or checked it."""
    due: int | None = None
    """While it waits for a suggestion, or for the check of one. The higher goes first."""
    version: str = ""
    """The id of a person's last change."""
    revision: int = 0
    """The document's, at the last change by anyone."""
    author: str | None = None
    edited_at: datetime | None = None
    seconds: float = 0
    """Of the author's work since the text that it is measured from."""


@dataclass(frozen=True)
class Filter:
    states: Collection[State] = ()
    confidence_below: float | None = None
    text: str = ""


def text_columns(row: Row) -> dict[str, Any]:
    """All that can change, but for the revision."""
    return {
        "state": row.state,
        "target": row.target.text,
        "target_codes": codes_of(row.target),
        **start_columns(row.start),
        "revised": row.revised and row.revised.text,
        "revised_codes": row.revised and codes_of(row.revised),
        "warnings": list(row.warnings) or None,
        "uncertain": list(row.uncertain) or None,
        "confidence": row.confidence,
        "stamp": row.stamp,
        "due": row.due,
        "version": row.version,
        "author": row.author,
        "edited_at": row.edited_at,
        "seconds": row.seconds,
    }


def row_columns(row: Row) -> dict[str, Any]:
    return {
        "position": row.position,
        "original": row.original,
        "place": row.place,
        "source_key": source_key(row.source),
        "source": row.source.text,
        "source_codes": codes_of(row.source),
        **text_columns(row),
    }


def rows_where(
    connection: Connection,
    document_id: int,
    *which: ColumnElement[bool],
    order: Iterable[ColumnElement[Any]] = (),
    most: int | None = None,
) -> list[Row]:
    query = select(segments).where(segments.c.document_id == document_id, *which)
    found = connection.execute(query.order_by(*order, segments.c.position).limit(most))
    return list(map(_row, found.mappings()))


def rows_at(store: Store, document_id: int, positions: Collection[int]) -> list[Row]:
    with store.reading() as connection:
        return rows_where(connection, document_id, segments.c.position.in_(positions))


def all_rows(store: Store, document_id: int) -> list[Row]:
    with store.reading() as connection:
        return rows_where(connection, document_id)


def changed_since(store: Store, document_id: int, revision: int) -> list[int]:
    query = select(segments.c.position).where(
        segments.c.document_id == document_id, segments.c.revision > revision
    )
    with store.reading() as connection:
        return list(connection.scalars(query))


def positions_where(store: Store, document_id: int, wanted: Filter) -> list[int]:
    query = select(*segments.c["position", "source", "target"]).where(segments.c.document_id == document_id)
    if wanted.states:
        query = query.where(segments.c.state.in_(wanted.states))
    if wanted.confidence_below is not None:
        query = query.where(segments.c.confidence < wanted.confidence_below)
    # Neither database folds Turkish case.
    text = comparable(wanted.text)
    with store.reading() as connection:
        return [
            position
            for position, source, target in connection.execute(query.order_by(segments.c.position))
            if not text or text in comparable(source) or text in comparable(target)
        ]


def translated_rows(store: Store, document_id: int) -> Sequence[tuple[int, str, int, bool]]:
    """Of each with a target: its position, state and revision, and whether it was stored with warnings."""
    query = select(*segments.c["position", "state", "revision"], segments.c.warnings.is_not(None)).where(
        segments.c.document_id == document_id,
        (segments.c.target != "") | segments.c.target_codes.is_not(None),
    )
    with store.reading() as connection:
        return [tuple(row) for row in connection.execute(query)]


def _row(row: RowMapping) -> Row:
    return Row(
        row["position"],
        row["original"],
        row["place"],
        segment_of(row["source"], row["source_codes"]),
        State(row["state"]),
        segment_of(row["target"], row["target_codes"]),
        None if row["start"] is None else start_of(row),
        None if row["revised"] is None else segment_of(row["revised"], row["revised_codes"]),
        row["warnings"] or (),
        row["uncertain"] or (),
        row["confidence"],
        row["stamp"],
        row["due"],
        row["version"],
        row["revision"],
        row["author"],
        row["edited_at"],
        row["seconds"],
    )
