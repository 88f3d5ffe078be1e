"""Telling programs of the same user where a server listens: one file a server, in `servers/`."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tmx.atomic import replacing


def is_served(home: Path) -> bool:
    return any(map(_is_alive, home.glob("servers/*.address")))


def served_at(home: Path) -> list[str]:
    return [file.read_text() for file in sorted(home.glob("servers/*.address")) if _is_alive(file)]


def _is_alive(announcement: Path) -> bool:
    """A server holds a lock while it runs. Its number would not tell, since another process may get that."""
    lock = announcement.with_suffix(".lock")
    try:
        with FileLock(lock, blocking=False) if lock.exists() else nullcontext():
            return False
    except Timeout:
        return True


@contextmanager
def announced(home: Path, address: str) -> Iterator[None]:
    folder = home / "servers"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    own = folder / f"{os.getpid()}.address"
    with ExitStack() as stack:
        stack.callback(_withdraw, own)
        # So that no server takes another's lock for an old one, just before that one holds it.
        with FileLock(home / "servers.lock"):
            for other in *folder.glob("*.address"), *folder.glob("*.lock"):
                if not _is_alive(other):
                    _withdraw(other)
            # Servers in containers can share a home and have the same number.
            with suppress(Timeout):
                stack.enter_context(FileLock(own.with_suffix(".lock"), timeout=1))
        with replacing(own, mode=0o600) as stream:
            stream.write(address.encode())
        yield


def _withdraw(announcement: Path) -> None:
    for ending in ".address", ".lock":
        with suppress(OSError):
            announcement.with_suffix(ending).unlink()
