"""The queue of retrainings. Whoever runs a job holds a lease on it; if that lapses, the job has failed."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, ScalarSelect, insert, select, update

from lang.codes import Pair
from tmx.errors import Conflict, NotFound, StorageError
from tmx.store.database import Store
from tmx.store.memories import NAMING, Memory, id_for_writing, id_of
from tmx.store.retraining.tables import jobs
from tmx.store.tables import memories

LEASE = timedelta(seconds=30)
OUTAGE_SECONDS = 600
"""How long a job waits for a database that is away or full, rather than lose its work."""
_LISTED = 100
_LARGEST_ID = 2**63 - 1


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    """It ran to its end, whether or not a model was promoted."""
    FAILED = "failed"
    CANCELLED = "cancelled"


_ACTIVE = jobs.c.state.in_([State.QUEUED, State.RUNNING])


@dataclass(frozen=True)
class Job:
    memory: Memory
    id: int
    revision: int
    cause: str
    options: dict[str, Any]
    folder: str
    """The name under which its model is built, and kept if it is promoted."""
    state: str
    stage: str
    share_done: float
    seconds_left: float | None
    created_at: datetime
    ended_at: datetime | None
    message: str | None
    report: dict[str, Any] | None

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)


def enqueue(store: Store, memory: Memory, cause: str, options: dict[str, Any], claimed: bool = False) -> Job:
    """A memory has one job at a time. A `claimed` one is for the caller to run."""
    _fail_lapsed(store)
    with store.writing() as connection:
        memory_id = id_for_writing(connection, memory)
        if other := connection.scalar(select(jobs.c.id).where(jobs.c.memory_id == memory_id, _ACTIVE)):
            raise Conflict(f"{memory} is already being retrained, as job {other}; see `tashih jobs`")
        added = insert(jobs).values(
            memory_id=memory_id,
            revision=select(memories.c.revision).where(memories.c.id == memory_id).scalar_subquery(),
            cause=cause,
            options=options,
            folder=secrets.token_hex(8),
            stage="",
            share_done=0,
            created_at=datetime.now(UTC),
            **(_leased() if claimed else {"state": State.QUEUED}),
        )
        return _jobs(connection, jobs.c.id == connection.scalar(added.returning(jobs.c.id)))[0]


def claim_next(store: Store) -> Job | None:
    if not any(job.state == State.QUEUED for job in active_jobs(store)):
        return None
    with store.writing() as connection:
        oldest = connection.scalar(select(jobs.c.id).where(jobs.c.state == State.QUEUED).order_by(jobs.c.id))
        connection.execute(update(jobs).where(jobs.c.id == oldest).values(_leased()))
        return next(iter(_jobs(connection, jobs.c.id == oldest)), None)


def renew(store: Store, job: Job, stage: str, share_done: float, seconds_left: float | None) -> bool:
    """False once the job is no longer the caller's to run."""
    with store.writing() as connection:
        running = update(jobs).where(jobs.c.id == job.id, jobs.c.state == State.RUNNING)
        renewed = running.values(stage=stage, share_done=share_done, seconds_left=seconds_left, **_leased())
        return bool(connection.execute(renewed).rowcount)


def end_job(
    connection: Connection, job_id: int, state: State, message: str, report: dict[str, Any] | None = None
) -> bool:
    """False if it had already ended."""
    return _end(connection, jobs.c.id == job_id, state, message, report)


def cancel_job(store: Store, job_id: int) -> Job:
    job = find_job(store, job_id)
    with store.writing() as connection:
        if not end_job(connection, job_id, State.CANCELLED, "It was cancelled."):
            raise Conflict(f"job {job_id} has already ended")
    return find_job(store, job.id)


def stop_running_job(connection: Connection, memory_id: int | ScalarSelect[int], message: str) -> None:
    running = (jobs.c.memory_id == memory_id) & (jobs.c.state == State.RUNNING)
    _end(connection, running, State.CANCELLED, message)


def find_job(store: Store, job_id: int) -> Job:
    if 0 < job_id <= _LARGEST_ID and (found := _read(store, jobs.c.id == job_id)):
        return found[0]
    raise NotFound(f"there is no job {job_id}; see `tashih jobs`")


def job_with_folder(store: Store, folder: str) -> Job:
    """The one that made a version."""
    return _read(store, jobs.c.folder == folder)[0]


def active_jobs(store: Store) -> list[Job]:
    return _read(store, _ACTIVE, most=None)


def recent_jobs(store: Store, memory: Memory | None = None) -> list[Job]:
    """Newest first."""
    return _read(store, *([jobs.c.memory_id == id_of(memory)] if memory else []))


def _read(store: Store, *which: ColumnElement[bool], most: int | None = _LISTED) -> list[Job]:
    with suppress(StorageError):  # A full disk can still be read.
        _fail_lapsed(store)
    with store.reading() as connection:
        return _jobs(connection, *which, most=most)


def _jobs(connection: Connection, *which: ColumnElement[bool], most: int | None = None) -> list[Job]:
    columns = [jobs.c[field.name] for field in fields(Job)[1:]]
    query = select(*NAMING, *columns).join(jobs)
    rows = connection.execute(query.where(*which).order_by(jobs.c.id.desc()).limit(most))
    return [Job(Memory(Pair(source, target), name), *rest) for source, target, name, *rest in rows]


def _fail_lapsed(store: Store) -> None:
    lapsed = (jobs.c.state == State.RUNNING) & (jobs.c.lease_until < datetime.now(UTC))
    with store.reading() as connection:
        found = connection.scalar(select(jobs.c.id).where(lapsed))
    if found:
        with store.writing() as connection:
            _end(
                connection, lapsed, State.FAILED, "The program that ran it was killed, or its machine slept."
            )


def _end(
    connection: Connection,
    which: ColumnElement[bool],
    state: State,
    message: str,
    report: dict[str, Any] | None = None,
) -> bool:
    ending = {"state": state, "message": message, "report": report, "ended_at": datetime.now(UTC)}
    progress = {"seconds_left": None, "stage": "", **({"share_done": 1} if state == State.DONE else {})}
    return bool(connection.execute(update(jobs).where(which, _ACTIVE).values(**ending, **progress)).rowcount)


def _leased() -> dict[str, Any]:
    return {"state": State.RUNNING, "lease_until": datetime.now(UTC) + LEASE}
