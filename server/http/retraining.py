from datetime import datetime, time
from typing import Any, Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field, field_validator

from nmt.training.splitting import FEWEST_NEW
from server.http.bodies import ForMemory
from server.http.errors import responses
from server.http.services import services
from server.retraining.options import RetrainOptions
from server.usecases.retrain import queue_retraining
from server.usecases.versions import described_in_full, described_job, described_schedule, described_versions
from tmx.store.jobs import cancel_job, find_job, recent_jobs
from tmx.store.memories import Memory, resolve_memory
from tmx.store.schedules import Schedule, schedule_of, set_schedule
from tmx.store.versions import roll_back, use_version

blueprint = APIBlueprint("retraining", __name__)

Described = dict[str, Any]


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


def _memory(named: ForMemory) -> Memory:
    return resolve_memory(services().workspace.store, named.pair, named.memory)


@blueprint.post("/retrain")
@blueprint.input(ForMemory, arg_name="body")
@blueprint.output(Job, status_code=202)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 409, 422, 503))
def retrain(body: ForMemory) -> Described:
    """Queue a retraining"""
    options = RetrainOptions(services().models.name(body.pair))
    return described_job(queue_retraining(services().workspace, _memory(body), options))


@blueprint.get("/jobs")
@blueprint.output(Jobs)
@blueprint.doc(security="token", responses=responses(401))
def jobs() -> Described:
    """List jobs"""
    return {"jobs": list(map(described_job, recent_jobs(services().workspace.store)))}


@blueprint.get("/jobs/<int:job_id>")
@blueprint.output(Job)
@blueprint.doc(security="token", responses=responses(401, 404))
def job(job_id: int) -> Described:
    """A job's progress or report, with the text of the pairs that it set aside"""
    return described_in_full(services().workspace, find_job(services().workspace.store, job_id))


@blueprint.post("/jobs/<int:job_id>/cancel")
@blueprint.output(Job)
@blueprint.doc(security="token", responses=responses(401, 404, 409, 503))
def cancel(job_id: int) -> Described:
    """Cancel a job"""
    return described_job(cancel_job(services().workspace.store, job_id))


@blueprint.get("/models")
@blueprint.input(ForMemory, location="query", arg_name="query")
@blueprint.output(TunedModels)
@blueprint.doc(security="token", responses=responses(401, 404, 422))
def models(query: ForMemory) -> Described:
    """List a memory's tuned models"""
    return described_versions(services().workspace, _memory(query))


@blueprint.post("/models/use")
@blueprint.input(Choice, arg_name="body")
@blueprint.output(TunedModels)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 422, 503))
def use(body: Choice) -> Described:
    """Serve a version, or the base model"""
    use_version(services().workspace.store, _memory(body), None if body.version == "base" else body.version)
    return described_versions(services().workspace, _memory(body))


@blueprint.post("/models/rollback")
@blueprint.input(ForMemory, arg_name="body")
@blueprint.output(TunedModels)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 422, 503))
def rollback(body: ForMemory) -> Described:
    """Go back to the model that the one in service replaced"""
    roll_back(services().workspace.store, _memory(body))
    return described_versions(services().workspace, _memory(body))


@blueprint.get("/schedule")
@blueprint.input(ForMemory, location="query", arg_name="query")
@blueprint.output(Times)
@blueprint.doc(security="token", responses=responses(401, 404, 422))
def schedule(query: ForMemory) -> Described:
    """When a memory is retrained"""
    return described_schedule(schedule_of(services().workspace.store, _memory(query))[0])


@blueprint.put("/schedule")
@blueprint.input(NewTimes, arg_name="body")
@blueprint.output(Times)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 422, 503))
def replace_schedule(body: NewTimes) -> Described:
    """Replace a memory's schedule

    With none of the three, it is retrained only when asked.
    """
    wanted = Schedule(body.after_edits, body.daily_at, body.ter_rise)
    set_schedule(services().workspace.store, _memory(body), wanted)
    return described_schedule(wanted)
