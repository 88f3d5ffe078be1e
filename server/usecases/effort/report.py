"""Post-editing effort: in all, by file, translator, model and week, and by segment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from nmt.metrics.ter import TER_SETTINGS, TerCounts
from server.usecases.post_edits import score_pending, ter_of
from server.workspace import Workspace
from tmx.store.memories import Memory
from tmx.store.totals import Totals, Work, entries_with_files, file_labels, totals_by_work

GROUPS = {"files": "file", "translators": "translator", "models": "model", "weeks": "week"}
"""The lists of a report, each with the field that names its rows."""

SEGMENT_FIELDS = (
    *("source", "mt", "target", "ter", "edits", "reference_length", "seconds"),
    *("file", "place", "translator", "model", "edited_at", "pair", "memory"),
)


def summarise(workspace: Workspace, memories: Sequence[Memory]) -> dict[str, Any]:
    """Scores whatever is still pending first."""
    whole = Totals()
    groups: dict[str, defaultdict[str | None, Totals]] = {
        field: defaultdict(Totals) for field in GROUPS.values()
    }
    for memory in memories:
        score_pending(workspace.store, memory)
        labels = file_labels(workspace.store, memory)
        for work, totals in totals_by_work(workspace.store, memory):
            whole.add(totals)
            for field, name in _names(work, labels.get((work.file, work.file_key), work.file)).items():
                groups[field][name].add(totals)
    summary = {
        "memories": [{"name": memory.name, "pair": str(memory.pair)} for memory in memories],
        **_figures(whole),
        "ter_settings": TER_SETTINGS,
    }
    for group, field in GROUPS.items():
        names = sorted(groups[field], key=lambda name: (name is None, name))
        summary[group] = [{field: name, **_figures(groups[field][name])} for name in names]
    return summary


def segment_efforts(workspace: Workspace, memories: Sequence[Memory]) -> Iterator[dict[str, Any]]:
    """Streamed, with SEGMENT_FIELDS as keys."""
    for memory in memories:
        labels = file_labels(workspace.store, memory)
        for entry, file, key in entries_with_files(workspace.store, memory):
            start, effort = entry.start, entry.effort
            yield {
                "source": str(entry.source),
                "mt": start and str(start.target),
                "target": str(entry.target),
                "ter": ter_of(effort),
                "edits": effort and effort.edits,
                "reference_length": effort and effort.reference_length,
                "seconds": entry.seconds,
                "file": labels.get((file, key), file),
                "place": entry.place or None,
                "translator": entry.author,
                "model": start and _model(start.origin, start.engine),
                "edited_at": entry.edited_at and entry.edited_at.isoformat(),
                "pair": str(memory.pair),
                "memory": memory.name,
            }


def week_of(day: date) -> str:
    year, week, _ = day.isocalendar()
    return f"{year}-W{week:02}"


def _names(work: Work, file: str | None) -> dict[str, str | None]:
    return {
        "file": file,
        "translator": work.translator,
        "model": _model(work.origin, work.engine),
        "week": week_of(work.day),
    }


def _model(origin: str | None, engine: str | None) -> str | None:
    """Matches and copies are kept apart, or they would flatter the model."""
    return (engine or origin) if origin == "mt" else origin


def _figures(totals: Totals) -> dict[str, Any]:
    ter = TerCounts(totals.edits, totals.reference_length).rate if totals.scored else None
    return {"ter": ter, **asdict(totals)}
