"""Running one job in a process of its own, while holding its lease.

All writing is done here. The job itself may run at the lowest priority, so a lock in its hands could keep a
post-edit waiting.
"""

import json
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any

from nmt.subprocesses import Child, ChildFailed
from server.jobs.priority import kill_with_descendants, lower_priority
from server.retraining.clock import Reading
from server.usecases.tuned_folders import secure_weights, sweep_models
from server.workspace import Workspace
from tmx.errors import StorageError
from tmx.store.database import patiently
from tmx.store.retraining.example_changes import Change, add_examples
from tmx.store.retraining.jobs import LEASE, OUTAGE_SECONDS, Job, State, end_job, renew
from tmx.store.retraining.versions import Learned, next_number, promote

_BEAT_SECONDS = 1.0
STALL_SECONDS = 30 * 60
"""A job that says nothing for this long is given up."""


class _Stopped(Exception):
    """The message says why."""


def supervise(
    workspace: Workspace,
    job: Job,
    show: Callable[[Reading], object] = lambda reading: None,
    stop: threading.Event | None = None,
    low_priority: bool = True,
) -> None:
    """Run a job that the caller has claimed. However this ends, the job has ended too."""
    state, message = State.FAILED, "It failed; the log says where."
    stop = stop or threading.Event()

    def end() -> None:
        try:
            with workspace.store.writing() as connection:
                end_job(connection, job.id, state, message)
        finally:
            # It may be the job's own files that have filled the disk.
            sweep_models(workspace, job.folder)

    try:
        outcome = _Watch(workspace, job, low_priority).outcome(show, stop)
        patiently(partial(_finish, workspace, job, *outcome), OUTAGE_SECONDS, stop)
    except (ChildFailed, OSError, _Stopped) as cause:
        message = f"It failed: {cause}."
    except KeyboardInterrupt:
        state, message = State.CANCELLED, "It was cancelled."
        stop.set()
        raise
    finally:
        # After that long the lease has lapsed, which ends the job too.
        patiently(end, LEASE.total_seconds(), stop)


class _Watch:
    def __init__(self, workspace: Workspace, job: Job, low_priority: bool) -> None:
        self._workspace, self._job, self._low_priority = workspace, job, low_priority
        self._reading, self._heard = Reading(), time.monotonic()

    def outcome(self, show: Callable[[Reading], object], stop: threading.Event) -> list[Any]:
        environment = dict(os.environ) | self._workspace.settings.as_environment()
        child = Child("server.retraining", str(self._job.id), environment=environment, own_session=True)
        with ThreadPoolExecutor(1, "job") as listener:
            listening = listener.submit(self._listen, child)
            try:
                if self._low_priority:
                    lower_priority(child.pid)
                while wait([listening], _BEAT_SECONDS).not_done:
                    self._beat(stop)
                    show(self._reading)
            finally:
                if not listening.done():
                    kill_with_descendants(child.pid)
        return listening.result()

    def _listen(self, child: Child) -> list[Any]:
        said: dict[str, Any] = {}
        for line in child.lines():
            # Libraries print too.
            with suppress(ValueError, TypeError):
                said |= json.loads(line)
                self._reading, self._heard = Reading(*said.get("reading", ())), time.monotonic()
        return said["outcome"]

    def _beat(self, stop: threading.Event) -> None:
        if stop.is_set():
            raise _Stopped("its worker was stopped")
        if time.monotonic() > self._heard + STALL_SECONDS:
            raise _Stopped(f"it made no progress for {STALL_SECONDS // 60} minutes")
        # A database that is busy for a moment is no reason to lose the work; the lease decides.
        with suppress(StorageError):
            if not renew(self._workspace.store, self._job, *self._reading):
                raise _Stopped("it was cancelled")


def _finish(
    workspace: Workspace,
    job: Job,
    message: str,
    report: dict[str, Any],
    version: dict[str, Any] | None,
    examples: list[list[Any]],
) -> None:
    """The job ends and its model goes into service together, or neither happens. Safe to repeat."""
    if version:
        version = version | {"checksums": secure_weights(workspace.settings.tuned_models / job.folder)}
    with workspace.store.writing() as connection:
        if version:
            number = next_number(connection, job.memory)
            message = f"Version {number} is now in service. {message}"
            report = report | {"version": number}
        if not end_job(connection, job.id, State.DONE, message, report):
            return
        add_examples(connection, job.id, [Change(*example) for example in examples])
        if version:
            learned = Learned(*map(version.pop, Learned._fields))
            promote(connection, job.memory, learned, folder=job.folder, report=report, **version)
