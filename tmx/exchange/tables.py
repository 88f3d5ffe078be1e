"""TSV and CSV with the columns source, target and perhaps mt. Tags are written as OmegaT writes them."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tmx.documents.document import Suggestion
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.segment import Segment
from tmx.store.entry import Entry, Skip, folded

ENDINGS = (".tsv", ".csv", ".tsv.gz", ".csv.gz")
HEADER_WITHIN_LINES = 20
LONGEST_LINE = 1_000_000

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_BREAK = re.compile("[\t\r\n]")

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


class _Sign(Enum):
    """What a cell says of its file's quoting. Excel quotes just the cells with a quote or a comma."""

    DOUBLED_QUOTE = auto()
    QUOTED_COMMA = auto()
    BARE_COMMA = auto()
    STRAY_QUOTE = auto()
    NEEDLESS_QUOTES = auto()


class _Header(NamedTuple):
    line: int
    separator: str
    quoted: bool
    width: int
    source: int
    target: int
    mt: int | None


class TableFile:
    """Opening reads the whole file, to find any fault before anything is stored."""

    def __init__(self, path: Path, languages: Languages) -> None:
        self._path = path
        self._languages = languages
        self.pair = languages.pair
        self._header = self._find_header()
        self._quoted = self._header.separator != "\t" or self._header.quoted or self._has_quoting()
        self.size = sum(1 for _ in self._rows(self._quoted))

    def __iter__(self) -> Iterator[Entry | Skip]:
        header = self._header
        for cells in self._rows(self._quoted):
            cells += [""] * (header.width - len(cells))
            source, target = Segment.parse(cells[header.source]), Segment.parse(cells[header.target])
            mt = "" if header.mt is None else cells[header.mt]
            start = Suggestion(Segment.parse(mt), "mt") if mt.strip() else None
            yield (
                Entry(source, target, *self._languages, start)
                if folded(source) and folded(target)
                else Skip.EMPTY
            )

    def _lines(self) -> Iterator[str]:
        opener = gzip.open if self._path.suffix.lower() == ".gz" else open
        try:
            with opener(self._path, "rt", encoding="utf-8-sig", newline="") as stream:
                for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE + 1), ""), 1):
                    if len(line) > LONGEST_LINE:
                        raise InputError(f"{self._path}, line {number}: over {LONGEST_LINE:,} characters")
                    yield line
        except UnicodeDecodeError as error:
            raise InputError(f"{self._path}: the text is not in UTF-8; save it as UTF-8") from error
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self._path}: not a whole gzip file ({error})") from error

    def _find_header(self) -> _Header:
        source_names = {"src", self.pair.source.lower(), self._languages.source.lower()}
        target_names = {"tgt", "pe", self.pair.target.lower(), self._languages.target.lower()}
        for number, line in enumerate(islice(self._lines(), HEADER_WITHIN_LINES), 1):
            for separator in "\t,;|":
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                names = [cell.strip().lower() for cell in cells]
                sources = _columns(names, {"source"}) or _columns(names, source_names)
                targets = _columns(names, {"target"}) or _columns(names, target_names)
                mts = _columns(names, {"mt"})
                if sources and targets:
                    if max(len(sources), len(targets), len(mts)) > 1:
                        raise InputError(f"{self._path}, line {number}: two columns have the same meaning")
                    quoted = line.split(separator)[sources[0]].startswith('"')
                    mt = mts[0] if mts and mts not in (sources, targets) else None  # `mt` is also Maltese.
                    return _Header(number, separator, quoted, len(names), sources[0], targets[0], mt)
        raise InputError(f"{self._path}: no header row with the columns source and target")

    def _has_quoting(self) -> bool:
        """Whether a spreadsheet wrote this TSV. In a corpus `"` is ordinary text, even around a cell."""
        signs: Counter[_Sign | None] = Counter()
        misfits = 0
        for line in islice(self._lines(), self._header.line, None):
            cells = line.rstrip("\r\n").split("\t")
            misfits += bool(line.strip()) and not self._fits(cells)
            signs.update(map(_sign, cells))
        if not (misfits and signs[_Sign.STRAY_QUOTE]):
            return _is_spreadsheet(signs)
        # A cell that holds a tab or a line break looks like stray quotes on lines that do not fit.
        try:
            return sum(not self._fits(cells) for cells in self._rows(quoted=True)) < misfits
        except InputError:
            return False

    def _fits(self, cells: list[str]) -> bool:
        return max(self._header.source, self._header.target) < len(cells) <= self._header.width

    def _rows(self, quoted: bool) -> Iterator[list[str]]:
        header = self._header
        reader = csv.reader(
            islice(self._lines(), header.line, None),
            delimiter=header.separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=header.separator != "\t",
            strict=True,
        )
        line = header.line + 1
        try:
            for cells in reader:
                if "".join(cells[header.width :]).strip():
                    raise csv.Error(f"{len(cells)} cells, but the header has {header.width}")
                if "".join(cells).strip():
                    yield cells
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            cause = str(error).replace("unexpected end of data", "a quotation mark is never closed")
            raise InputError(f"{self._path}, line {line}: {cause}") from error


def write_tsv(stream: BinaryIO, entries: Callable[[], Iterator[Entry]]) -> int:
    """Unquoted, as corpus tools expect, or all quoted if some cell needs it. Gives the row count."""
    count = _write_rows(stream, entries(), quoted=False)
    if count is None:
        stream.seek(0)
        stream.truncate()
        count = _write_rows(stream, entries(), quoted=True)
    return count or 0


def _write_rows(stream: BinaryIO, entries: Iterator[Entry], quoted: bool) -> int | None:
    """None where the rows would not be read back as they are."""

    def write(*cells: str) -> None:
        written = ('"' + cell.replace('"', '""') + '"' for cell in cells) if quoted else cells
        stream.write(("\t".join(written) + "\n").encode())

    write("source", "target", "mt")
    count = 0
    signs: Counter[_Sign | None] = Counter()
    for entry in entries:
        cells = str(entry.source), str(entry.target), str(entry.start.target) if entry.start else ""
        if not quoted and _BREAK.search("".join(cells)):
            return None
        signs.update(map(_sign, cells))
        write(*cells)
        count += 1
    return count if quoted or not _is_spreadsheet(signs) else None


def _columns(names: list[str], accepted: set[str]) -> list[int]:
    return [index for index, name in enumerate(names) if name in accepted]


def _sign(cell: str) -> _Sign | None:
    if '"' not in cell:
        return _Sign.BARE_COMMA if "," in cell else None
    if not _QUOTED.fullmatch(cell):
        return _Sign.STRAY_QUOTE
    if '"' in cell[1:-1]:
        return _Sign.DOUBLED_QUOTE
    return _Sign.QUOTED_COMMA if "," in cell else _Sign.NEEDLESS_QUOTES


def _is_spreadsheet(signs: Counter[_Sign | None]) -> bool:
    if signs[_Sign.STRAY_QUOTE]:
        return False
    only_commas_quoted = not (signs[_Sign.BARE_COMMA] or signs[_Sign.NEEDLESS_QUOTES])
    return bool(signs[_Sign.DOUBLED_QUOTE]) or (only_commas_quoted and signs[_Sign.QUOTED_COMMA] > 2)
