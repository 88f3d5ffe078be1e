"""The worker: it queues the retrainings that are due, runs them, and clears up after old ones."""

import logging
import threading
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from datetime import UTC, datetime

from server.jobs.repeating import repeating
from server.jobs.schedule import cause_to_retrain
from server.jobs.supervisor import supervise
from server.retraining.options import RetrainOptions
from server.usecases.forget import finish_interrupted
from server.usecases.tuned_folders import sweep_models
from server.workspace import Workspace
from tmx.errors import Conflict, NotFound
from tmx.store.memories import stored_memories
from tmx.store.retraining.jobs import claim_next, enqueue, find_job

_log = logging.getLogger(__name__)
_POLL_SECONDS, _SCHEDULE_SECONDS = 1, 30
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
