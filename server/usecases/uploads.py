"""Learning a TMX file that a client sends."""

import gzip
import tempfile
import zlib
from pathlib import Path
from typing import IO

from server.usecases.learn import Learned, learn_files
from server.workspace import Workspace
from tmx.errors import InputError
from tmx.exchange.languages import Languages

_CHUNK_BYTES = 1 << 20
_NAME_BYTES = 200


def learn_gzipped_tmx(
    workspace: Workspace,
    packed: IO[bytes],
    name: str,
    most_bytes: int,
    languages: Languages,
    memory: str | None,
) -> Learned:
    """`name` is what the import is listed under."""
    home = workspace.settings.home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="upload-", dir=home) as folder:
        path = Path(folder, _file_name(name))
        _unpack(packed, path, most_bytes)
        try:
            return learn_files(workspace, [path], languages, memory)[0]
        except InputError as error:
            raise type(error)(str(error).replace(str(path), path.name)) from error


def _file_name(name: str) -> str:
    """Without folders, and harmless on any system."""
    stem = name[:-4] if name.lower().endswith(".tmx") else name
    safe = "".join(letter if letter.isalnum() or letter in " .,()-" else "_" for letter in stem)
    return f"{safe.encode()[:_NAME_BYTES].decode(errors='ignore')}.tmx"


def _unpack(packed: IO[bytes], path: Path, most_bytes: int) -> None:
    try:
        with gzip.open(packed) as unpacked, path.open("wb") as file:
            while chunk := unpacked.read(_CHUNK_BYTES):
                if file.tell() + len(chunk) > most_bytes:
                    raise InputError(f"{path.name}: over {most_bytes >> 20} MiB; use `tashih learn`")
                file.write(chunk)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name}: the body is not a whole gzip file") from error
