"""A base model with an adapter, as something to compile."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nmt.models.cache import Progress
from nmt.models.checkpoint import Checkpoint

ADAPTER_FILE, GATE_FILE = "adapter.safetensors", "gate.safetensors"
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
