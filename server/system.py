"""What translates for one memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lang.codes import Pair
from nmt.engine.translator import Request, Translation, Translator
from nmt.fusion.fusion import Fusion
from nmt.fusion.shelf import Shelf
from server.models import Models


class Tuning(NamedTuple):
    number: int
    folder: Path


@dataclass(frozen=True)
class System:
    """A pair's model with its gate and language model. Nothing is loaded until it is used."""

    models: Models
    pair: Pair
    lm: str | None = None
    """A language model's name or folder, `auto` or `none`."""
    tuning: Tuning | None = None
    background: bool = False
    """Its work gives way to all that a translator is waiting for."""
    readings: Path | None = None
    """The folder that keeps what the model has read of the memory."""

    @property
    def name(self) -> str:
        return self.models.name(self.pair) + (f"+v{self.tuning.number}" if self.tuning else "")

    @property
    def fusion(self) -> Fusion:
        return self.models.fusion(self.pair, self.tuning.folder if self.tuning else None)

    @property
    def engine(self) -> Translator:
        return self.fusion.translator

    @property
    def shelf(self) -> Shelf | None:
        return Shelf(self.readings, self.tuning.folder.name if self.tuning else "") if self.readings else None

    def translate(
        self, requests: Sequence[Request], progress: Callable[[int, int], object] = lambda done, total: None
    ) -> list[Translation]:
        fusion, lm = self.fusion, self.models.language_model(self.pair, self.lm)
        decode = partial(fusion.decode, lm=lm, background=self.background, shelf=self.shelf)
        return fusion.translator.translate(requests, progress, decode)
