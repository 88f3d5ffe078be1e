"""Reading a memory's newest entries while the engine has nothing better to do.

A match that has not been read costs a tenth of a translation, and a segment has about fifteen.
"""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from weakref import ref

from lang.codes import Pair
from nmt.engine.turns import TURNS
from nmt.fusion.examples import CACHED_TOKENS, Example, by_sentence
from nmt.fusion.fusion import Fusion
from nmt.fusion.shelf import Shelf

Newest = Callable[[int], Sequence[tuple[str, str]]]
"""Gives so many of the newest sources with their translations."""

ENTRIES = 5000
_AT_ONCE = 100
_AGAIN_AFTER_SECONDS = 60


class ReadAhead:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "read-ahead")
        self._latest: dict[Hashable, tuple[float, Future[None]]] = {}
        self._lock = threading.Lock()

    def start(self, fusion: Fusion, memory: Hashable, newest: Newest, shelf: Shelf | None) -> Future[None]:
        """Unless it is under way or has just been done. Whatever fails here is read when it is needed."""
        with self._lock:
            started, job = self._latest.get(memory, (0, None))
            if job is None or (job.done() and time.monotonic() > started + _AGAIN_AFTER_SECONDS):
                job = self._thread.submit(_read, ref(fusion), fusion.translator.dialect.pair, newest, shelf)
                self._latest[memory] = time.monotonic(), job
            return job

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _read(loaded: ref[Fusion], pair: Pair, newest: Newest, shelf: Shelf | None) -> None:
    """It does not keep a model that has been unloaded."""
    entries = newest(ENTRIES) if _with_room(loaded) else []
    for start in range(0, len(entries), _AT_ONCE):
        TURNS.give_way()
        if fusion := _with_room(loaded):
            chosen = (Example(*entry) for entry in entries[start : start + _AT_ONCE])
            fusion.reader.read(
                [part for one in chosen for part in by_sentence(one, pair)], urgent=False, shelf=shelf
            )
        del fusion


def _with_room(loaded: ref[Fusion]) -> Fusion | None:
    """Reading ahead never pushes out what translators are using."""
    fusion = loaded()
    return fusion if fusion and fusion.reader.cached_tokens < 0.95 * CACHED_TOKENS else None
