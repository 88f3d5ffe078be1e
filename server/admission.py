"""Refusing at once what the engine could not translate in good time."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import ceil

from nmt.engine.turns import Rank
from nmt.errors import EngineBusy

MOST_AT_ONCE = {Rank.AWAITED: 96, Rank.AHEAD: 64, Rank.BULK: 48}
"""A request is refused when so many of all ranks are being translated. Each holds a thread of the server."""
LONGEST_WAIT_SECONDS = 5
SHORT_QUEUE = 16
"""One that is no longer says nothing of the pace: it may hold long texts, or wait for a model to load."""
_RETRY_SECONDS = range(2, 31)


class Overloaded(EngineBusy):
    def __init__(self, seconds: float) -> None:
        self.seconds = min(max(ceil(seconds), _RETRY_SECONDS[0]), _RETRY_SECONDS[-1])
        super().__init__(f"the server is busy; try again in {self.seconds} seconds")


@dataclass
class _Queue:
    began: float
    length: int = 0
    finished: deque[float] = field(default_factory=deque)
    """The times of its latest answers."""

    def expected_wait(self, now: float) -> float:
        """By Little's law. It is taken for none until the pace is known, so that a burst is let in."""
        while self.finished and self.finished[0] < now - LONGEST_WAIT_SECONDS:
            self.finished.popleft()
        if self.length < SHORT_QUEUE or now < self.began + LONGEST_WAIT_SECONDS:
            return 0
        return self.length * LONGEST_WAIT_SECONDS / max(len(self.finished), 1)


class Admission:
    """A request that is let in is never refused later. Safe to share between threads."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._queues: dict[tuple[str, Rank], _Queue] = {}
        """Those that are not empty. Each model has its own, so that one which is loading stops no other."""

    @contextmanager
    def admitting(self, model: str, rank: Rank) -> Iterator[None]:
        """Raises Overloaded."""
        with self._lock:
            self._check(model, rank)
            queue = self._queues.setdefault((model, rank), _Queue(self._clock()))
            queue.length += 1
        try:
            yield
        finally:
            with self._lock:
                queue.length -= 1
                queue.finished.append(self._clock())
                if not queue.length:
                    del self._queues[model, rank]

    def _check(self, model: str, rank: Rank) -> None:
        now = self._clock()
        # It would wait for those of a higher rank too.
        before = [queue for (name, its), queue in self._queues.items() if name == model and its <= rank]
        wait = sum(queue.expected_wait(now) for queue in before)
        at_work = sum(queue.length for queue in self._queues.values())
        if wait > LONGEST_WAIT_SECONDS or at_work >= MOST_AT_ONCE[rank]:
            raise Overloaded(wait - LONGEST_WAIT_SECONDS)
