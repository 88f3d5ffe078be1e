"""Tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from server.printing import one_line


def print_table(
    headings: Sequence[str], sections: Iterable[Iterable[Sequence[object]]], text_columns: int
) -> None:
    """The columns after the first `text_columns` are numbers."""
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="left" if index < text_columns else "right", overflow="fold")
    for rows in sections:
        for row in rows:
            table.add_row(*(Text(one_line(cell)) for cell in row))
        table.add_section()
    Console().print(table)
