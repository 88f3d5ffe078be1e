"""Text in columns, as spreadsheets and corpus tools write it: its separator, header and quoting."""

import csv
import gzip
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tmx.errors import InputError
from tmx.gzipped import unpacked
from tmx.limits import MAX_LINE_CHARACTERS, past_limit

HEADER_WITHIN_LINES = 20
MAX_COLUMNS = 16_384
"""As in Excel."""

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
SEPARATORS = "\t,;|"

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


class QuotingSign(Enum):
    """What a cell says of its file's quoting. Excel quotes just the cells with a quote or a comma."""

    DOUBLED_QUOTE = auto()
    QUOTED_COMMA = auto()
    BARE_COMMA = auto()
    STRAY_QUOTE = auto()
    NEEDLESS_QUOTES = auto()


class Header(NamedTuple):
    line: int
    """0 in a file that has none."""
    separator: str
    quoted: bool
    width: int
    needed: Sequence[int]
    """The columns that a whole row has."""
    names: Sequence[str] = ()

    def fits(self, cells: list[str]) -> bool:
        return max(self.needed) < len(cells) <= self.width


class DelimitedFile:
    def __init__(self, path: Path, encoding: str = "utf-8-sig") -> None:
        self._path = path
        self._encoding = encoding
        self._is_packed = path.suffix.lower() == ".gz"
        if self._is_packed:
            # Its faults show far sooner in bytes than in lines.
            with path.open("rb") as stream:
                deque(unpacked(stream, path), maxlen=0)

    def find_header(self, needed_columns: Callable[[list[str]], Sequence[int]]) -> Header | None:
        """The first row, below any titles, in whose names the function finds columns.

        A `ValueError` from it is reported with the row's place.
        """
        for number, line in enumerate(islice(self.lines(), HEADER_WITHIN_LINES), 1):
            for separator in SEPARATORS:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                names = [cell.strip() for cell in cells]
                try:
                    needed = needed_columns(names)
                except ValueError as error:
                    raise InputError(f"{self._path}, line {number}: {error}") from None
                if needed and len(names) > MAX_COLUMNS:
                    raise past_limit(f"{self._path}, line {number}", f"{MAX_COLUMNS:,} columns")
                if needed:
                    quoted = line.split(separator)[needed[0]].startswith('"')
                    return Header(number, separator, quoted, len(names), needed, names)
        return None

    def settled(self, header: Header) -> Header:
        """With the quoting that the whole file shows."""
        return header._replace(quoted=header.separator != "\t" or header.quoted or self._has_quoting(header))

    def lines(self) -> Iterator[str]:
        opener = gzip.open if self._is_packed else open
        try:
            with opener(self._path, "rt", encoding=self._encoding, newline="") as stream:
                for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
                    if len(line) > MAX_LINE_CHARACTERS:
                        raise past_limit(
                            f"{self._path}, line {number}", f"{MAX_LINE_CHARACTERS:,} characters in a line"
                        )
                    yield line
        except UnicodeError as error:
            raise InputError(f"{self._path}: the text is not in UTF-8; save it as UTF-8") from error

    def _has_quoting(self, header: Header) -> bool:
        """Whether a spreadsheet wrote this TSV. In a corpus `"` is ordinary text, even around a cell."""
        signs: Counter[QuotingSign | None] = Counter()
        misfits = 0
        for line in islice(self.lines(), header.line, None):
            cells = line.rstrip("\r\n").split("\t")
            misfits += bool(line.strip()) and not header.fits(cells)
            signs.update(map(quoting_sign, cells))
        if not (misfits and signs[QuotingSign.STRAY_QUOTE]):
            return is_spreadsheet(signs)
        # A cell that holds a tab or a line break looks like stray quotes on lines that do not fit.
        try:
            return (
                sum(not header.fits(cells) for _, cells in self.rows(header._replace(quoted=True))) < misfits
            )
        except InputError:
            return False

    def rows(self, header: Header) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty, each with the line on which it begins."""
        reader = csv.reader(
            islice(self.lines(), header.line, None),
            delimiter=header.separator,
            quoting=csv.QUOTE_MINIMAL if header.quoted else csv.QUOTE_NONE,
            skipinitialspace=header.separator != "\t",
            strict=True,
        )
        line = header.line + 1
        try:
            for cells in reader:
                if "".join(cells[header.width :]).strip():
                    raise csv.Error(f"{len(cells)} cells, but the header has {header.width}")
                if "".join(cells).strip():
                    yield line, cells
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            cause = str(error).replace("unexpected end of data", "a quotation mark is never closed")
            raise InputError(f"{self._path}, line {line}: {cause}") from error


def quoted_cell(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def quoting_sign(cell: str) -> QuotingSign | None:
    if '"' not in cell:
        return QuotingSign.BARE_COMMA if "," in cell else None
    if not _QUOTED.fullmatch(cell):
        return QuotingSign.STRAY_QUOTE
    if '"' in cell[1:-1]:
        return QuotingSign.DOUBLED_QUOTE
    return QuotingSign.QUOTED_COMMA if "," in cell else QuotingSign.NEEDLESS_QUOTES


def is_spreadsheet(signs: Counter[QuotingSign | None]) -> bool:
    if signs[QuotingSign.STRAY_QUOTE]:
        return False
    only_commas_quoted = not (signs[QuotingSign.BARE_COMMA] or signs[QuotingSign.NEEDLESS_QUOTES])
    return bool(signs[QuotingSign.DOUBLED_QUOTE]) or (
        only_commas_quoted and signs[QuotingSign.QUOTED_COMMA] > 2
    )
