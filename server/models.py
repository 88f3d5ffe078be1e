"""The models that a process has loaded."""

import threading
from collections import defaultdict

from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.models.cache import Progress
from nmt.models.catalog import default_model
from nmt.models.loading import Model
from server.settings import Settings

COMMAND_BATCH_SCALE = 3
"""A command gives its memory back when it ends, so it can take more than a server should."""


class Models:
    """Loads each model at its first use. Safe to share between threads."""

    def __init__(
        self,
        settings: Settings,
        model: str | None = None,
        progress: Progress = lambda stage, done, total: None,
        search: SearchSettings | None = None,
    ) -> None:
        """`model` serves every pair, instead of their defaults."""
        self._settings, self._chosen, self._progress = settings, model or settings.model, progress
        self._search = search or SearchSettings()
        self._models: dict[str, Model] = {}
        self._translators: dict[Pair, Translator] = {}
        # One lock a model, so that compiling one holds up no other.
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def name(self, pair: Pair) -> str:
        return self._chosen or default_model(pair)

    def engine(self, pair: Pair) -> Translator:
        if pair not in self._translators:
            name, settings = self.name(pair), self._settings
            with self._locks[name]:
                if name not in self._models:
                    self._models[name] = Model(
                        name, settings.cache, self._search, settings.device, self._progress
                    )
                if pair not in self._translators:
                    self._translators[pair] = self._models[name].translator(pair)
        return self._translators[pair]

    def close(self) -> None:
        for model in list(self._models.values()):
            model.close()
