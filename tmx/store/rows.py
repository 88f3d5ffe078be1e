"""Entries and suggestions as rows, and back."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import RowMapping

from tmx.documents.document import Suggestion
from tmx.fuzzy.features import comparable, search_columns
from tmx.segment import Segment, Tag, TagKind
from tmx.store.entry import Effort, Entry, source_key

Codes = Sequence[Sequence[Any]]


def codes_of(segment: Segment) -> Codes | None:
    """Each tag with its offset in the text."""
    codes, offset = [], 0
    for part in segment.parts:
        if isinstance(part, str):
            offset += len(part)
        else:
            codes.append([offset, part.kind.value, part.name, part.code, part.markup])
    return codes or None


def segment_of(text: str, codes: Codes | None) -> Segment:
    if not codes:
        return Segment((text,) if text else ())
    parts: list[str | Tag] = []
    end = 0
    for offset, kind, name, code, markup in codes:
        parts += [text[end:offset], Tag(TagKind(kind), name, code, markup)]
        end = offset
    return Segment.of([*parts, text[end:]])


def start_columns(start: Suggestion | None) -> dict[str, Any]:
    return {
        "start": start and start.target.text,
        "start_codes": start and codes_of(start.target),
        "start_origin": start and start.origin,
        "start_engine": start and start.engine,
    }


def start_of(row: RowMapping) -> Suggestion:
    return Suggestion(segment_of(row["start"], row["start_codes"]), row["start_origin"], row["start_engine"])


def effort_columns(effort: Effort | None) -> dict[str, Any]:
    edits, length, settings = effort or (None, None, None)
    return {"ter_edits": edits, "ter_length": length, "ter_settings": settings}


def effort_of(row: RowMapping) -> Effort | None:
    return (
        None if row["ter_edits"] is None else Effort(row["ter_edits"], row["ter_length"], row["ter_settings"])
    )


def entry_columns(entry: Entry) -> dict[str, Any]:
    source, key = entry.source.text, source_key(entry.source)
    return {
        "source_key": key,
        "source": source,
        "source_codes": codes_of(entry.source),
        "source_words": len(source.split()),
        "source_tag": entry.source_tag,
        "target": entry.target.text,
        "target_codes": codes_of(entry.target),
        "target_tag": entry.target_tag,
        "seconds": entry.seconds,
        "author": entry.author,
        "document": entry.document,
        "place": entry.place,
        "reviewed": entry.reviewed,
        "edited_at": entry.edited_at,
        "properties": entry.properties,
        "correction": entry.correction,
        "continued": entry.continued,
        "search_target": comparable(entry.target.text).encode(errors="replace"),
        **search_columns(entry, key),
        **start_columns(entry.start),
        **effort_columns(entry.effort),
    }


def entry_of(row: RowMapping) -> Entry:
    return Entry(
        source=segment_of(row["source"], row["source_codes"]),
        target=segment_of(row["target"], row["target_codes"]),
        source_tag=row["source_tag"],
        target_tag=row["target_tag"],
        start=None if row["start"] is None else start_of(row),
        effort=effort_of(row),
        seconds=row["seconds"],
        author=row["author"],
        document=row["document"],
        place=row["place"],
        reviewed=row["reviewed"],
        edited_at=row["edited_at"],
        properties=row["properties"],
        correction=row["correction"],
        continued=row["continued"],
    )
