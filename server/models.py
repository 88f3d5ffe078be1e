"""The models that a process has loaded."""

import ctypes
import gc
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from lang.codes import Pair
from nmt.engine.scheduler import Scheduler
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.fusion.fusion import Fusion
from nmt.fusion.served_gate import ServedGate
from nmt.fusion.settings import FusionSettings
from nmt.fusion.whitening import Whitening
from nmt.lm.catalog import chosen_language_model
from nmt.lm.reader import LanguageModel
from nmt.models.catalog import default_model
from nmt.models.loading import Model
from nmt.models.tuned import GATE_FILE
from nmt.progress import Progress
from server.read_ahead import ReadAhead
from server.settings import Settings

COMMAND_BATCH_SCALE = 4
"""A command gives its memory back when it ends, so it can take more than a server should."""
IDLE_SECONDS = 30 * 60
_BYTES_A_WEIGHT = 4
"""Of a loaded model, with its graphs' working memory."""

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
        self._settings, self.chosen, self._progress = settings, model or settings.model, progress
        self._search, self.choices = search or SearchSettings(), fusion or FusionSettings()
        self._loaded: dict[Hashable, tuple[Any, float]] = {}
        """Each with the time of its last use."""
        # One lock a model, so that compiling one holds up no other.
        self._locks: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self._schedulers: WeakSet[Scheduler] = WeakSet()
        self.read_ahead = ReadAhead()

    def name(self, pair: Pair) -> str:
        return self.chosen or default_model(pair)

    def base(self, pair: Pair) -> Model:
        name, cache, device = self.name(pair), self._settings.cache, self._settings.device
        return self._once((Model, name), partial(Model, name, cache, self._search, device, self._progress))

    def fingerprint(self, pair: Pair) -> str:
        """Of the base model's weights. A tuned model fits only those that it was tuned from."""
        return self._once((str, self.name(pair)), lambda: self.base(pair).fingerprint)

    def engine(self, pair: Pair) -> Translator:
        return self.fusion(pair).translator

    def fusion(self, pair: Pair, tuned: Path | None = None) -> Fusion:
        """All is made ready with the model, so that the first correction does not have to wait for it."""
        if tuned:
            return self._once(tuned, partial(self._load_tuned, pair, tuned))
        return self._once(pair, partial(self._load_base, pair))

    def loaded(self, pair: Pair) -> Fusion | None:
        """The base model, if it is here. This is no use of it, so it is unloaded no later."""
        return self._loaded.get(pair, (None,))[0]

    def language_model(self, pair: Pair, name: str | None) -> LanguageModel | None:
        if (name := chosen_language_model(name, pair.target)) is None:
            return None
        return self._once(
            (LanguageModel, name), partial(LanguageModel, name, self._settings.cache, self._progress)
        )

    def unload(self, in_service: Collection[Path] = (), idle_seconds: float = IDLE_SECONDS) -> None:
        """Let go of what is idle, and of other tuned models than those. Requests under way keep theirs."""
        unwanted = [
            key
            for key, (_, used) in list(self._loaded.items())
            if time.monotonic() - used >= idle_seconds or (isinstance(key, Path) and key not in in_service)
        ]
        self._let_go(unwanted)

    def close(self) -> None:
        for scheduler in list(self._schedulers):
            scheduler.close()
        self.read_ahead.close()

    def _let_go(self, keys: Collection[Hashable]) -> None:
        for key in keys:
            self._loaded.pop(key, None)
        if keys:
            gc.collect()
            # glibc would keep what has been freed, which for a large model is most of a gigabyte.
            if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
                trim(0)

    def _make_room(self, model: Model) -> None:
        """For one more tuned model of its size, by unloading those that were used longest ago."""
        others = (self._settings.tuned_mb << 20) // (_BYTES_A_WEIGHT * model.manifest.matrix_weights) - 1
        tuned = [(used, key) for key, (_, used) in list(self._loaded.items()) if isinstance(key, Path)]
        self._let_go([key for _, key in sorted(tuned, reverse=True)[max(others, 0) :]])

    def _load_base(self, pair: Pair) -> Fusion:
        model = self.base(pair)
        self._schedulers.add(model.scheduler)
        translator = model.translator(pair)
        gate = ServedGate(self.choices.gate, self._settings.cache, self._progress)
        return Fusion(translator, _whitening(model, translator), gate)

    def _load_tuned(self, pair: Pair, folder: Path) -> Fusion:
        base, model = self.fusion(pair), self.base(pair)
        self._make_room(model)
        scheduler = model.tuned(folder)
        self._schedulers.add(scheduler)
        refitted = self.choices.gate == FusionSettings.gate and (folder / GATE_FILE).exists()
        gate = ServedGate(str(folder / GATE_FILE), folder, self._progress) if refitted else base.gate
        translator = Translator(base.translator.dialect, scheduler, base.translator.aligning)
        return Fusion(translator, _whitening(model, translator), gate)

    def _once(self, key: Hashable, load: Callable[[], T]) -> T:
        with self._locks[key]:
            loaded = known[0] if (known := self._loaded.get(key)) else load()
            self._loaded[key] = loaded, time.monotonic()
            return loaded


def _whitening(base: Model, translator: Translator) -> Whitening:
    dialect = translator.dialect
    return Whitening.cached(base.file_for(dialect.pair, "whitening"), dialect, base.scheduler)
