"""Telling programs of the same user where a server listens: one file a server, in `servers/`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tmx.atomic import replacing


def is_served(home: Path) -> bool:
    return any(map(_is_alive, home.glob("servers/*.address")))


def served_at(home: Path) -> list[str]:
    return [file.read_text() for file in sorted(home.glob("servers/*.address")) if _is_alive(file)]


def _is_alive(announcement: Path) -> bool:
    return not announcement.stem.isdecimal() or psutil.pid_exists(int(announcement.stem))


@contextmanager
def announced(home: Path, address: str) -> Iterator[None]:
    folder = home / "servers"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for other in folder.glob("*.address"):
        if not _is_alive(other):
            other.unlink(missing_ok=True)
    own = folder / f"{os.getpid()}.address"
    with replacing(own, mode=0o600) as stream:
        stream.write(address.encode())
    try:
        yield
    finally:
        own.unlink(missing_ok=True)
