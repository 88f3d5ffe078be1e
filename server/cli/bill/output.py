"""The bill on a terminal and in a file."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import click

from server.cli.bill.layout import TOTAL_COLUMNS, cell_text, heading_of, remarks, title_of, total_rows
from server.cli.bill.page import page
from server.cli.tables import print_table
from server.printing import one_line, print_csv
from server.usecases.effort.bill import SEGMENT_FIELDS
from tmx.atomic import replacing

ENDINGS = (".csv", ".xlsx", ".html", ".htm")
_CSV_FIELDS = ("row", *SEGMENT_FIELDS, "count")


def print_bill(bill: dict[str, Any]) -> None:
    click.echo(one_line(title_of(bill)))
    columns = [column for column in TOTAL_COLUMNS if column != "reference_length"]
    sections = [[[cell_text(row[column]) for column in columns] for row in rows] for rows in total_rows(bill)]
    print_table([heading_of(column) for column in columns], sections, text_columns=1)
    for remark in remarks(bill):
        click.echo(remark)


def write_csv(bill: dict[str, Any], stream: TextIO | None = None) -> None:
    print_csv(_CSV_FIELDS, (map(row.get, _CSV_FIELDS) for row in _csv_rows(bill)), stream)


def save_bill(bill: dict[str, Any], path: Path) -> None:
    """In the format that the ending names."""
    ending = path.suffix.lower()
    with replacing(path) as stream:
        if ending == ".xlsx":
            from server.cli.bill.workbook import write_workbook

            write_workbook(bill, stream)
            return
        # Without a byte order mark, Excel misreads every letter outside ASCII.
        text = io.TextIOWrapper(stream, "utf-8-sig" if ending == ".csv" else "utf-8", newline="")
        if ending == ".csv":
            write_csv(bill, text)
        else:
            text.writelines(page(bill))
        text.detach()


def _csv_rows(bill: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from (segment | {"row": "segment"} for segment in bill["segments"])
    yield from (row | {"row": "sum"} for rows in total_rows(bill) for row in rows)
