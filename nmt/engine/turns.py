"""Whose turn it is at the cores, among all the models of a process."""

import threading
import time
from bisect import insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import count
from math import inf

LONGEST_PAUSE_SECONDS = 0.5
"""Work that has stood still for so long gets a step, so that steady traffic cannot starve it."""
_LATELY_SECONDS = 60


class Rank(IntEnum):
    AWAITED = 0
    """A translator is waiting for it."""
    AHEAD = 1
    """A segment that will be opened soon."""
    BULK = 2


@dataclass(order=True)
class Place:
    """In the line, which is ordered by rank and then by arrival."""

    rank: Rank
    ticket: int = field(default_factory=count().__next__)


class Turns:
    """The first in line run, one to a core. While anything is awaited, nothing else runs at all: it would
    hold the interpreter's lock. Work gives way between two of its steps."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: list[tuple[Place, int]] = []
        """Each with its thread."""
        self._running: set[int] = set()
        self._awaited = 0
        self._last_favour = self._last_awaited = -inf

    @property
    def is_alone(self) -> bool:
        """Whether the work that asks has the cores to itself."""
        return len(self._running) <= 1

    @property
    def translators_are_about(self) -> bool:
        return time.monotonic() < self._last_awaited + _LATELY_SECONDS

    def count_awaited(self, change: int) -> None:
        with self._changed:
            self._awaited += change
            self._last_awaited = time.monotonic()
            self._changed.notify_all()

    @contextmanager
    def urgently(self) -> Iterator[None]:
        """All that is not awaited stands still during the block, which must therefore ask for none of it."""
        self.count_awaited(1)
        try:
            yield
        finally:
            self.count_awaited(-1)

    def give_way(self) -> None:
        """For work outside the engine, before each short stretch of it."""
        with self._changed:
            self._changed.wait_for(lambda: not self._awaited, LONGEST_PAUSE_SECONDS)

    @contextmanager
    def standing(self, place: Place, cores: int, check: Callable[[], None]) -> Iterator[Callable[[], None]]:
        """Gives the function to call before each step. `check` can end a wait by raising."""
        thread = threading.get_ident()
        entry = place, thread

        def may_run() -> bool:
            return entry in self._line[:cores] and (place.rank is Rank.AWAITED or not self._awaited)

        def wait() -> None:
            check()
            with self._changed:
                self._running.discard(thread)
                while not (self._changed.wait_for(may_run, LONGEST_PAUSE_SECONDS) or self._favours(place)):
                    check()
                self._running.add(thread)

        with self._changed:
            insort(self._line, entry)
        try:
            yield wait
        finally:
            with self._changed:
                self._line.remove(entry)
                self._running.discard(thread)
                self._changed.notify_all()

    def _favours(self, place: Place) -> bool:
        """One step out of turn for all who have paused, however many they are."""
        if place.rank is Rank.AWAITED or time.monotonic() < self._last_favour + LONGEST_PAUSE_SECONDS:
            return False
        self._last_favour = time.monotonic()
        return True


TURNS = Turns()
