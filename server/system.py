"""What translates for one memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from lang.codes import Pair
from nmt.engine.translator import Request, Translation, Translator
from nmt.fusion.fusion import Fusion
from server.models import Models


@dataclass(frozen=True)
class System:
    """A pair's model with its gate and language model. Nothing is loaded until it is used."""

    models: Models
    pair: Pair
    lm: str | None = None
    """A language model's name or folder, `auto` or `none`."""

    @property
    def name(self) -> str:
        return self.models.name(self.pair)

    @property
    def fusion(self) -> Fusion:
        return self.models.fusion(self.pair)

    @property
    def engine(self) -> Translator:
        return self.fusion.translator

    def translate(
        self, requests: Sequence[Request], progress: Callable[[int, int], object] = lambda done, total: None
    ) -> list[Translation]:
        fusion = self.fusion
        decode = partial(fusion.decode, lm=self.models.language_model(self.pair, self.lm))
        return fusion.translator.translate(requests, progress, decode)
