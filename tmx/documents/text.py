"""Plain text, one segment a line."""

import re
from pathlib import Path

from tmx.documents.document import Edit, Status, Suggestion, Unit
from tmx.errors import InputError
from tmx.limits import MAX_BYTES, MAX_LINE_CHARACTERS, past_limit, read_whole
from tmx.segment import Segment

MAX_LINES = 2_000_000
BOM = "\ufeff"
# Not str.splitlines, which also cuts at form feeds and Unicode's separators.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    return decode_text(read_whole(path, most_bytes), str(path))


def text_lines(path: Path) -> list[str]:
    """With their ends."""
    return split_lines(read_text(path), path)[1]


def decode_text(content: bytes, name: str, encoding: str = "UTF-8") -> str:
    """The text, with its byte order mark and line ends."""
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not {encoding} text; save it as {encoding}") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: not {encoding} text, since it holds a NUL byte")
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MAX_LINES:
        raise past_limit(name, f"{MAX_LINES:,} lines")
    return text


def split_lines(text: str, name: object, longest: int = MAX_LINE_CHARACTERS) -> tuple[str, list[str]]:
    """The byte order mark, if any, and the lines with their ends."""
    lines = _LINE.findall(text.removeprefix(BOM))
    for number, line in enumerate(lines, 1):
        if len(line) > longest:
            raise past_limit(f"{name}, line {number}", f"{longest:,} characters in a line")
    return BOM * text.startswith(BOM), lines


class TextDocument:
    """The translation takes the place of its line."""

    source_lang: str | None = None
    target_lang: str | None = None
    assumed_source_lang: str | None = None
    has_placeholders = False
    is_bilingual = False

    def __init__(self, path: Path, most: int | None = None) -> None:
        self._bom, self._lines = split_lines(read_text(path), path)
        self.units: list[Unit] = []
        for number, line in enumerate(self._lines[:most], 1):
            source = Segment.parse(line.rstrip("\r\n"))
            status = Status.EMPTY if source.text.strip() else Status.LOCKED
            self.units.append(Unit("", str(number), source, None, status))

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        self._put(unit, suggestion.target)

    def edit(self, unit: Unit, edit: Edit) -> None:
        self._put(unit, edit.target if edit.target.text.strip() else unit.source)

    def _put(self, unit: Unit, target: Segment) -> None:
        index = int(unit.place) - 1
        line = self._lines[index]
        line_end = line[len(line.rstrip("\r\n")) :]
        self._lines[index] = re.sub(r"[\r\n]+", " ", str(target)) + line_end

    def to_bytes(self, target_lang: str) -> bytes:
        return (self._bom + "".join(self._lines)).encode(errors="replace")
