"""Excel workbooks: every visible sheet that has a header, or else the first that has two columns."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from tmx.documents.archive import Archive
from tmx.errors import InputError
from tmx.exchange.delimited import HEADER_WITHIN_LINES
from tmx.glossary.columns import READ_COLUMNS, Columns
from tmx.glossary.concepts import Concept

_MOST_ROWS = 1 << 20
"""Excel's own limit. openpyxl fills any gap between two rows, however wide."""
_DAMAGE = (SyntaxError, LookupError, ValueError, TypeError, AttributeError, OSError)


def xlsx_concepts(path: Path) -> Iterator[Concept]:
    archive = Archive(path, "workbook")
    for name in archive.names:
        archive.admit(name)  # openpyxl may parse any.
    try:
        # It warns of styles and extensions that it would drop on saving.
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            yield from _concepts(path, [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"])
    except _DAMAGE as error:
        raise archive.error(f"not a workbook, or a damaged one: {error}") from error


def _concepts(path: Path, sheets: list[Any]) -> Iterator[Concept]:
    has_header = False
    for sheet in sheets:
        rows = _rows(sheet)
        for _place, cells in islice(rows, HEADER_WITHIN_LINES):
            if columns := Columns.named(cells):
                has_header = True
                yield from columns.concepts(path, rows)
                break
    for sheet in [] if has_header else sheets:
        rows = _rows(sheet)
        first = list(islice(rows, HEADER_WITHIN_LINES))
        if any(sum(bool(cell.strip()) for cell in cells) > 1 for _, cells in first):
            yield from Columns.unnamed(path, [cells for _, cells in first]).concepts(path, chain(first, rows))
            return
    if not has_header:
        raise InputError(f"{path}: no sheet has both a source and a target column")


def _rows(sheet: Any) -> Iterator[tuple[str, list[str]]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for number, row in enumerate(islice(sheet.iter_rows(), _MOST_ROWS), 1):
        cells = [
            "" if cell.value is None or cell.data_type == "e" else str(cell.value)
            for cell in row[:READ_COLUMNS]
        ]
        if "".join(cells).strip():
            yield f"sheet {sheet.title}, row {number}", cells
