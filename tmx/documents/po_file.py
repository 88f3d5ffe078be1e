"""A gettext catalog, read strictly and written back with only the changed entries respelled."""

import codecs
import re
from pathlib import Path

from translate.storage import poparser, pypo

from tmx.documents.text import decode_text, split_lines
from tmx.errors import InputError

_CHARSET = re.compile(
    r'^[ \t]*(?:msgstr *)?"Content-Type:[^"\n]*charset=\s*([\w.:-]+)', re.IGNORECASE | re.MULTILINE
)
_LINE = re.compile(r'|#.*|(?:msgctxt|msgid|msgid_plural|msgstr|msgstr\[[0-9]{1,2}\])?\s*"(?:[^"\\]++|\\.)*+"')
_ENTRY_START = re.compile(r'msgid\s*"')


class PoFile:
    def __init__(self, path: Path, most: int | None = None) -> None:
        self._path = path
        content = path.read_bytes()
        self._charset = _declared_charset(path, content)
        self._bom, self._lines = split_lines(decode_text(content, str(path), self._charset), path)
        self._newline = "\r\n" if self._lines and self._lines[0].endswith("\r\n") else "\n"
        self._store = pypo.pofile(noheader=True)
        lines = [line.strip() for line in self._lines]
        self._parse(_beginning(lines, most) if most else lines)
        self._header = self._store.header()
        self.fields = {name.lower(): value for name, value in self._store.parseheader().items()}
        """The header, by lower-case name."""
        self.entries: list[pypo.pounit] = [
            entry
            for entry in self._store.units
            if entry.msgid and not entry.obsolete and entry is not self._header
        ]
        starts = [_start(entry) for entry in self._store.units]
        self._ends = dict(zip(starts, [*starts[1:], len(self._lines)], strict=False))

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._path}, line {line}: malformed PO: {cause}")

    def _parse(self, lines: list[str]) -> None:
        """translate-toolkit passes over stray text and unfinished entries, so those are looked for here."""
        for number, line in enumerate(lines, 1):
            if not _LINE.fullmatch(line):
                raise self.error(number, f"cannot read {line[:40]!r}")
        state = poparser.PoParseState([f"{line}\n" for line in lines], self._store.create_unit)
        try:
            poparser.parse_units(state, self._store)
        except (ValueError, IndexError, AttributeError) as error:
            raise self.error(state.lineno, "a keyword is missing or out of place") from error
        starts = [number for number, line in enumerate(lines, 1) if _ENTRY_START.match(line)]
        entries = [
            entry for entry in self._store.units if not entry.obsolete and (entry.msgid or entry.msgctxt)
        ]
        for entry in entries:
            if not entry.msgid or not entry.msgstr:
                raise self.error(entry.line_number, "an entry lacks its msgid or msgstr")
        if len(starts) > len(entries):
            raise self.error(starts[-1], "an entry lacks its msgstr")
        last = next((line for line in reversed(lines) if line), None)
        if last is None:
            raise InputError(f"{self._path}: the file is empty")
        if last.startswith("msgctxt"):
            raise self.error(len(lines), "an entry lacks its msgid")

    def update(self, entry: pypo.pounit) -> None:
        """Put the entry, as it now stands, in the place of its lines."""
        start = _start(entry)
        end = self._ends[start]
        while end > start + 1 and self._lines[end - 1].isspace():
            end -= 1
        self._lines[start:end] = [str(entry).replace("\n", self._newline)] + [""] * (end - start - 1)

    def to_bytes(self, fields: dict[str, str]) -> bytes:
        """With these header fields set. It becomes UTF-8 if its charset cannot hold the new text."""
        charset = self._charset
        try:
            "".join(self._lines).encode(charset)
        except UnicodeEncodeError:
            charset = "UTF-8"
        if charset.lower() not in self.fields.get("content-type", "").lower():
            fields = {**fields, "Content-Type": f"text/plain; charset={charset}"}
        new_header = ""
        if fields:
            header = self._header or self._store.create_unit()
            header.target = _with_fields(str(header.target or ""), fields)
            if self._header is None:
                new_header = f"{header}\n".replace("\n", self._newline)
            else:
                self.update(header)
        return (self._bom + new_header + "".join(self._lines)).encode(charset)


def _beginning(lines: list[str], entries: int) -> list[str]:
    """A header and so many entries."""
    for index, line in enumerate(lines):
        if entries < 0 and line.startswith(("#", "msgctxt", "msgid ")):
            return lines[:index]
        entries -= bool(_ENTRY_START.match(line))
    return lines


def _start(entry: pypo.pounit) -> int:
    """The index of the entry's first line."""
    return (entry.line_number or 1) - 1


def _declared_charset(path: Path, content: bytes) -> str:
    found = _CHARSET.search(content.decode("latin-1"))
    if found is None or found[1] == "CHARSET" or content.startswith(codecs.BOM_UTF8):
        return "UTF-8"
    try:
        "msgid".encode(found[1])
    except (LookupError, UnicodeError) as error:
        line = content.count(b"\n", 0, found.end()) + 1
        raise InputError(f"{path}, line {line}: unknown charset {found[1]}") from error
    return found[1]


def _with_fields(header: str, fields: dict[str, str]) -> str:
    missing = {name.lower(): f"{name}: {value}" for name, value in fields.items()}
    lines = [missing.pop(line.partition(":")[0].strip().lower(), line) for line in header.split("\n") if line]
    return "".join(f"{line}\n" for line in [*lines, *missing.values()])
