"""Jobs, schedules and reports in words, for the terminal and the pages alike."""

from collections.abc import Iterator
from typing import Any

from server.printing import counted
from tmx.store.retraining.jobs import Job, State
from tmx.store.retraining.schedules import Schedule


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def news_of(job: Job) -> str:
    if job.state == State.QUEUED:
        return "Waiting for `tashih serve` or `tashih worker` to run it."
    left = "" if job.seconds_left is None else f", about {duration(job.seconds_left)} left"
    return job.message or f"{job.stage or 'Starting'}: {job.share_done:.0%}{left}."


def when_retrained(schedule: Schedule) -> str:
    times = [
        schedule.after_edits and f"after {counted(schedule.after_edits, 'new segment')}",
        schedule.daily_at is not None and f"daily at {schedule.daily_at:%H:%M}",
        schedule.ter_rise and f"when TER rises by {schedule.ter_rise:g}",
    ]
    return ", or ".join(str(one) for one in times if one) or "only when asked"


def score_rows(scores: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for name, label, digits in ("loss", "Held-out loss", 3), ("ter", "Held-out TER", 1):
        change = scores[name]
        yield label, change["significant"] or "no", *(f"{change[side]:.{digits}f}" for side in ("old", "new"))
    if general := scores["general"]:
        label = f"General text, chrF (the base's may fall by {general['allowed_fall']:g})"
        yield label, "", f"{general['base']:.1f}", f"{general['new']:.1f}"


def facts(report: dict[str, Any]) -> Iterator[str]:
    if "settings" in report:
        data = report["data"]
        yield (
            f"Trained on {counted(data['training'], 'new segment')}, {data['rehearsed']:,} old and "
            f"{data['general']:,} general; {data['held_out']} held out, {data['gate']} for the gate."
        )
        if synthetic := data.get("synthetic"):
            yield f"It was also trained on {counted(synthetic, 'synthetic pair')}."
        yield f"It took {duration(report['seconds'])}, {duration(report['training_seconds'])} of it training."
    if changes := report.get("changes"):
        yield (
            f"Of the held-out segments, {changes['better']} needed fewer edits with the new model, "
            f"{changes['worse']} more, and {changes['level']} as many."
        )
        if changes["examples_without_memory"]:
            yield "With the memory both models wrote the same, so the examples are of each without it."
    if gate := report.get("gate"):
        yield (
            "The gate was refitted."
            if gate["kept"]
            else "Refitting did not improve the gate, so it is unchanged."
        )
    if lm := report.get("lm"):
        yield (
            f"The language model {'earns' if lm['earns_its_time'] else 'does not earn'} its time: TER "
            f"{lm['ter_without']:.1f} without it and {lm['ter_with']:.1f} with it, "
            f"in {lm['time_ratio']:.1f} times as long."
        )
    yield from report["notes"]
