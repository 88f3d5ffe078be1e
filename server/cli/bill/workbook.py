"""The bill as a workbook: a sheet of totals, and one for each list of segments."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from server.cli.bill.layout import TOTAL_COLUMNS, heading_of, remarks, segment_sections, title_of, total_rows
from server.printing import printable
from server.usecases.effort.bill import TOTAL

_SEGMENT_COLUMNS = (
    *("number", "place", "source", "mt", "target", "origin", "engine", "state", "band"),
    *TOTAL_COLUMNS[2:],
)
_WIDTH = 12
_WIDTHS = {"source": 42, "mt": 42, "target": 42, "band": 22, "engine": 16, "number": 7}
_BOLD = Font("Calibri", 11, bold=True)
_LINE_POINTS, _HIGHEST_ROW_POINTS = 15, 409
_WRAPPED, _RIGHT = (Alignment(vertical="top", wrap_text=True, horizontal=side) for side in ("left", "right"))


def write_workbook(bill: dict[str, Any], stream: BinaryIO) -> None:
    workbook = Workbook(write_only=True)
    totals = _sheet(workbook, "Totals", TOTAL_COLUMNS)
    _append(totals, TOTAL_COLUMNS, (row for rows in total_rows(bill) for row in rows))
    totals.append([])
    for line in (title_of(bill), *remarks(bill)):
        totals.append([_cell(totals, line)])
    for name, segments in segment_sections(bill).items():
        sheet = _sheet(workbook, name, _SEGMENT_COLUMNS)
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(_SEGMENT_COLUMNS))}{len(segments) + 1}"
        _append(sheet, _SEGMENT_COLUMNS, segments)
    workbook.save(stream)


def _sheet(workbook: Workbook, name: str, columns: Sequence[str]) -> Any:
    sheet = workbook.create_sheet(name)
    sheet.freeze_panes = "A2"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    for number, column in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(column, _WIDTH)
    sheet.row_dimensions[1].height = 2 * _LINE_POINTS
    sheet.append([_cell(sheet, heading_of(column), _alignment(column), _BOLD) for column in columns])
    return sheet


def _append(sheet: Any, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> None:
    for number, row in enumerate(rows, 2):
        # LibreOffice does not fit a row to its text.
        texts = (
            (text, _WIDTHS.get(column, _WIDTH)) for column in columns if isinstance(text := row[column], str)
        )
        lines = max(text.count("\n") + ceil(1.15 * len(text) / width) for text, width in texts)
        sheet.row_dimensions[number].height = min(lines * _LINE_POINTS, _HIGHEST_ROW_POINTS)
        font = _BOLD if row["band"] == TOTAL else None
        sheet.append([_cell(sheet, row[column], _alignment(column), font) for column in columns])


def _alignment(column: str) -> Alignment:
    return _RIGHT if column in TOTAL_COLUMNS[1:] else _WRAPPED


def _cell(sheet: Any, value: object, alignment: Alignment | None = None, font: Font | None = None) -> Any:
    cell = WriteOnlyCell(sheet, printable(value) if isinstance(value, str) else value)
    if isinstance(value, str):
        cell.data_type = "s"  # Never a formula.
    elif isinstance(value, float):
        cell.number_format = "0.0"
    if alignment:
        cell.alignment = alignment
    if font:
        cell.font = font
    return cell
