"""The folders of tuned models: whether one holds whole weights, and clearing away those of old ones."""

import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from nmt.models.checksums import Trace, checksums_of, flush, trace_of
from nmt.models.tuned import ADAPTER_FILE, KEPT_FILES
from server.workspace import Workspace
from tmx.atomic import flush_folder
from tmx.store.retraining.versions import Version, folders_in_use, folders_of_ended_jobs


def secure_weights(folder: Path) -> dict[str, int]:
    """Make sure that they are on disk. Gives their checksums."""
    flush(files := _weights_in(folder))
    for place in folder, folder.parent:
        flush_folder(place)
    return checksums_of(files)


def has_whole_weights(models: Path, version: Version) -> bool:
    """Quick enough for each request, since files are read again only when they have been written to."""
    folder = models / version.folder
    if version.checksums is None:
        return (folder / ADAPTER_FILE).exists()
    with suppress(OSError):
        return _checksums(folder, *map(trace_of, _weights_in(folder))) == version.checksums
    return False


def sweep_models(workspace: Workspace, *own: str) -> bool:
    """Delete the folders of pruned and retired versions, and of jobs that promoted nothing.

    `own` are folders that the caller knows to be this database's, even if their memory has been forgotten.
    Gives whether all are gone.
    """
    store, home = workspace.store, workspace.settings.tuned_models
    # In this order: a job ends and its version appears at the same moment.
    ended = {*own, *folders_of_ended_jobs(store, [folder.name for folder in home.glob("*")])}
    spent = [home / name for name in ended - folders_in_use(store)]
    for folder in spent:
        # On Windows a server may still have a file open. The next sweep gets it.
        shutil.rmtree(folder, ignore_errors=True)
    return not any(folder.exists() for folder in spent)


def _weights_in(folder: Path) -> list[Path]:
    return [folder / name for name in KEPT_FILES if name == ADAPTER_FILE or (folder / name).exists()]


@lru_cache(maxsize=1024)
def _checksums(folder: Path, *_traces: Trace) -> dict[str, int]:
    return checksums_of(_weights_in(folder))
