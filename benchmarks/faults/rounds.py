"""Playing a scene many times, with trouble at another step each time."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.faults.scene import Scene
from benchmarks.faults.site import Site
from benchmarks.faults.victim import Victim
from benchmarks.postgres import Postgres

Trouble = Callable[[Victim, Random], AbstractContextManager[None]]

_LONGEST_STEP_SECONDS, _TROUBLE_SECONDS = 0.001, 3


class Round(NamedTuple):
    step: int
    struck: bool
    """Between two steps of the operation."""
    in_a_write: bool
    went_through: bool
    outcome: str


class Stage:
    """One scene on one database. A first round without trouble finds its steps."""

    def __init__(self, scene: type[Scene], folder: Path, postgres: Postgres | None) -> None:
        self._scene, self._folder, self._postgres = scene, folder, postgres
        self._prepared = Site(folder / "prepared", postgres)
        scene.prepare(self._prepared)
        with closing(self._new_site()) as site:
            rehearsal = scene(site, 0)
            assert rehearsal.attempt(), rehearsal.victim.printed
        count = rehearsal.victim.count
        # Nothing comes after the last step, for a process to wait before.
        self.decisive = [step for step in range(1, count.steps) if count.decisive[step]][: scene.changes]
        self.steps = range(1, self.decisive[-1] + 1)

    def spread(self, rounds: int, draw: Random) -> Iterator[int]:
        """One at the last step, half evenly over all, and the rest over those that begin or end a change."""
        yield self.steps[-1]
        for steps, count in (self.steps, rounds // 2), (self.decisive, (rounds - 1) // 2):
            for part in range(count):
                yield steps[int((part + draw.random()) * len(steps) / count)]

    def play(self, trouble: Trouble, step: int, draw: Random) -> Round:
        """Raises AssertionError for whatever is wrong."""
        with ThreadPoolExecutor(1) as user, closing(self._new_site()) as site:
            scene = self._scene(site, step)
            victim, attempt = scene.victim, user.submit(scene.attempt)
            while not (struck := victim.is_caught()) and not attempt.done():
                pass
            in_a_write, delay = False, draw.random() * _LONGEST_STEP_SECONDS
            if struck:
                time.sleep(delay)
                with trouble(victim, draw):
                    in_a_write = victim.count.open_writes > 0
                    victim.release()
                    wait([attempt], _TROUBLE_SECONDS)
            victim.count.armed = False
            outcome = scene.outcome(went_through := attempt.result())
            site.check(scene.recover())
        return Round(step, struck, in_a_write, went_through, outcome)

    def close(self) -> None:
        self._prepared.close()

    def _new_site(self) -> Site:
        return Site(self._folder / "round", self._postgres, self._prepared)
