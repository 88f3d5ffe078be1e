"""Files that a client sends, kept on disk for as long as the commands' readers need them."""

import re
import shutil
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from filelock import FileLock, Timeout

from server.usecases.learning.learn import Learned, learn_files
from server.workspace import Workspace
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.gzipped import unpacked

_FOLDER, _LOCK = "importing", "importing.lock"
_CHUNK_BYTES = 1 << 20
_NAME_BYTES = 150
"""Windows allows a whole path 260 characters."""
_UNSAFE = re.compile(r'[<>:"/\\|?*]')
_DEVICE_ON_WINDOWS = re.compile(r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)")


class Upload(NamedTuple):
    name: str
    """As the client gave it."""
    stream: IO[bytes]
    packed: bool
    """With gzip."""

    @property
    def shown_name(self) -> str:
        """Printable. A long one loses its middle."""
        name = "".join(letter if letter.isprintable() else "_" for letter in self.name).encode()
        if len(name) > _NAME_BYTES:
            name = name[: _NAME_BYTES // 2] + name[-_NAME_BYTES // 2 :]
        return name.decode(errors="ignore")


@contextmanager
def on_disk(workspace: Workspace, uploads: Sequence[Upload], most_bytes: int) -> Iterator[list[Path]]:
    """One request at a time. An `InputError` from the block names the files as the client does."""
    home = workspace.settings.home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    paths = [home / _FOLDER / str(number) / _file_name(one) for number, one in enumerate(uploads)]
    with FileLock(home / _LOCK):
        _clear(home)
        try:
            (home / _FOLDER).mkdir(mode=0o700)
            room = most_bytes
            for upload, path in zip(uploads, paths, strict=True):
                room -= _save(upload, path, room)
                if room < 0:
                    raise InputError(f"{path}: over {most_bytes >> 20} MiB; use the command line")
            yield paths
        except Exception as error:
            # A reader that stopped halfway holds its file open, and Windows deletes no open file.
            traceback.clear_frames(error.__traceback__)
            if not isinstance(error, InputError):
                raise
            message = str(error)
            for upload, path in zip(uploads, paths, strict=True):
                message = message.replace(str(path), upload.shown_name)
            raise type(error)(message) from error
        finally:
            _clear(home)


def clear_abandoned_uploads(workspace: Workspace) -> None:
    """Those of a server that was killed while it read them."""
    home = workspace.settings.home
    if (home / _FOLDER).exists():
        with suppress(Timeout), FileLock(home / _LOCK, timeout=0):
            _clear(home)


def learn_gzipped_tmx(
    workspace: Workspace,
    packed: IO[bytes],
    name: str,
    most_bytes: int,
    languages: Languages,
    memory: str | None,
) -> Learned:
    """`name` is what the import is listed under."""
    stem = name[:-4] if name.lower().endswith(".tmx") else name
    with on_disk(workspace, [Upload(f"{stem}.tmx", packed, packed=True)], most_bytes) as paths:
        return learn_files(workspace, paths, languages, memory)[0]


def _clear(home: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(home / _FOLDER)


def _file_name(upload: Upload) -> str:
    """Without folders, and harmless on any system."""
    name = upload.shown_name
    safe = _UNSAFE.sub("_", name[:-3] if name.lower().endswith(".gz") else name).rstrip(". ")
    return f"_{safe}" if not safe or _DEVICE_ON_WINDOWS.match(safe) else safe


def _save(upload: Upload, path: Path, room: int) -> int:
    """Gives its size, and stops as soon as that is over `room`."""
    path.parent.mkdir()
    chunks = (
        unpacked(upload.stream, path)
        if upload.packed
        else iter(lambda: upload.stream.read(_CHUNK_BYTES), b"")
    )
    with path.open("wb") as file:
        while file.tell() <= room and (chunk := next(chunks, b"")):
            file.write(chunk)
        return file.tell()
