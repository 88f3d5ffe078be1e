"""What the dashboard needs and no request should wait for: its sums, long segments' TER, the base model's."""

import threading
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass

from lang.codes import Pair
from nmt.fusion.fusion import Fusion
from nmt.metrics.ter import count_edits
from server.jobs.repeating import repeating
from server.models import Models
from server.system import System
from server.usecases.post_edits import score_pending
from server.usecases.translation.suggest import Recalled, SegmentRequest, suggest
from server.workspace import Workspace
from tmx.store.dashboard.base_samples import Day, add_sample, days_to_draw_from, draw, drop_samples
from tmx.store.dashboard.tally import catch_up
from tmx.store.database import Store
from tmx.store.memories import stored_memories
from tmx.store.searching import pairs_by_id
from tmx.store.totals import awaiting_scores

_LULL_SECONDS, _BUSY_SHARE = 0.2, 0.1
_STEP_SECONDS, _TALLY_SECONDS = 20, 3


@dataclass(frozen=True)
class _Borrowed(System):
    """The plain base model, used without putting off its unloading."""

    loaded: Fusion | None = None

    @property
    def fusion(self) -> Fusion:
        assert self.loaded
        return self.loaded


class Measurer:
    """Works one segment at a time, each after a lull, and only with a model that is loaded anyway."""

    def __init__(self, store: Store, models: Models) -> None:
        self._store, self._models = store, models
        self._done: set[Day] = set()

    def step(self, stop: threading.Event) -> None:
        deadline, memories = time.monotonic() + _STEP_SECONDS, stored_memories(self._store)
        for memory in awaiting_scores(self._store):
            if _after_a_lull(stop):
                score_pending(self._store, memory, stop.is_set)
        if pairs := {memory.pair for memory in memories if self._models.loaded(memory.pair)}:
            days = days_to_draw_from(self._store, pairs)
            self._done.intersection_update(days)
            for day in days:
                if day not in self._done and not (time.monotonic() < deadline and self._sample(day, stop)):
                    return

    def _sample(self, day: Day, stop: threading.Event) -> bool:
        if not _after_a_lull(stop):
            return False
        drawn = draw(self._store, day)
        drop_samples(self._store, drawn.dropped)
        if all(self._measure(day.pair, entry_id) and _after_a_lull(stop) for entry_id in drawn.unmeasured):
            self._done.add(day)
        return day in self._done

    def _measure(self, pair: Pair, entry_id: int) -> bool:
        if (loaded := self._models.loaded(pair)) is None:
            return False
        system = _Borrowed(self._models, pair, background=True, loaded=loaded)
        for source, target in pairs_by_id(self._store, [entry_id]).values():
            [offer] = suggest(system, [SegmentRequest(source)], [Recalled()], with_words=False)
            add_sample(self._store, entry_id, count_edits(offer.suggestion.target.text, target.text).edits)
        return True


def _after_a_lull(stop: threading.Event) -> bool:
    """Waits a moment, and gives whether the server did next to nothing in it."""
    before = time.process_time()
    return not stop.wait(_LULL_SECONDS) and time.process_time() - before < _BUSY_SHARE * _LULL_SECONDS


def tallying(workspace: Workspace, models: Models) -> AbstractContextManager[None]:
    store, measurer = workspace.store, Measurer(workspace.store, models)

    def tally(stop: threading.Event) -> None:
        catch_up(store, stop.is_set)
        measurer.step(stop)

    return repeating("tally", tally, _TALLY_SECONDS)
