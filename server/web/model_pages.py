"""A memory's tuned models, its schedule, the queue of jobs, and their reports. Changes go through the API."""

from typing import Any

from flask import Blueprint, render_template

from nmt.training.splitting import FEWEST_NEW
from server.http.access import for_users, may, permitted, visible_memories
from server.http.services import services
from server.retraining import wording
from server.usecases.versions import described_in_full
from server.web.memory_requests import named_memory, requested_memory
from tmx.store.accounts.rights import Right
from tmx.store.retraining.jobs import Job, active_jobs, find_job, job_with_folder, recent_jobs
from tmx.store.retraining.schedules import schedule_of
from tmx.store.retraining.versions import find_version, versions_of

blueprint = Blueprint("model_pages", __name__)


@blueprint.get("/models")
@for_users
def models() -> str:
    store, memories = services().workspace.store, visible_memories()
    memory = named_memory() or next(iter(memories), None)
    if memory is None:
        return render_template("models_empty.html", fewest=FEWEST_NEW)
    return render_template(
        "models.html",
        memory=memory,
        memories=memories,
        # First, so that a job which ends meanwhile is still watched.
        queue=_queue(),
        base=services().models.name(memory.pair),
        versions=versions_of(store, memory)[::-1],
        schedule=schedule_of(store, memory)[0],
        ended=[job for job in recent_jobs(store, memory) if not job.active],
        fewest=FEWEST_NEW,
        wording=wording,
    )


@blueprint.get("/models/progress")
@for_users
def progress() -> dict[str, Any]:
    return {
        "jobs": [
            {"id": job.id, "state": job.state, "share_done": job.share_done, "news": wording.news_of(job)}
            for job in _queue()
        ]
    }


@blueprint.get("/models/jobs/<int:job_id>")
@for_users
def job_report(job_id: int) -> str:
    return _report(permitted(lambda: find_job(services().workspace.store, job_id), Right.READ))


@blueprint.get("/models/versions/<int:number>")
@for_users
def version_report(number: int) -> str:
    store, memory = services().workspace.store, requested_memory(Right.READ)
    return _report(job_with_folder(store, find_version(store, memory, number).folder))


def _report(job: Job) -> str:
    report = described_in_full(services().workspace, job)["report"]
    return render_template("model_report.html", job=job, report=report, wording=wording)


def _queue() -> list[Job]:
    """In the order in which they run."""
    return [job for job in active_jobs(services().workspace.store)[::-1] if may(job.memory, Right.READ)]
