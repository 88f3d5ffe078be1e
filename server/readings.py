"""Where a home keeps the model's readings of its memories, and erasing them.

A reading holds its translation's tokens, so they all go whenever anything is forgotten. The next ones get a
folder with a new name, which is unknown to work that began before and may still hold the forgotten text.
"""

import secrets
import shutil
import time
from pathlib import Path

from server.settings import Settings
from tmx.errors import StorageError

_FOLDER = "readings"
_TRIES, _PAUSE_SECONDS = 50, 0.1


def readings_folder(settings: Settings) -> Path | None:
    """Ask before taking any text from the database.

    None with PostgreSQL, since a `forget` on another machine could not erase it.
    """
    if settings.database_url:
        return None
    try:
        if not (folder := min(_folders(settings), default=None)):
            folder = settings.home / _FOLDER / secrets.token_hex(8)
            folder.parent.mkdir(mode=0o700, exist_ok=True)
            folder.mkdir()
    except OSError:
        return None
    return folder


def _folders(settings: Settings) -> list[Path]:
    return [path for path in settings.home.glob(f"{_FOLDER}/*") if path.is_dir()]


def erase_readings(settings: Settings) -> None:
    for folder in _folders(settings):
        # Another process may be in the middle of a write.
        for _ in range(_TRIES):
            shutil.rmtree(folder, ignore_errors=True)
            if not folder.exists():
                break
            time.sleep(_PAUSE_SECONDS)
        else:
            raise StorageError(f"cannot erase {folder}, which holds the model's readings; delete it")
