"""A corpus as rows that keep their other columns, from and to tables and TMX."""

import gzip
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tmx.documents.document import Suggestion
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.exchange.synthetic import SYNTHETIC, is_mark, unit_columns
from tmx.exchange.tables import TableFile, write_table
from tmx.exchange.tmx_reading import TmxFile
from tmx.exchange.tmx_writing import write_tmx
from tmx.segment import Segment
from tmx.store.entry import Entry, Skip

WRITTEN_ENDINGS = (".tsv", ".tsv.gz", ".tmx")
DOCUMENT_COLUMNS = ("doc", "document", "doc_id", "docid", "document_id")
_MT = "mt"


class Row(NamedTuple):
    source: Segment
    target: Segment
    columns: dict[str, str]
    """The others, by their names in lower case."""
    place: str = ""
    unit: Entry | Skip | None = None
    """Of a row from TMX: all that its unit says, or why it has no text."""

    @property
    def is_synthetic(self) -> bool:
        return is_mark(self.columns.get(SYNTHETIC, ""))

    @property
    def document(self) -> str:
        return next(filter(None, (self.columns.get(name, "").strip() for name in DOCUMENT_COLUMNS)), "")


def read_rows(file: TableFile | TmxFile) -> Iterator[Row]:
    """One for each of the file's `size`, whether it is empty, synthetic or neither."""
    return _table_rows(file) if isinstance(file, TableFile) else _tmx_rows(file)


def _table_rows(file: TableFile) -> Iterator[Row]:
    (source, target), names = file.sides, file.names
    others = [at for at in range(len(names)) if at not in file.sides]
    named = [(names[at], at) for at in others if names[at] and names.index(names[at]) == at]
    nameless = [at for at in others if (names[at], at) not in named]
    for line, cells in file.rows():
        columns = {name: cells[at] for name, at in named}
        if nameless:
            columns |= {f"column {at + 1}": cells[at] for at in nameless if cells[at]}
        yield Row(Segment.parse(cells[source]), Segment.parse(cells[target]), columns, f"line {line}")


def _tmx_rows(file: TmxFile) -> Iterator[Row]:
    for place, regions in groupby(file.with_synthetic(), itemgetter(0)):
        # Of several regions' translations the preferred one comes last.
        verdicts = [verdict for _, verdict in regions]
        unit = next((one for one in reversed(verdicts) if isinstance(one, Entry)), verdicts[0])
        if isinstance(unit, Skip):
            yield Row(Segment(), Segment(), {}, place, unit)
            continue
        own = {DOCUMENT_COLUMNS[0]: unit.document, _MT: str(unit.start.target) if unit.start else ""}
        columns = unit_columns(unit) | {name: value for name, value in own.items() if value}
        columns = {f"x-{name}" if name in ("source", "target") else name: v for name, v in columns.items()}
        yield Row(unit.source, unit.target, columns, place, unit)


def written_ending(path: Path) -> str:
    for ending in WRITTEN_ENDINGS:
        if path.name.lower().endswith(ending):
            return ending
    raise InputError(f"{path}: unknown format; a corpus is written as {', '.join(WRITTEN_ENDINGS)}")


def write_rows(
    stream: BinaryIO,
    ending: str,
    languages: Languages,
    names: Sequence[str],
    rows: Callable[[], Iterable[Row]],
) -> int:
    """`names` are the other columns of a table. Gives the number of rows."""

    def cells() -> Iterator[list[str]]:
        for row in rows():
            yield [str(row.source), str(row.target), *[row.columns.get(name, "") for name in names]]

    header = ["source", "target", *names]
    if ending == ".tmx":
        return write_tmx(stream, (_entry(row, languages) for row in rows()), languages.source)
    if ending == ".tsv":
        return write_table(stream, header, cells)
    # A table that turns out to need quoting is begun again, which gzip does not allow.
    with tempfile.TemporaryFile() as table, gzip.GzipFile("", "wb", 4, stream, mtime=0) as packed:
        count = write_table(table, header, cells)
        table.seek(0)
        shutil.copyfileobj(table, packed)
    return count


def _entry(row: Row, languages: Languages) -> Entry:
    if isinstance(row.unit, Entry):
        return replace(row.unit, source=row.source, target=row.target)
    columns = {name: value for name, value in row.columns.items() if value.strip()}
    mt = columns.pop(_MT, None)
    properties = [
        ["prop", {"type": f"x-{name}"}, value]
        for name, value in columns.items()
        if name not in DOCUMENT_COLUMNS or value.strip() != row.document
    ]
    return Entry(
        row.source,
        row.target,
        *languages,
        start=Suggestion(Segment.parse(mt), "mt") if mt else None,
        document=row.document,
        properties={"unit": {"children": properties}},
    )
