"""The models that a process has loaded."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.fusion.fusion import Fusion
from nmt.fusion.served_gate import ServedGate
from nmt.fusion.settings import FusionSettings
from nmt.fusion.whitening import Whitening
from nmt.lm.catalog import default_language_model
from nmt.lm.reader import LanguageModel
from nmt.models.cache import Progress
from nmt.models.catalog import default_model
from nmt.models.loading import Model
from server.read_ahead import ReadAhead
from server.settings import Settings

COMMAND_BATCH_SCALE = 4
"""A command gives its memory back when it ends, so it can take more than a server should."""

T = TypeVar("T")


class Models:
    """Loads each model at its first use. Safe to share between threads."""

    def __init__(
        self,
        settings: Settings,
        model: str | None = None,
        progress: Progress = lambda stage, done, total: None,
        search: SearchSettings | None = None,
        fusion: FusionSettings | None = None,
    ) -> None:
        """`model` serves every pair, instead of their defaults."""
        self._settings, self._chosen, self._progress = settings, model or settings.model, progress
        self._search, self._fusion = search or SearchSettings(), fusion or FusionSettings()
        self._loaded: dict[Hashable, Any] = {}
        # One lock a model, so that compiling one holds up no other.
        self._locks: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self.read_ahead = ReadAhead()
        self.chosen_lm = self._fusion.lm

    def name(self, pair: Pair) -> str:
        return self._chosen or default_model(pair)

    def engine(self, pair: Pair) -> Translator:
        return self.fusion(pair).translator

    def fusion(self, pair: Pair) -> Fusion:
        """All is made ready with the model, so that the first correction does not have to wait for it."""

        def load() -> Fusion:
            name, cache, device = self.name(pair), self._settings.cache, self._settings.device
            model = self._once(
                (Model, name), partial(Model, name, cache, self._search, device, self._progress)
            )
            translator = model.translator(pair)
            whitening = Whitening.cached(model.file_for(pair, "npy"), translator.dialect, model.scheduler)
            return Fusion(translator, whitening, ServedGate(self._fusion.gate, cache, self._progress))

        return self._once(pair, load)

    def language_model(self, pair: Pair, name: str | None) -> LanguageModel | None:
        if name is None or name.lower() == "none":
            return None
        name = default_language_model(pair.target) if name.lower() == "auto" else name
        return self._once(
            (LanguageModel, name), partial(LanguageModel, name, self._settings.cache, self._progress)
        )

    def close(self) -> None:
        for loaded in list(self._loaded.values()):
            if isinstance(loaded, Model):
                loaded.close()
        self.read_ahead.close()

    def _once(self, key: Hashable, load: Callable[[], T]) -> T:
        with self._locks[key]:
            if key not in self._loaded:
                self._loaded[key] = load()
            return self._loaded[key]
