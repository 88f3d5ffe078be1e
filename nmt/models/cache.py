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

from nmt.errors import ModelError
from nmt.models.checkpoint import Checkpoint

Progress = Callable[[str, int, int], object]
"""Called with what is being done, how much is done, and how much there is."""

_FORMAT = 1
"""Raise it when the compiled files or the graphs' inputs change."""
_SEAL_FILE = "seal.json"
_STAGES = 3


def compiled_folder(checkpoint: Checkpoint, cache: Path, device: str, progress: Progress) -> Path:
    """The checkpoint compiled for the device. It is compiled now if it is missing, damaged or out of date."""
    identity = checkpoint.identity
    label = re.sub(r"[^A-Za-z0-9]+", "-", Path(identity.partition("@")[0]).name)[:40]
    folder = cache / "models" / f"{label}-{device}-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]}"
    if not _is_sealed(folder, checkpoint):
        # Imported here because a warm start has no use for it.
        from filelock import FileLock

        source = checkpoint.fetch()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_sealed(folder, checkpoint):
                _compile(checkpoint, source, folder, device, progress)
    return folder


def _compile(checkpoint: Checkpoint, source: Path, folder: Path, device: str, progress: Progress) -> None:
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    command = [
        sys.executable,
        "-P",
        "-X",
        "utf8",
        "-m",
        "nmt.models.compiler",
        str(source),
        str(partial),
        device,
    ]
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


def _seal(folder: Path, checkpoint: Checkpoint) -> dict[str, object]:
    sizes = {
        file.name: file.stat().st_size
        for file in folder.iterdir()
        if file.is_file() and file.name != _SEAL_FILE
    }
    return {"format": _FORMAT, "checkpoint": checkpoint.stamp, "sizes": sizes}


def _is_sealed(folder: Path, checkpoint: Checkpoint) -> bool:
    seal = folder / _SEAL_FILE
    return (
        seal.exists() and seal.read_bytes() == json.dumps(_seal(folder, checkpoint), sort_keys=True).encode()
    )
