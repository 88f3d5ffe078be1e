"""Telling whether a model's files are as they were written."""

import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

_READ_BYTES = 1 << 18

Trace = tuple[str, int, int, int]


def checksums_of(files: Iterable[Path]) -> dict[str, int]:
    sums = {}
    for file in files:
        sums[file.name] = 0
        with file.open("rb", buffering=0) as stream:
            while chunk := stream.read(_READ_BYTES):
                sums[file.name] = zlib.crc32(chunk, sums[file.name])
    return sums


def trace_of(file: Path) -> Trace:
    """Any write changes it, and it takes no reading."""
    status = file.stat()
    return file.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def flush(files: Iterable[Path]) -> None:
    """After a power cut, a file that was never flushed can have its size but not its contents."""
    for file in files:
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())


def remembered(record: Path, find_out: Callable[[], bytes]) -> bytes:
    """What the record holds. One that is missing or damaged is made again, if it can be written."""
    with suppress(OSError):
        if (stored := checked(record.read_bytes())) is not None:
            return stored
    found = find_out()
    with suppress(OSError):
        record.write_bytes(with_checksum(found))
    return found


def with_checksum(content: bytes) -> bytes:
    # Begun at one, so that a file of zeros does not pass.
    return zlib.crc32(content, 1).to_bytes(4) + content


def checked(stored: bytes) -> bytes | None:
    """What was given to `with_checksum`, unless it is damaged."""
    return stored[4:] if stored == with_checksum(stored[4:]) else None
