"""Tables in which a spreadsheet finds no formula, and from which Tashih reads the same text again."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tmx.exchange.delimited import quoted_cell

LITERAL = "literal"
"""The last column. In a row where it says yes, each cell is one whole text, perhaps defused."""
SEPARATOR_BY_ENDING = {".csv": ",", ".tsv": "\t"}

# Text that already begins with the apostrophe gets another, so that one can always be taken off.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def defused(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def restored(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def spreadsheet_lines(
    names: Sequence[str],
    rows: Iterable[Sequence[str]],
    separator: str,
    could_be_misread: Callable[[str], bool] = lambda cell: False,
) -> Iterator[bytes]:
    """The header, then a piece for each row. Excel needs the byte-order mark to read UTF-8."""

    def line(*cells: str) -> bytes:
        return (separator.join(map(quoted_cell, cells)) + "\n").encode()

    yield codecs.BOM_UTF8 + line(*names, LITERAL)
    for row in rows:
        is_literal = any(_FORMULA.match(cell) or could_be_misread(cell) for cell in row)
        yield line(*map(defused, row), "yes" if is_literal else "")
