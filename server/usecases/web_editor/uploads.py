"""Taking a file into the web editor: its beginning at once, and the rest in the background."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PureWindowsPath
from typing import cast

from lang.codes import Pair
from server.usecases.starting_texts import (
    Replace,
    as_start,
    is_filled_anew,
    is_replaceable,
    recorded_start,
    to_record,
)
from server.usecases.web_editor.marks import terms_in, warnings_for
from server.workspace import Workspace
from tmx.documents.document import VOUCHED_FOR, Document, Status, Unit
from tmx.documents.identity import file_key
from tmx.documents.in_memory import as_path
from tmx.documents.reading import open_document
from tmx.errors import InputError
from tmx.exchange.languages import Languages, languages_of
from tmx.segment import Segment
from tmx.store.database import chunks
from tmx.store.entry import folded
from tmx.store.memories import Memory
from tmx.store.suggestions import Start, starts_in_file
from tmx.store.web_editor.documents import (
    StoredDocument,
    Upload,
    add_document,
    add_rows,
    content_of,
    find_document,
    note_on_document,
    restate_rows,
)
from tmx.store.web_editor.rows import IN_ITS_TURN, Row, State

FIRST_UNITS = 500
MOST_UNITS = 100_000
"""A browser cannot scroll a much longer list."""


def upload_document(
    workspace: Workspace,
    name: str,
    content: bytes,
    wanted: Languages | None,
    memory_for: Callable[[Pair], Memory],
    uploaded_by: str,
    replaces: Replace | None = None,
) -> StoredDocument:
    name = unicodedata.normalize("NFC", PureWindowsPath(name).name)
    if not (name and name.isprintable()):
        raise InputError("the file needs a name, in printable characters")
    file = open_document(as_path(name, content), wanted, FIRST_UNITS)
    languages = Languages(*(tag.replace("_", "-") for tag in languages_of(file, name, wanted)))
    upload = Upload(memory_for(languages.pair), name, languages, file.has_placeholders, replaces, uploaded_by)
    key = file_key(file.units) if len(file.units) < FIRST_UNITS else None
    # Only the whole file tells whether a draft has been edited since `translate` saw it.
    rows = list(_rows(workspace, upload, file, key, file.units[:FIRST_UNITS]))
    if key is not None and not rows:
        raise InputError(f"{name}: has no text to translate")
    return find_document(workspace.store, add_document(workspace.store, upload, content, rows, key))


def read_the_rest(workspace: Workspace, document: StoredDocument) -> None:
    """Goes on where an earlier try was cut off. Only one process at a time may do it."""
    store = workspace.store
    path = as_path(document.name, content_of(store, document.id))
    try:
        file = open_document(path, document.languages, MOST_UNITS + 1)
        if len(file.units) > MOST_UNITS:
            raise InputError(f"{path}: has more than the editor's limit of {MOST_UNITS:,} segments; split it")
    except InputError as error:
        note_on_document(store, document.id, fault=str(error))
        return
    key = file_key(file.units)
    for rows in chunks(_rows(workspace, document, file, key, file.units)):
        if found := [row for row in rows if row.position <= document.size and row.start]:
            restate_rows(store, document.id, found)
        if new := [row for row in rows if row.position > document.size]:
            add_rows(store, document.id, new)
    note_on_document(store, document.id, file_key=key)


def _rows(
    workspace: Workspace, upload: Upload, file: Document, key: int | None, units: Sequence[Unit]
) -> Iterator[Row]:
    """Without the file's `key`, no text that it came with is given up to a suggestion."""
    units = [unit for unit in units if unit.source.text.strip()]
    recorded: Sequence[Sequence[Start]] = [()] * len(units)
    if key is not None and file.is_bilingual:
        known = starts_in_file(workspace.store, upload.memory, key, units)
        recorded = recorded if not upload.replaces and is_filled_anew(units, known) else known
    for some in chunks(enumerate(zip(units, recorded, strict=True), 1)):
        rows = [_row(upload, position, unit, starts, key is not None) for position, (unit, starts) in some]
        checked = [row for row in rows if row.start]
        terms = terms_in(workspace, upload, [row.source for row in checked]) if checked else []
        warnings = {
            row.position: warnings_for(upload, row.source, row.target, hits)
            for row, hits in zip(checked, terms, strict=True)
        }
        yield from (replace(row, warnings=warnings[row.position]) if row.start else row for row in rows)


def _row(upload: Upload, position: int, unit: Unit, recorded: Sequence[Start], is_known: bool) -> Row:
    named = position, unit.document or upload.name, unit.place, unit.source
    if unit.status is Status.EMPTY:
        return Row(*named, State.EMPTY, due=IN_ITS_TURN)
    target = unit.target or Segment()
    if unit.status is Status.LOCKED:
        return Row(*named, State.LOCKED, target)
    is_finished = unit.status in VOUCHED_FOR
    if found := to_record(unit, recorded, is_finished=True):
        recorded = [*recorded, Start(found, unit.status, datetime.now(UTC))]
    start = record.suggestion if (record := recorded_start(unit, recorded)) else as_start(unit)
    row = Row(*named, State.DRAFT, target, start, author=unit.author)
    if is_finished or unit.status is Status.REJECTED:
        return replace(row, state=State(unit.status))
    earlier = recorded[:-1] if found else recorded
    if is_known and upload.replaces and is_replaceable(unit, earlier, cast(Replace, upload.replaces)):
        return replace(row, state=State.SUGGESTED, stamp="", due=IN_ITS_TURN)
    if unit.maker.origin == "human" or (start and folded(start.target) != folded(target)):
        return replace(row, state=State.EDITED)
    if is_known and unit.maker.ours and is_replaceable(unit, earlier, "drafts"):
        # Tashih's own draft stays until a post-edit outdates it.
        return replace(row, state=State.SUGGESTED, due=IN_ITS_TURN)
    return row
