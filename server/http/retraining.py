from datetime import datetime, time
from heapq import nlargest
from typing import Any, Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field, field_validator

from nmt.training.splitting import FEWEST_NEW
from server.http.access import for_users, permitted, visible_memories, visitor
from server.http.bodies import ForMemory
from server.http.errors import responses
from server.http.services import services
from server.retraining.options import RetrainOptions
from server.usecases.retrain import queue_retraining
from server.usecases.versions import described_in_full, described_job, described_schedule, described_versions
from tmx.store.accounts.rights import Right
from tmx.store.retraining.jobs import Job as StoredJob
from tmx.store.retraining.jobs import cancel_job, find_job, recent_jobs
from tmx.store.retraining.schedules import Schedule, schedule_of, set_schedule
from tmx.store.retraining.versions import roll_back, use_version

blueprint = APIBlueprint("retraining", __name__)

Described = dict[str, Any]

_LISTED = 100


class Job(BaseModel):
    id: int
    memory: str
    pair: str
    cause: Literal["asked", "post-edits", "clock", "ter"]
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    stage: str
    share_done: float = Field(description="0-1")
    seconds_left: float | None
    message: str | None = Field(description="How it ended, in plain words.")
    report: Described | None = Field(description="Its `outcome` is `promoted`, `kept` or `declined`.")
    created_at: datetime
    ended_at: datetime | None


class Jobs(BaseModel):
    jobs: list[Job] = Field(description="The newest 100, newest first.")


class TunedModel(BaseModel):
    memory: str
    pair: str
    version: int
    parent: int | None
    state: Literal["in service", "kept", "pruned", "retired"]
    base: str
    created_at: datetime
    report: Described


class TunedModels(BaseModel):
    models: list[TunedModel]


class Choice(ForMemory):
    version: int | Literal["base"]


class Times(BaseModel):
    after_edits: int | None = Field(None, ge=FEWEST_NEW, le=10**6)
    daily_at: time | None = Field(None, description="HH:MM by the worker's clock.")
    ter_rise: float | None = Field(None, ge=1, le=100)

    @field_validator("daily_at")
    @classmethod
    def _without_offset(cls, when: time | None) -> time | None:
        if when and when.tzinfo:
            raise ValueError("give the worker's own time, without an offset")
        return when


class NewTimes(ForMemory, Times):
    pass


def _job(job_id: int, right: Right) -> StoredJob:
    return permitted(lambda: find_job(services().workspace.store, job_id), right)


@blueprint.post("/retrain")
@for_users
@blueprint.input(ForMemory, arg_name="body")
@blueprint.output(Job, status_code=202)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 409, 422, 503))
def retrain(body: ForMemory) -> Described:
    """Queue a retraining"""
    memory = body.permitted(Right.REVIEW)
    options = RetrainOptions(services().models.name(body.pair))
    return described_job(queue_retraining(services().workspace, memory, options))


@blueprint.get("/jobs")
@for_users
@blueprint.output(Jobs)
@blueprint.doc(security="token", responses=responses(401))
def jobs() -> Described:
    """List jobs"""
    memories = [None] if visitor().is_admin else visible_memories()
    found = (job for memory in memories for job in recent_jobs(services().workspace.store, memory))
    return {"jobs": list(map(described_job, nlargest(_LISTED, found, key=lambda job: job.id)))}


@blueprint.get("/jobs/<int:job_id>")
@for_users
@blueprint.output(Job)
@blueprint.doc(security="token", responses=responses(401, 403, 404))
def job(job_id: int) -> Described:
    """A job's progress or report, with the text of the pairs that it set aside"""
    return described_in_full(services().workspace, _job(job_id, Right.READ))


@blueprint.post("/jobs/<int:job_id>/cancel")
@for_users
@blueprint.output(Job)
@blueprint.doc(security="token", responses=responses(401, 403, 404, 409, 503))
def cancel(job_id: int) -> Described:
    """Cancel a job"""
    return described_job(cancel_job(services().workspace.store, _job(job_id, Right.REVIEW).id))


@blueprint.get("/models")
@for_users
@blueprint.input(ForMemory, location="query", arg_name="query")
@blueprint.output(TunedModels)
@blueprint.doc(security="token", responses=responses(401, 403, 404, 422))
def models(query: ForMemory) -> Described:
    """List a memory's tuned models"""
    return described_versions(services().workspace, query.permitted(Right.READ))


@blueprint.post("/models/use")
@for_users
@blueprint.input(Choice, arg_name="body")
@blueprint.output(TunedModels)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 422, 503))
def use(body: Choice) -> Described:
    """Serve a version, or the base model"""
    memory = body.permitted(Right.REVIEW)
    use_version(services().workspace.store, memory, None if body.version == "base" else body.version)
    return described_versions(services().workspace, memory)


@blueprint.post("/models/rollback")
@for_users
@blueprint.input(ForMemory, arg_name="body")
@blueprint.output(TunedModels)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 422, 503))
def rollback(body: ForMemory) -> Described:
    """Go back to the model that the one in service replaced"""
    memory = body.permitted(Right.REVIEW)
    roll_back(services().workspace.store, memory)
    return described_versions(services().workspace, memory)


@blueprint.get("/schedule")
@for_users
@blueprint.input(ForMemory, location="query", arg_name="query")
@blueprint.output(Times)
@blueprint.doc(security="token", responses=responses(401, 403, 404, 422))
def schedule(query: ForMemory) -> Described:
    """When a memory is retrained"""
    return described_schedule(schedule_of(services().workspace.store, query.permitted(Right.READ))[0])


@blueprint.put("/schedule")
@blueprint.input(NewTimes, arg_name="body")
@blueprint.output(Times)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 404, 422, 503))
def replace_schedule(body: NewTimes) -> Described:
    """Replace a memory's schedule (admins)

    With none of the three, it is retrained only when asked.
    """
    wanted = Schedule(body.after_edits, body.daily_at, body.ter_rise)
    set_schedule(services().workspace.store, body.permitted(Right.REVIEW), wanted)
    return described_schedule(wanted)
