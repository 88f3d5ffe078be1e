"""Unpacking gzip, in which a few kilobytes can stand for gigabytes."""

import gzip
import zlib
from collections.abc import Iterator
from typing import IO

from tmx.errors import InputError
from tmx.limits import past_limit

MAX_RATIO = 200
"""Text packs to a third, and TMX to about a twentieth."""
ALWAYS_ALLOWED_BYTES = 10_000_000


def unpacked(stream: IO[bytes], name: object) -> Iterator[bytes]:
    size = 0
    try:
        with gzip.GzipFile(fileobj=stream, mode="rb") as file:
            while chunk := file.read(1 << 20):
                size += len(chunk)
                if size > ALWAYS_ALLOWED_BYTES + MAX_RATIO * stream.tell():
                    raise past_limit(name, f"{MAX_RATIO} times its packed size", "unpack it first")
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: not a whole gzip file ({error})") from error
