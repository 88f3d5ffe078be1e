"""Printing counts, and users' text so that neither a terminal nor a spreadsheet obeys it."""

import csv
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from tmx.exchange.spreadsheet import defused

# Controls, and the marks that reorder the rest of a line.
_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: object) -> str:
    return printable(" ".join(str(text).split()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def what_was_skipped(counts: Mapping[str, int]) -> str:
    """The end of a sentence, from the count for each reason."""
    listed = ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
    return listed and f"; skipped {listed}"


def print_csv(
    headings: Sequence[str], rows: Iterable[Iterable[object]], stream: TextIO | None = None
) -> None:
    print(",".join(headings), file=stream)
    writer = csv.writer(stream or sys.stdout, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    return printable(defused(cell)) if isinstance(cell, str) else cell
