"""The settings of fine-tuning, which nobody has to choose. docs/retraining.md has the measurements."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from nmt.training.batches import Sample

_FEWEST_STEPS, _MOST_EPOCHS = 60, 4
_USUAL_WIDTH = 512
"""That of t5-small, with which the rate was chosen."""
LIGHT_TER = 33
"""Text this near the plain model's own is taken to be light post-edits of it."""


@dataclass(frozen=True)
class Recipe:
    rank: int = 16
    rate: float = 1e-3
    epochs: int = 2
    batch_tokens: int = 600
    anchored: bool = False
    """See `nmt.training.anchoring`."""

    @classmethod
    def for_tokens(cls, tokens: int) -> Self:
        """Little text is gone over more often."""
        enough = math.ceil(_FEWEST_STEPS * cls.batch_tokens / max(tokens, 1))
        return cls(epochs=min(max(cls.epochs, enough), _MOST_EPOCHS))

    def for_width(self, width: int) -> Self:
        """Adam moves each weight by about the rate, so a narrow layer's output moves too little."""
        return replace(self, rate=self.rate * max(1.0, _USUAL_WIDTH / width))


@dataclass(frozen=True)
class Order:
    """All that the training process is told."""

    checkpoint: str
    start: str | None
    """The adapter to go on from."""
    adapter: str
    """Where to write the new one."""
    device: str
    recipe: Recipe
    samples: Sequence[Sample]
    checks: Sequence[Sample]
    """Not trained on. They decide how much of the change is kept."""

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    @classmethod
    def read(cls, path: Path) -> Self:
        order = json.loads(path.read_bytes())
        lists = {name: [Sample(*sample) for sample in order[name]] for name in ("samples", "checks")}
        return cls(**order | lists | {"recipe": Recipe(**order["recipe"])})


def weight_for(ter: float) -> float:
    """What the plain model gets wholly wrong counts three times as much as what it gets right."""
    return 0.5 + min(ter, 100) / 100
