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
LONGEST_WAIT_SECONDS = {Rank.AWAITED: 5, Rank.AHEAD: 20, Rank.BULK: 20}
PACE_SECONDS = 5
SHORT_QUEUE = 16
"""A shorter one is never too long: it may hold long texts, or wait for a model to load."""
_SATURATING = 4
"""With fewer at work the engine has time to spare, and its pace is only that of the requests."""
_RETRY_SECONDS = range(2, 31)


class Overloaded(EngineBusy):
    def __init__(self, seconds: float) -> None:
        self.seconds = min(max(ceil(seconds), _RETRY_SECONDS[0]), _RETRY_SECONDS[-1])
        super().__init__(f"the server is busy; try again in {self.seconds} seconds")


@dataclass
class _Queue:
    saturated_at: float = 0
    length: int = 0
    finished: deque[float] = field(default_factory=deque)
    """The times of its latest answers."""

    def expected_wait(self, now: float) -> float:
        """By Little's law. It is taken for none until the pace is known, so that a burst is let in."""
        while self.finished and self.finished[0] < now - PACE_SECONDS:
            self.finished.popleft()
        if self.length < SHORT_QUEUE or now < self.saturated_at + PACE_SECONDS:
            return 0
        return self.length * PACE_SECONDS / max(len(self.finished), 1)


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
            queue = self._queues.setdefault((model, rank), _Queue())
            queue.length += 1
            if queue.length == _SATURATING:
                queue.saturated_at = self._clock()
        try:
            yield
        finally:
            with self._lock:
                queue.length -= 1
                queue.finished.append(self._clock())
                if not queue.length:
                    del self._queues[model, rank]

    def _check(self, model: str, rank: Rank) -> None:
        # It would wait for those of a higher rank too.
        excesses = [
            queue.expected_wait(self._clock()) - LONGEST_WAIT_SECONDS[its]
            for (name, its), queue in self._queues.items()
            if name == model and its <= rank
        ]
        excess, at_work = max(excesses, default=0), sum(queue.length for queue in self._queues.values())
        if excess > 0 or at_work >= MOST_AT_ONCE[rank]:
            raise Overloaded(excess)
