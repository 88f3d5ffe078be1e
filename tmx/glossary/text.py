"""CSV, TSV and OmegaT's text glossaries, with a header or without."""

import codecs
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tmx.exchange.delimited import HEADER_WITHIN_LINES, SEPARATORS, DelimitedFile, Header
from tmx.glossary.columns import Columns
from tmx.glossary.concepts import Concept

_FIRST_SEPARATOR = re.compile(rf'(?:"[^"]*")*+[^{SEPARATORS}]*([{SEPARATORS}])')


def text_concepts(path: Path) -> Iterator[Concept]:
    with path.open("rb") as stream:
        # OmegaT reads UTF-16 too, and Excel's `Unicode text` is that.
        is_utf16 = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file = DelimitedFile(path, "utf-16" if is_utf16 else "utf-8-sig")
    header = file.find_header(lambda names: columns.needed if (columns := Columns.named(names)) else [])
    header = file.settled(header or _without_header(file, path))
    columns = Columns.named(header.names) or Columns.unnamed(
        path, [cells for _, cells in islice(file.rows(header), HEADER_WITHIN_LINES)]
    )
    return columns.concepts(path, ((f"line {line}", cells) for line, cells in file.rows(header)))


def _without_header(file: DelimitedFile, path: Path) -> Header:
    lines = [line for line in islice(file.lines(), HEADER_WITHIN_LINES) if not line.startswith("#")]
    separator = "\t"
    if path.suffix.lower() == ".csv":
        firsts = Counter(found[1] for line in lines if (found := _FIRST_SEPARATOR.match(line)))
        separator = max(firsts, key=firsts.__getitem__, default=",")
    all_quoted = all(line.startswith('"') for line in lines if separator in line)
    return Header(0, separator, all_quoted, sys.maxsize, (0, 1))
