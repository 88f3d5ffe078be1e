"""Describing a memory's tuned models and jobs."""

from dataclasses import asdict
from typing import Any

from server.workspace import Workspace
from tmx.store.memories import Memory
from tmx.store.retraining.example_changes import examples_of
from tmx.store.retraining.jobs import Job
from tmx.store.retraining.schedules import Schedule
from tmx.store.retraining.versions import Version, versions_of
from tmx.store.searching import pairs_by_id


def _described_version(workspace: Workspace, memory: Memory, version: Version) -> dict[str, Any]:
    return {
        "memory": memory.name,
        "pair": str(memory.pair),
        "version": version.number,
        "parent": version.parent,
        "state": version.state,
        "base": version.base,
        "created_at": version.created_at.isoformat(),
        "report": version.report | {"examples": examples_of(workspace.store, version.folder)},
    }


def described_versions(workspace: Workspace, memory: Memory) -> dict[str, Any]:
    versions = versions_of(workspace.store, memory)
    return {"models": [_described_version(workspace, memory, version) for version in versions]}


def described_schedule(schedule: Schedule) -> dict[str, Any]:
    return asdict(schedule) | {
        "daily_at": None if schedule.daily_at is None else f"{schedule.daily_at:%H:%M}"
    }


def described_job(job: Job) -> dict[str, Any]:
    shown = "id", "cause", "state", "stage", "share_done", "seconds_left", "message", "report"
    return {name: getattr(job, name) for name in shown} | {
        "memory": job.memory.name,
        "pair": str(job.memory.pair),
        "created_at": job.created_at.isoformat(),
        "ended_at": job.ended_at and job.ended_at.isoformat(),
    }


def described_in_full(workspace: Workspace, job: Job) -> dict[str, Any]:
    """With its examples, and the text of what was set aside. A report keeps none, so it can be forgotten."""
    if not job.report:
        return described_job(job)
    listed = job.report.get("set_aside", [])
    texts = pairs_by_id(workspace.store, [pair["entry"] for pair in listed])
    set_aside = [
        pair | dict(zip(("source", "target"), map(str, texts[pair["entry"]]), strict=True))
        for pair in listed
        if pair["entry"] in texts
    ]
    with_text = {"set_aside": set_aside, "examples": examples_of(workspace.store, job.folder)}
    return described_job(job) | {"report": job.report | with_text}
