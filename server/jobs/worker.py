"""What goes on beside the requests: the queue of jobs, the schedules, unloading, and the dashboard's sums."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime

from server.jobs.measuring import Measurer
from server.jobs.schedule import cause_to_retrain
from server.jobs.supervisor import supervise
from server.models import Models
from server.retraining.options import RetrainOptions
from server.usecases.versions import sweep_models
from server.workspace import Workspace
from tmx.errors import Conflict, NotFound
from tmx.store.dashboard.tally import catch_up
from tmx.store.memories import stored_memories
from tmx.store.retraining.jobs import claim_next, enqueue, find_job
from tmx.store.retraining.versions import folders_in_service

_log = logging.getLogger(__name__)
_POLL_SECONDS, _SCHEDULE_SECONDS, _UNLOAD_SECONDS, _TALLY_SECONDS = 1, 30, 10, 3


class Worker:
    """Runs one job at a time. Any number of workers can share a database."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._options = workspace, RetrainOptions(model=workspace.settings.model)
        self._next_look = 0.0

    def step(self, stop: threading.Event) -> None:
        store = self._workspace.store
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SCHEDULE_SECONDS
            self._queue_what_is_due()
            sweep_models(self._workspace)
        if job := claim_next(store):
            supervise(self._workspace, job, stop=stop)
            with suppress(NotFound):
                _log.warning("Job %s, retraining %s: %s", job.id, job.memory, find_job(store, job.id).message)

    def _queue_what_is_due(self) -> None:
        store = self._workspace.store
        for memory in stored_memories(store):
            if cause := cause_to_retrain(store, memory, datetime.now(UTC)):
                # Another worker may have been quicker.
                with suppress(Conflict):
                    enqueue(store, memory, cause, asdict(self._options))


def working(workspace: Workspace) -> AbstractContextManager[None]:
    return repeating("worker", Worker(workspace).step, _POLL_SECONDS)


def unloading(workspace: Workspace, models: Models) -> AbstractContextManager[None]:
    def unload(_stop: threading.Event) -> None:
        models.unload(
            {workspace.settings.tuned_models / name for name in folders_in_service(workspace.store)}
        )

    return repeating("unloading", unload, _UNLOAD_SECONDS)


def tallying(workspace: Workspace, models: Models) -> AbstractContextManager[None]:
    store, measurer = workspace.store, Measurer(workspace.store, models)

    def tally(stop: threading.Event) -> None:
        catch_up(store, stop.is_set)
        measurer.step(stop)

    return repeating("tally", tally, _TALLY_SECONDS)


@contextmanager
def repeating(name: str, step: Callable[[threading.Event], object], seconds: float) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(seconds):
            try:
                step(stop)
            except Exception:
                _log.exception("The %s failed, and will try again", name)

    thread = threading.Thread(target=repeat, name=name)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
