"""Compiling each model once."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from nmt.errors import ModelError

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

    def fetch(self) -> Path: ...


def compiled_folder(
    checkpoint: Weights, cache: Path, device: str, progress: Progress, compiler: str = "nmt.models.compiler"
) -> Path:
    """The checkpoint compiled for the device. It is compiled now if it is missing, damaged or out of date.

    `compiler` is a module that calls `run_compiler`. Its package names its part of the cache.
    """
    identity = checkpoint.identity
    label = re.sub(r"[^A-Za-z0-9]+", "-", Path(identity.partition("@")[0]).name)[:40]
    digest = hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]
    folder = cache / compiler.split(".")[-2] / f"{label}-{device}-{digest}"
    if not _is_sealed(folder, checkpoint):
        # Imported here because a warm start has no use for it.
        from filelock import FileLock

        source = checkpoint.fetch()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_sealed(folder, checkpoint):
                _compile(checkpoint, source, folder, device, progress, compiler)
    return folder


def run_compiler(compile_into: Callable[[Path, Path, str], object]) -> None:
    """The main program of `python -m COMPILER SOURCE FOLDER DEVICE`.

    A compiler runs in a process of its own, so that a server never holds torch in its memory. It prints each
    stage as it begins, and ends with the cause on standard error if it fails.
    """
    try:
        compile_into(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    except Exception as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).strip().partition("\n")[0]
        sys.exit(cause or type(error).__name__)


def _compile(
    checkpoint: Weights, source: Path, folder: Path, device: str, progress: Progress, module: str
) -> None:
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    command = [sys.executable, "-P", "-X", "utf8", "-m", module, str(source), str(partial), device]
    try:
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8"
            ) as compiler:
                for done, stage in enumerate(compiler.stdout or ()):
                    progress(f"{checkpoint.name}, first use: {stage.strip()}", done, _STAGES)
            errors.seek(0)
            if compiler.returncode:
                cause = errors.read().strip().rpartition("\n")[2] if compiler.returncode == 1 else ""
                raise ModelError(
                    f"cannot use the model {checkpoint.name}: {cause or 'its compiler was killed'}"
                )
        (partial / _SEAL_FILE).write_text(json.dumps(_seal(partial, checkpoint), sort_keys=True))
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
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
