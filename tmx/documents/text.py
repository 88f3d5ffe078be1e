"""Plain text, one segment a line."""

import re

from tmx.documents.document import Edit, Status, Suggestion, Unit
from tmx.errors import InputError
from tmx.segment import Segment

BOM = "\ufeff"
# Not str.splitlines, which also cuts at form feeds and Unicode's separators.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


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
    return text


def split_lines(text: str) -> tuple[str, list[str]]:
    """The byte order mark, if any, and the lines with their ends."""
    return BOM * text.startswith(BOM), _LINE.findall(text.removeprefix(BOM))


class TextDocument:
    """The translation takes the place of its line."""

    source_lang: str | None = None
    target_lang: str | None = None
    assumed_source_lang: str | None = None
    has_placeholders = False
    is_bilingual = False

    def __init__(self, text: str, most: int | None = None) -> None:
        self._bom, self._lines = split_lines(text)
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
