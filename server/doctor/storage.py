"""The database and the disks."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from server.doctor.finding import Finding
from server.settings import Settings
from server.usecases.tuned_folders import has_whole_weights
from server.workspace import DATABASE_FILE, Workspace
from tmx.errors import StorageError
from tmx.store.copying import entry_count
from tmx.store.retraining.versions import Standing, versions_on_disk

_GB = 1e9
_LEAST_FREE = 2 * _GB
"""About what compiling the default model takes."""


def check_database(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings
    try:
        store = workspace.store
        with store.writing():
            pass
        if fault := store.fault():
            yield Finding(f"{store.name}: {fault.what}", fault.fix)
            return
        yield Finding(f"{store.name} can be written, and holds {entry_count(store):,} entries")
        serving = [version for version in versions_on_disk(store) if version.state == Standing.IN_SERVICE]
    except (StorageError, OSError) as error:
        yield Finding(
            str(error),
            "Check that PostgreSQL is running, and the host, user and password in TASHIH_DATABASE_URL."
            if settings.database_url
            else "If it is locked, read-only or full, stop the other program, mend the permissions or make "
            "room. If it is damaged, move TASHIH_HOME aside and run `tashih restore` on the latest backup.",
        )
        return
    for version in serving:
        if not has_whole_weights(settings.tuned_models, version):
            yield Finding(
                f"the weights in {settings.tuned_models / version.folder} are missing or damaged; "
                "the base model serves in their place",
                f"Copy them from models/{version.folder} in a backup, or run `tashih retrain`. With several "
                "servers, set TASHIH_TUNED_FOLDER to the folder that all share.",
            )


def check_disks(settings: Settings) -> Iterator[Finding]:
    database = settings.home / DATABASE_FILE
    # Forgetting rewrites the database, through its log.
    for_forgetting = 2 * database.stat().st_size if database.exists() else 0
    yield _check_folder(settings.home, "TASHIH_HOME", max(for_forgetting, _LEAST_FREE))
    yield _check_folder(settings.cache, "TASHIH_CACHE", _LEAST_FREE)
    if settings.tuned_folder:
        yield _check_folder(settings.tuned_folder, "TASHIH_TUNED_FOLDER", _LEAST_FREE)


def _check_folder(folder: Path, variable: str, needed: float) -> Finding:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Finding(
            f"{folder} cannot be written: {error.strerror}",
            f"Mend that, or set {variable} to another folder.",
        )
    free = shutil.disk_usage(folder).free
    fix = f"Make {needed / _GB:.1f} GB free there, or move it and set {variable}." if free < needed else None
    return Finding(f"{folder} has {free / _GB:.1f} GB free", fix)
