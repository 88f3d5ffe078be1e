"""Writing a file so that it is either whole or absent."""

import os
import re
import secrets
import shutil
import socket
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PARTIAL = re.compile(r"\.tashih-(?P<machine>\w{8})-(?P<process>[0-9]{1,9})-\w{8}\.partial")


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write beside `path`, and rename over it only when the block ends without an error.

    A file that is replaced keeps its permissions; a new one gets `mode`, less the umask.
    """
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/null, must not be renamed over.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    partial = _new_partial(target.parent)
    try:
        if target.exists():
            mode &= target.stat().st_mode
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
        flush_folder(target.parent)
    except OSError as error:
        if error.filename not in (None, str(partial), partial):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def scratch_folder(inside: Path) -> Iterator[Path]:
    """Only its owner can enter it, and it goes when the block ends."""
    (folder := _new_partial(inside)).mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def flush_folder(folder: Path) -> None:
    """So that its new names outlast a power cut. Windows cannot do this, nor every network file system."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def clear_abandoned(folder: Path) -> None:
    """Delete the partial files and scratch folders of this machine's processes that were killed."""
    for path in folder.glob(".tashih-*"):
        if (name := _PARTIAL.fullmatch(path.name)) and name["machine"] == _machine():
            # Imported here because it is seldom needed.
            from psutil import pid_exists

            if not pid_exists(int(name["process"])):
                with suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def _new_partial(folder: Path) -> Path:
    clear_abandoned(folder)
    return folder / f".tashih-{_machine()}-{os.getpid()}-{secrets.token_hex(4)}.partial"


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(socket.gethostname())):08x}"
