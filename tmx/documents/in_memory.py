"""Files that are not on disk, and so leave no copy there."""

import io
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import BinaryIO, cast


class _File:
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.suffix, self._content = name, PurePosixPath(name).suffix, content

    def read_bytes(self) -> bytes:
        return self._content

    def open(self, mode: str) -> BinaryIO:
        return io.BufferedReader(io.BytesIO(self._content))

    def stat(self) -> SimpleNamespace:
        return SimpleNamespace(st_size=len(self._content))

    def __str__(self) -> str:
        return self.name


def as_path(name: str, content: bytes) -> Path:
    """As much like a path as the readers need."""
    return cast(Path, _File(name, content))
