"""A tuned model's folder: an adapter, a gate, and what is compiled from them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nmt.models.checkpoint import Checkpoint
from nmt.progress import Progress

ADAPTER_FILE, GATE_FILE = "adapter.safetensors", "gate.safetensors"
KEPT_FILES = ADAPTER_FILE, GATE_FILE
"""All that a tuned model's folder has to keep. The rest is compiled from them."""


@dataclass(frozen=True)
class Tuned:
    base: Checkpoint
    compiled_base: Path
    folder: Path
    stamp = ""

    @property
    def name(self) -> str:
        return f"{self.base.name}, tuned"

    @property
    def identity(self) -> str:
        """Its graphs read the base's tables by name, and another machine's base may have other names."""
        return f"tuned@{sorted(table.name for table in self.compiled_base.glob('*.npy'))}"

    def sources(self, progress: Progress) -> Sequence[Path]:
        return *self.base.sources(progress), self.compiled_base, self.folder / ADAPTER_FILE


def halve_change(folder: Path, start: Path | None) -> None:
    """Move the folder's adapter halfway back to the one that it began as. All else there no longer fits."""
    # Imported here because a warm start has no use for it.
    from safetensors.numpy import load_file, save_file

    trained = load_file(folder / ADAPTER_FILE)
    nothing = {name: values * name.endswith(".down") for name, values in trained.items()}
    began = load_file(start / ADAPTER_FILE) if start else nothing
    shutil.rmtree(folder)
    folder.mkdir(mode=0o700)
    save_file({name: (values + began[name]) / 2 for name, values in trained.items()}, folder / ADAPTER_FILE)
