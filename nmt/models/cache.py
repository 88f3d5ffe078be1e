"""Compiling each model once."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from nmt.errors import ModelError
from nmt.subprocesses import Child, ChildFailed, run_child

Progress = Callable[[str, int, int], object]
"""Called with what is being done, how much is done, and how much there is."""

_FORMAT = 2
"""Raise it when the compiled files or the graphs' inputs change."""
_SEAL_FILE = "seal.json"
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


def _place_of(checkpoint: Weights, cache: Path, device: str, compiler: str) -> Path:
    identity = checkpoint.identity
    label = re.sub(r"[^A-Za-z0-9]+", "-", Path(identity.partition("@")[0]).name)[:40]
    digest = hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]
    return cache / compiler.split(".")[-2] / f"{label}-{device}-{digest}"


def run_compiler(compile_into: Callable[..., object]) -> None:
    """The main program of `python -m COMPILER SOURCE... FOLDER DEVICE`, which prints each stage."""
    run_child(lambda *arguments: compile_into(*map(Path, arguments[:-1]), arguments[-1]))


def _compile(
    checkpoint: Weights, sources: Sequence[Path], folder: Path, device: str, progress: Progress, module: str
) -> None:
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        for done, stage in enumerate(Child(module, *map(str, sources), str(partial), device).lines()):
            progress(f"{checkpoint.name}, first use: {stage}", done, _STAGES)
        (partial / _SEAL_FILE).write_text(json.dumps(_seal(partial, checkpoint), sort_keys=True))
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    except ChildFailed as cause:
        raise ModelError(f"cannot use the model {checkpoint.name}: {cause}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _seal(folder: Path, checkpoint: Weights) -> dict[str, object]:
    sizes = {
        file.name: file.stat().st_size
        for file in folder.iterdir()
        if file.is_file() and file.name != _SEAL_FILE
    }
    return {"format": _FORMAT, "checkpoint": checkpoint.stamp, "sizes": sizes}


def _is_sealed(folder: Path, checkpoint: Weights) -> bool:
    seal = folder / _SEAL_FILE
    return (
        seal.exists() and seal.read_bytes() == json.dumps(_seal(folder, checkpoint), sort_keys=True).encode()
    )
