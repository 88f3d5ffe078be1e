"""Finding the files in a folder that `learn` is given."""

import os
from pathlib import Path

from tmx.errors import InputError

# Hidden files, Office's locks, and what macOS adds to an archive.
_NOT_THE_USERS = (".", "~$", "__MACOSX")


def files_in(path: Path, endings: tuple[str, ...]) -> list[Path]:
    """The file itself, or those at any depth in a folder that have one of the endings, by name."""
    if not path.is_dir():
        return [path]
    found = []
    for folder, inner, names in os.walk(path, onerror=_raise):
        inner[:] = [name for name in inner if not name.startswith(_NOT_THE_USERS)]
        fitting = (name for name in names if name.lower().endswith(endings))
        found += [Path(folder, name) for name in fitting if not name.startswith(_NOT_THE_USERS)]
    if not (files := sorted(filter(Path.is_file, found))):
        raise InputError(f"{path}: the folder has no file that ends in {', '.join(endings)}")
    return files


def _raise(error: OSError) -> None:
    raise error
