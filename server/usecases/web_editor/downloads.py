"""An uploaded document in its own format, as it now stands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import cast
from uuid import uuid4

from server.workspace import Workspace
from tmx.documents.document import BilingualDocument, Document, Edit, Status, Unit
from tmx.documents.identity import file_key
from tmx.documents.in_memory import as_path
from tmx.documents.reading import open_document
from tmx.errors import Conflict, InputError
from tmx.segment import Segment
from tmx.store.entry import folded
from tmx.store.suggestions import Shown, Start, record_suggestions, starts_in_file
from tmx.store.web_editor.documents import StoredDocument, content_of
from tmx.store.web_editor.rows import UNTOUCHED, Row, State, all_rows

_OUR_ORIGINS = ("mt", "memory", "copy")
_STATUSES = {State.CONFIRMED: Status.CONFIRMED, State.REVIEWED: Status.REVIEWED}
_NAMED_BY_THEIR_TOOL = (".sdlxliff", ".mqxliff", ".mqxlz", ".sdlppx", ".sdlrpx")


def download_document(workspace: Workspace, document: StoredDocument, notes: bool = True) -> bytes:
    """As `translate` does, it records the starting texts, by which `learn` knows the file again."""
    if document.fault:
        raise InputError(document.fault)
    store = workspace.store
    file = open_document(as_path(document.name, content_of(store, document.id)), document.languages)
    placed = list(_with_units(all_rows(store, document.id), file, document.name))
    if file.is_bilingual and not notes:
        cast(BilingualDocument, file).without_notes()
    for row, unit in placed:
        _write(file, unit, row, document)
    content = file.to_bytes(document.languages.target)
    if file.is_bilingual:
        key = file_key(file.units)
        recorded = starts_in_file(store, document.memory, key, [unit for _, unit in placed])
        record_suggestions(store, document.memory, _new_starts(document, placed, recorded), key)
    return content


def download_name(document: StoredDocument) -> str:
    """Not the original's, which the translation would overwrite, unless a CAT tool needs that name."""
    path = PurePosixPath(document.name)
    mark = f".{document.languages.target}"
    if path.suffix.lower() in _NAMED_BY_THEIR_TOOL or path.stem.endswith(mark):
        return document.name
    return path.stem + mark + (".po" if path.suffix.lower() == ".pot" else path.suffix)


def _with_units(rows: Sequence[Row], file: Document, name: str) -> Iterator[tuple[Row, Unit]]:
    units = {unit.place: unit for unit in file.units}
    for row in rows:
        unit = units.get(row.place)
        if unit is None or str(unit.source) != str(row.source):
            raise Conflict(f"{name}: this version of Tashih cuts it otherwise; upload it again to refill it")
        yield row, unit


def _write(file: Document, unit: Unit, row: Row, document: StoredDocument) -> None:
    # An empty segment with a version is one whose translation has been forgotten.
    is_blanked = row.state is State.EMPTY and unit.status is not Status.EMPTY
    is_edited = bool(row.version) and (row.state not in UNTOUCHED or is_blanked)
    if row.start and _is_made_here(row, unit) and (file.is_bilingual or not is_edited):
        file.fill(unit, replace(row.start, notes=() if is_edited else tuple(row.warnings)))
    if is_edited:
        status = _STATUSES.get(row.state, Status.DRAFT)
        file.edit(unit, Edit(row.target, status, row.author or "", row.edited_at or document.uploaded_at))


def _is_made_here(row: Row, unit: Unit) -> bool:
    """Whether the starting text is a suggestion that the uploaded file does not hold."""
    if row.stamp is None or row.start is None or row.start.origin not in _OUR_ORIGINS:
        return False
    return unit.status is Status.EMPTY or folded(row.start.target) != folded(unit.target or Segment())


def _new_starts(
    document: StoredDocument, placed: Sequence[tuple[Row, Unit]], recorded: Sequence[Sequence[Start]]
) -> Iterator[Shown]:
    prefix = f"{document.id_prefix}{uuid4()}/"
    for (row, unit), starts in zip(placed, recorded, strict=True):
        if row.start and folded(row.start.target) not in (folded(one.suggestion.target) for one in starts):
            found_as = None if _is_made_here(row, unit) else unit.status
            yield Shown(f"{prefix}{row.position}", row.source, row.start, row.original, row.place, found_as)
