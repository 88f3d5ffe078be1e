"""A backup: a ZIP archive of the database as an SQLite file, the tuned models, and the owner's token."""

import errno
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy.exc import StatementError

from nmt.models.tuned import KEPT_FILES
from nmt.progress import Progress
from server.tokens import TOKEN_FILE
from server.usecases.tuned_folders import has_whole_weights
from server.workspace import DATABASE_FILE, Workspace
from tmx.atomic import clear_abandoned, replacing, scratch_folder
from tmx.documents.archive import ZIP_DAMAGE
from tmx.errors import InputError, StorageError
from tmx.store.copying import copy_rows, entry_count, holds_work, read_through, refuse_if_in_use, snapshot
from tmx.store.database import Store
from tmx.store.memories import stored_memories
from tmx.store.retraining.versions import versions_on_disk
from tmx.store.schema import upgrade
from tmx.store.sqlite import SqliteStore

_MODELS = "models"
_COPYING = "Copying the database"


@dataclass(frozen=True)
class Contents:
    memories: int
    entries: int
    tuned_models: int
    missing_models: int
    """Versions that the database lists, but whose weights are missing or damaged."""


def back_up(workspace: Workspace, output: Path, progress: Progress) -> Contents:
    settings = workspace.settings
    with workspace.store.reading() as connection:
        # A scheduled backup with the wrong settings must not replace a good one with an empty one.
        if not holds_work(connection):
            raise InputError(f"{workspace.store.name} is empty; check TASHIH_HOME and TASHIH_DATABASE_URL")
    if output.exists() and not _is_backup(output):
        raise InputError(f"{output} exists and is not a backup; give another name")
    with (
        replacing(output, mode=0o600) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        scratch_folder(output.parent) as scratch,
    ):
        database = scratch / DATABASE_FILE
        progress(_COPYING, 0, 1)
        try:
            snapshot(workspace.store, database, partial(progress, _COPYING))
            with closing(SqliteStore(database)) as copy:
                contents, folders = _contents(copy, settings.tuned_models)
        except StorageError as error:
            raise StorageError(f"cannot back up to {output}: {error}") from error
        progress("Packing", 0, 1)
        for folder in folders:
            for file in filter(Path.exists, map(folder.joinpath, KEPT_FILES)):
                archive.write(file, f"{_MODELS}/{folder.name}/{file.name}", zipfile.ZIP_STORED)
        archive.write(database, DATABASE_FILE)
        if (settings.home / TOKEN_FILE).exists():
            archive.write(settings.home / TOKEN_FILE, TOKEN_FILE)
    return contents


def restore(workspace: Workspace, backup: Path, progress: Progress) -> Contents:
    """Into an empty database of either kind. A backup of an earlier version is upgraded on the way."""
    settings, store = workspace.settings, workspace.store
    if not _is_backup(backup):
        raise InputError(f"{backup} is not a whole backup from `tashih backup`")
    clear_abandoned(settings.home)
    with store.reading() as connection:
        refuse_if_in_use(store, connection)
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_folder(settings.home) as unpacked:
        progress("Unpacking", 0, 1)
        _unpack(backup, unpacked)
        with _opened(unpacked / DATABASE_FILE, backup) as saved:
            contents, folders = _contents(saved, unpacked / _MODELS)
            # The rows last: until they are there, it can be done again.
            for folder in folders:
                (place := settings.tuned_models / folder.name).mkdir(mode=0o700, parents=True, exist_ok=True)
                for file in folder.iterdir():
                    _put(file, place)
            if (unpacked / TOKEN_FILE).exists():
                _put(unpacked / TOKEN_FILE, settings.home)
            copy_rows(saved, store, partial(progress, _COPYING))
    return contents


@contextmanager
def _opened(database: Path, backup: Path) -> Iterator[Store]:
    """Checked and upgraded. Its faults are told as the backup's."""
    with closing(SqliteStore(database)) as saved:
        try:
            if fault := saved.fault():
                raise InputError(f"{backup}: {fault.what}")
            upgrade(saved)
            read_through(saved)
            yield saved
        except StorageError as error:
            if saved.name not in str(error):
                raise
            raise InputError(str(error).replace(saved.name, str(backup))) from None
        except (ValueError, StatementError) as error:
            raise InputError(
                f"{backup} is damaged: its database holds a value that cannot be read"
            ) from error


def _is_backup(path: Path) -> bool:
    with suppress(*ZIP_DAMAGE), zipfile.ZipFile(path) as archive:
        return DATABASE_FILE in archive.namelist()
    return False


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > shutil.disk_usage(folder).free:
                raise InputError(f"{backup} unpacks to {size >> 20:,} MB, more than {folder.parent} has free")
            archive.extractall(folder)
    except (*ZIP_DAMAGE, RuntimeError, OSError) as error:
        # A wrong offset in the archive is an invalid seek. Any other such error is the disk's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(f"{backup} is damaged: {error}") from None


def _contents(store: Store, models: Path) -> tuple[Contents, list[Path]]:
    """With the folders of its tuned models."""
    listed = versions_on_disk(store)
    # Only those that are found there: a backup's own rows could name any place.
    found = {folder.name for folder in models.glob("*")}
    folders = [
        models / one.folder for one in listed if one.folder in found and has_whole_weights(models, one)
    ]
    contents = Contents(
        len(stored_memories(store)), entry_count(store), len(folders), len(listed) - len(folders)
    )
    return contents, folders


def _put(file: Path, folder: Path) -> None:
    with file.open("rb") as source, replacing(folder / file.name, mode=0o600) as target:
        shutil.copyfileobj(source, target)
