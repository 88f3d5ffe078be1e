"""Loading a model in the background, for clients that show how far it has come."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import NamedTuple

_PATIENCE_SECONDS = 0.25


class Stage(NamedTuple):
    stage: str
    done: int
    total: int


_LOADING = Stage("loading the model", 0, 0)


class Preparation:
    """Safe to share between threads. While several models load, the stage is the latest of any."""

    def __init__(self) -> None:
        self._stage = _LOADING
        self._jobs: dict[Hashable, Future[object]] = {}
        self._lock = threading.Lock()

    def report(self, stage: str, done: int, total: int) -> None:
        self._stage = Stage(stage, done, total)

    def advance(self, key: Hashable, load: Callable[[], object]) -> Stage | None:
        """Starts `load` unless it is running. None once it has ended; its failure is raised here."""
        with self._lock:
            if not self._jobs:
                self._stage = _LOADING
            job = self._jobs[key] = self._jobs.get(key) or _in_background(load)
        if wait([job], _PATIENCE_SECONDS).not_done:
            return self._stage
        with self._lock, suppress(KeyError):
            del self._jobs[key]
        job.result()
        return None


def _in_background(load: Callable[[], object]) -> Future[object]:
    """Not in an executor, whose threads would keep a stopped server alive to the end of a download."""
    job: Future[object] = Future()

    def run() -> None:
        try:
            job.set_result(load())
        except Exception as error:
            job.set_exception(error)

    threading.Thread(target=run, name="preparation", daemon=True).start()
    return job
