"""Other people's zip archives: read within limits, and written back with some members replaced."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from tmx.documents.in_memory import as_path
from tmx.errors import InputError
from tmx.limits import read_whole
from tmx.safe_xml import count_markup

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_XML_BYTES = 200_000_000
"""Of all the members that are parsed, and so held in memory."""

ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_DIRECTORY_ENTRY = b"PK\x01\x02"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED, _NAMED_IN_UTF8 = 1, 0x800


class Archive:
    """Nothing is unpacked to disk, and an archive inside it is never opened."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path, self._kind = path, kind
        self._parsed_bytes = self._parsed_markup = 0
        content = read_whole(path)
        if content.startswith(_COMPOUND_FILE):
            raise self.error("it has a password, or is in an old Office format; save it again without either")
        # Counted before zipfile builds an object for each.
        if content.count(_DIRECTORY_ENTRY) > MAX_MEMBERS:
            raise self.error(f"holds more than the limit of {MAX_MEMBERS:,} files")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
            self._check()
        except ZIP_DAMAGE as error:
            raise self.error(f"not a {kind}, or a damaged one: {error}") from error
        self.names = self._zip.namelist()

    def _check(self) -> None:
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise self.error(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000:,} MB")
        for member in members:
            if member.flag_bits & _ENCRYPTED:
                raise self.error(f"{member.filename} has a password; save it again without one")
            # zipfile cannot bound what the other methods unpack to.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self.error(f"{member.filename} is packed by a method that no {self._kind} uses")
            if self._zip.getinfo(member.filename) is not member:
                raise self.error(f"holds {member.filename} twice")
        if damaged := self._zip.testzip():
            raise self.error(f"{damaged} in it is damaged")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}")

    def xml(self, name: str) -> Path:
        self.admit(name)
        return as_path(f"{self.path}, {name}", b"".join(self.chunks(self._zip.getinfo(name))))

    def admit(self, name: str) -> None:
        """Count a member that is to be parsed against the limits."""
        member = self._zip.getinfo(name)
        self._parsed_bytes += member.file_size
        if self._parsed_bytes > MAX_XML_BYTES:
            raise self.error(f"its XML unpacks to more than the limit of {MAX_XML_BYTES // 1_000_000} MB")
        self._parsed_markup = count_markup(self.path, self.chunks(member), self._parsed_markup)

    def chunks(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """Only in pieces does zipfile stop at the size that a member declares."""
        with self._zip.open(member) as stream:
            while chunk := stream.read(1 << 20):
                yield chunk

    def to_bytes(self, replaced: Mapping[str, bytes]) -> bytes:
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as packed:
            packed.comment = self._zip.comment
            for member in self._zip.infolist():
                name = member.filename
                kind = zipfile.ZipInfo if member.flag_bits & _NAMED_IN_UTF8 else _NamedInCodePage
                twin = kind(member.orig_filename, member.date_time)
                twin.compress_type, twin.external_attr = member.compress_type, member.external_attr
                twin.create_system = member.create_system
                with packed.open(twin, "w") as stream:
                    stream.writelines([replaced[name]] if name in replaced else self.chunks(member))
        return output.getvalue()


class _NamedInCodePage(zipfile.ZipInfo):
    """zipfile reads any code page as 437, and would write the garbled name back in UTF-8."""

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self.filename.encode("cp437"), self.flag_bits
