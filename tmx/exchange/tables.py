"""TSV and CSV with the columns source, target and perhaps mt. Tags are written as OmegaT writes them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tmx.documents.document import Suggestion
from tmx.errors import InputError
from tmx.exchange.controls import CONTROLS
from tmx.exchange.delimited import DelimitedFile, QuotingSign, is_spreadsheet, quoted_cell, quoting_sign
from tmx.exchange.languages import Languages
from tmx.exchange.spreadsheet import LITERAL, restored, spreadsheet_lines
from tmx.exchange.synthetic import SYNTHETIC, is_mark
from tmx.limits import check_segments
from tmx.segment import Segment
from tmx.store.entry import Entry, Skip, folded

ENDINGS = (".tsv", ".csv", ".tsv.gz", ".csv.gz")
_WRITTEN_NAMES = ("source", "target", "mt")
_BREAK = re.compile("[\t\r\n]")


class TableFile:
    """Opening reads the whole file, to find any fault before anything is stored."""

    def __init__(self, path: Path, languages: Languages) -> None:
        self._path, self._file = path, DelimitedFile(path)
        self._languages = languages
        self.pair = languages.pair
        header = self._file.find_header(lambda names: self._columns(names)[:2])
        if header is None:
            raise InputError(f"{path}: no header row with the columns source and target")
        self._header = self._file.settled(header)
        self.names, self.sides = [name.lower() for name in header.names], header.needed
        self.size = self.dropped_characters = 0
        for _line, cells in self._file.rows(self._header):
            self.size += 1
            self.dropped_characters += len(CONTROLS.findall("".join(cells)))

    def __iter__(self) -> Iterator[Entry | Skip]:
        return (verdict for _, verdict in self.with_places())

    def with_places(self) -> Iterator[tuple[str, Entry | Skip]]:
        columns, marks = self._columns(self.names), _named(self.names, {SYNTHETIC})
        for line, cells in self.rows():
            if marks and is_mark(cells[marks[0]]):
                yield f"line {line}", Skip.SYNTHETIC
                continue
            source, target = Segment.parse(cells[columns[0]]), Segment.parse(cells[columns[1]])
            mt = cells[columns[2]] if len(columns) > 2 else ""
            start = Suggestion(Segment.parse(mt), "mt") if mt.strip() else None
            check_segments(self._path, f"line {line}", source, target, start.target if start else None)
            has_text = folded(source) and folded(target)
            yield f"line {line}", Entry(source, target, *self._languages, start) if has_text else Skip.EMPTY

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each with its line, and a cell for each of the `names`."""
        literal = _named(self.names, {LITERAL})
        for line, cells in self._file.rows(self._header):
            if self.dropped_characters:
                cells = [CONTROLS.sub("", cell) for cell in cells]
            cells += [""] * (self._header.width - len(cells))
            if literal and cells[literal[0]] == "yes":
                cells = ["" if at in literal else restored(cell) for at, cell in enumerate(cells)]
            yield line, cells

    def _columns(self, header: Sequence[str]) -> list[int]:
        """Of the source, the target and perhaps the mt. Empty if the row is no header."""
        names = [name.lower() for name in header]
        source_names = {"src", self.pair.source.lower(), self._languages.source.lower()}
        target_names = {"tgt", "pe", self.pair.target.lower(), self._languages.target.lower()}
        sources = _named(names, {"source"}) or _named(names, source_names)
        targets = _named(names, {"target"}) or _named(names, target_names)
        mts = _named(names, {"mt"})
        if not (sources and targets):
            return []
        if max(len(sources), len(targets), len(mts)) > 1:
            raise ValueError("two columns have the same meaning")
        return sources + targets + (mts if mts not in (sources, targets) else [])  # `mt` is also Maltese.


def write_tsv(stream: BinaryIO, entries: Callable[[], Iterator[Entry]]) -> int:
    return write_table(stream, _WRITTEN_NAMES, lambda: map(_cells, entries()))


def spreadsheet_pieces(entries: Iterator[Entry], separator: str) -> Iterator[bytes]:
    return spreadsheet_lines(_WRITTEN_NAMES, map(_cells, entries), separator)


def _cells(entry: Entry) -> tuple[str, str, str]:
    return str(entry.source), str(entry.target), str(entry.start.target) if entry.start else ""


def write_table(stream: BinaryIO, names: Sequence[str], rows: Callable[[], Iterable[Sequence[str]]]) -> int:
    """Unquoted, as corpus tools expect, or all quoted if some cell needs it. Gives the row count."""
    count = _write_rows(stream, names, rows(), quoted=False)
    if count is None:
        stream.seek(0)
        stream.truncate()
        count = _write_rows(stream, names, rows(), quoted=True)
    return count or 0


def _write_rows(
    stream: BinaryIO, names: Sequence[str], rows: Iterable[Sequence[str]], quoted: bool
) -> int | None:
    """None where the rows would not be read back as they are."""

    def write(*cells: str) -> None:
        written = map(quoted_cell, cells) if quoted else cells
        stream.write(("\t".join(written) + "\n").encode())

    write(*names)
    count = 0
    signs: Counter[QuotingSign | None] = Counter()
    for cells in rows:
        if not quoted and _BREAK.search("".join(cells)):
            return None
        signs.update(map(quoting_sign, cells))
        write(*cells)
        count += 1
    return count if quoted or not is_spreadsheet(signs) else None


def _named(names: list[str], accepted: set[str]) -> list[int]:
    return [index for index, name in enumerate(names) if name in accepted]
