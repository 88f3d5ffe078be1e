"""Deciding when a memory is due to be retrained."""

from datetime import UTC, datetime, time, timedelta

from nmt.metrics.ter import TerCounts
from nmt.training.splitting import FEWEST_NEW
from tmx.store.database import Store
from tmx.store.memories import Memory
from tmx.store.retraining.jobs import Job, State, recent_jobs
from tmx.store.retraining.schedules import entries_since, last_activity, newest_efforts, schedule_of

IDLE_AFTER = timedelta(minutes=5)
RETRY_AFTER = timedelta(hours=1)
_RECENT, _EARLIER = 100, 400


def cause_to_retrain(store: Store, memory: Memory, now: datetime) -> str | None:
    """`post-edits`, `clock` or `ter`, or None if it is not time."""
    (schedule, set_at), jobs = schedule_of(store, memory), recent_jobs(store, memory)
    if jobs and (jobs[0].ended_at is None or (_left_work(jobs[0]) and now < jobs[0].ended_at + RETRY_AFTER)):
        return None
    last = next((job for job in jobs if not _left_work(job)), None)
    new = entries_since(
        store, memory, last.revision if last else 0, max(schedule.after_edits or 0, FEWEST_NEW)
    )
    if schedule.daily_at is not None and set_at and new:
        since = max(set_at, last.created_at) if last else set_at
        if _latest(schedule.daily_at, now) > since:
            return "clock"
    if new < FEWEST_NEW or now < (last_activity(store) or now) + IDLE_AFTER:
        return None
    if schedule.after_edits and new >= schedule.after_edits:
        return "post-edits"
    return "ter" if schedule.ter_rise and _rise_in_ter(store, memory) >= schedule.ter_rise else None


def _left_work(job: Job) -> bool:
    """Whoever cancels a job does not want it back for the same post-edits, so that is not among these."""
    return job.state == State.FAILED or bool(job.report and job.report.get("again"))


def _latest(daily: time, now: datetime) -> datetime:
    local = now.astimezone().replace(tzinfo=None)
    day = local.date() - timedelta(days=local.time() < daily)
    return datetime.combine(day, daily).astimezone(UTC)


def _rise_in_ter(store: Store, memory: Memory) -> float:
    counts = [TerCounts(*effort) for effort in newest_efforts(store, memory, _RECENT + _EARLIER)]
    if len(counts) < 2 * _RECENT:
        return 0
    return sum(counts[:_RECENT], TerCounts(0, 0)).rate - sum(counts[_RECENT:], TerCounts(0, 0)).rate
