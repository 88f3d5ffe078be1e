"""Compiling each model once."""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Protocol

from nmt.errors import ModelError
from nmt.models.checksums import Trace, checksums_of, flush, trace_of
from nmt.progress import Progress
from nmt.subprocesses import Child, ChildFailed, run_child

_FORMAT = 3
"""Raise it when the compiled files or the graphs' inputs change. It is in each folder's name, so that two
versions of Tashih can share a cache."""
_SEAL_FILE = "seal.json"
_CHECKSUMS_FILE, _VERIFIED_FILE = "checked/checksums.json", "checked/verified.json"
_NEARLY_FULL_BYTES = 1 << 20
_STAGES = 3


class Weights(Protocol):
    """What can be compiled, such as a `Checkpoint`."""

    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str: ...

    @property
    def stamp(self) -> str: ...

    def sources(self, progress: Progress) -> Sequence[Path]:
        """What its compiler reads."""


def compiled_folder(
    checkpoint: Weights, cache: Path, device: str, progress: Progress, compiler: str = "nmt.models.compiler"
) -> Path:
    """The checkpoint compiled for the device. It is compiled now if it is missing, damaged or out of date.

    `compiler` is a module that calls `run_compiler`. Its package names its part of the cache.
    """
    folder = _place_of(checkpoint, cache, device, compiler)
    if not _is_sealed(folder, checkpoint):
        # Imported here because a warm start has no use for it.
        from filelock import FileLock

        sources = checkpoint.sources(progress)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_sealed(folder, checkpoint):
                _compile(checkpoint, sources, folder, device, progress, compiler)
    return folder


def is_compiled(checkpoint: Weights, cache: Path, device: str, compiler: str) -> bool:
    return _is_sealed(_place_of(checkpoint, cache, device, compiler), checkpoint)


def distrust(cache: Path) -> None:
    """Have each compiled model's files read through at its next use."""
    for record in cache.glob(f"*/*/{_VERIFIED_FILE}"):
        with suppress(OSError):
            record.unlink()


def traces_in(cache: Path) -> set[Trace]:
    """Of the files of every compiled model. One that is gone at a later look was changed or deleted."""
    found: set[Trace] = set()
    for seal in cache.glob(f"*/[!.]*/{_SEAL_FILE}"):
        with suppress(FileNotFoundError):
            found.update(map(trace_of, _files_in(seal.parent)))
    return found


def _place_of(checkpoint: Weights, cache: Path, device: str, compiler: str) -> Path:
    identity = checkpoint.identity
    label = re.sub(r"[^A-Za-z0-9]+", "-", Path(identity.partition("@")[0]).name)[:40]
    digest = hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]
    return cache / compiler.split(".")[-2] / f"{label}-{device}-{_FORMAT}-{digest}"


def run_compiler(compile_into: Callable[..., object]) -> None:
    """The main program of `python -m COMPILER SOURCE... FOLDER DEVICE`, which prints each stage."""
    run_child(lambda *arguments: compile_into(*map(Path, arguments[:-1]), arguments[-1]))


def _compile(
    checkpoint: Weights, sources: Sequence[Path], folder: Path, device: str, progress: Progress, module: str
) -> None:
    for abandoned in folder.parent.glob(f".{folder.name}.*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # Damaged files go first, since the disk may have no room for both.
    shutil.rmtree(folder, ignore_errors=True)
    # A new name each time: the compiler of a process that was killed may still be writing.
    partial = folder.with_name(f".{folder.name}.{secrets.token_hex(4)}")
    try:
        (partial / _CHECKSUMS_FILE).parent.mkdir(parents=True)
        for done, stage in enumerate(Child(module, *map(str, sources), str(partial), device).lines()):
            progress(f"{checkpoint.name}, first use: {stage}", done, _STAGES)
        flush(_files_in(partial))
        (partial / _CHECKSUMS_FILE).write_bytes(_checksums(partial))
        (partial / _SEAL_FILE).write_bytes(_seal(partial, checkpoint))
        partial.rename(folder)
    except (ChildFailed, OSError) as cause:
        # Each library has words of its own for a full disk, and some have none.
        if shutil.disk_usage(folder.parent).free < _NEARLY_FULL_BYTES:
            raise ModelError(
                f"cannot compile the model {checkpoint.name}: the disk of {folder.parent} is full; make room"
            ) from None
        raise ModelError(f"cannot use the model {checkpoint.name}: {cause}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file() and file.name != _SEAL_FILE)


def _seal(folder: Path, checkpoint: Weights) -> bytes:
    sizes = {file.name: file.stat().st_size for file in _files_in(folder)}
    seal = {"checkpoint": checkpoint.stamp, "sizes": sizes}
    return json.dumps(seal, sort_keys=True).encode()


def _checksums(folder: Path) -> bytes:
    return json.dumps(checksums_of(_files_in(folder))).encode()


def _is_sealed(folder: Path, checkpoint: Weights) -> bool:
    try:
        return (folder / _SEAL_FILE).read_bytes() == _seal(folder, checkpoint) and _is_undamaged(folder)
    except PermissionError:
        raise
    except OSError:
        return False


def _is_undamaged(folder: Path) -> bool:
    """The files are read through when one has been written to, and once a day, for a failing disk."""
    verified = folder / _VERIFIED_FILE
    now = json.dumps([str(date.today()), *map(trace_of, _files_in(folder))]).encode()
    if verified.exists() and verified.read_bytes() == now:
        return True
    if (folder / _CHECKSUMS_FILE).read_bytes() != _checksums(folder):
        return False
    with suppress(OSError):  # The cache may be full, or read-only.
        verified.write_bytes(now)
    return True
