"""What goes on beside the requests: the queue of jobs, the schedules, unloading, and the dashboard's sums."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from nmt.models.cache import traces_in
from nmt.models.checksums import Trace
from server.jobs.measuring import Measurer
from server.jobs.schedule import cause_to_retrain
from server.jobs.supervisor import supervise
from server.models import Models
from server.retraining.options import RetrainOptions
from server.usecases.forget import finish_interrupted
from server.usecases.tuned_folders import sweep_models
from server.workspace import Workspace
from tmx.errors import Conflict, NotFound
from tmx.store.dashboard.tally import catch_up
from tmx.store.memories import stored_memories
from tmx.store.retraining.jobs import claim_next, enqueue, find_job
from tmx.store.retraining.versions import folders_in_service

_log = logging.getLogger(__name__)
_POLL_SECONDS, _SCHEDULE_SECONDS, _UNLOAD_SECONDS, _TALLY_SECONDS = 1, 30, 10, 3
_TIDY_SECONDS = 10 * 60


class Worker:
    """Runs one job at a time. Any number of workers can share a database."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._options = workspace, RetrainOptions(model=workspace.settings.model)
        self._next_look = self._next_tidy = 0.0

    def step(self, stop: threading.Event) -> None:
        store = self._workspace.store
        if time.monotonic() >= self._next_tidy:
            self._next_tidy = time.monotonic() + _TIDY_SECONDS
            finish_interrupted(self._workspace)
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
    return repeating("unloading", Unloader(workspace, models).step, _UNLOAD_SECONDS)


class Unloader:
    """Also when compiled files change under a loaded model, so that its next use checks and mends them."""

    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace, self._models = workspace, models
        cache = workspace.settings.cache
        self._traces: dict[Path, set[Trace]] = {cache: traces_in(cache)}

    def step(self, _stop: threading.Event) -> None:
        settings = self._workspace.settings
        in_service = {settings.tuned_models / name for name in folders_in_service(self._workspace.store)}
        before, self._traces = self._traces, {one: traces_in(one) for one in (settings.cache, *in_service)}
        if any(before.get(folder, set()) - traces for folder, traces in self._traces.items()):
            _log.warning("A compiled model has been changed or deleted, so the models are loaded again")
            self._models.unload(idle_seconds=0)
        self._models.unload(in_service)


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
        failure = None
        while not stop.wait(seconds):
            try:
                step(stop)
                failure = None
            except Exception as error:
                # Not each time, which during an outage would fill the log.
                if repr(error) != failure:
                    _log.exception("The %s failed, and will try again", name)
                failure = repr(error)

    thread = threading.Thread(target=repeat, name=name)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
