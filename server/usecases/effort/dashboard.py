"""Whether the system is saving work: the effort over time, and by memory, file and translator."""

import time
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from nmt.metrics.ter import TerCounts
from server.usecases.effort.report import week_of
from tmx.store.dashboard.reading import Period, reading_tally, total
from tmx.store.dashboard.tables import Counts
from tmx.store.dashboard.tally import catch_up
from tmx.store.database import Store
from tmx.store.memories import Memory
from tmx.store.retraining.versions import Promotion, promotions
from tmx.store.totals import awaiting_scores

_CATCHING_UP_SECONDS, _MOST_NEW = 0.3, 25_000
_MOST_DAYS, _MOST_WEEKS = 62, 105

Figures = dict[str, float | None]


class Viewer(NamedTuple):
    name: str
    reviews: Sequence[Memory]
    """Where they may see others' figures."""


class Stretch(NamedTuple):
    """A day, an ISO week or a month."""

    first: date
    days: int
    name: str


@dataclass(frozen=True)
class Dashboard:
    whole: Counts
    unit: str
    """`day`, `week` or `month`."""
    over_time: dict[Stretch, Counts]
    promotions: list[Promotion]
    memories: dict[Memory, Counts]
    translators: dict[str | None, Counts]
    files: dict[tuple[Memory, str | None], Counts]
    all_files: int
    up_to_date: bool
    awaits_scoring: bool


def dashboard(
    store: Store, memories: Sequence[Memory], period: Period, viewer: Viewer, most_files: int
) -> Dashboard:
    """For a page, which does not wait for a large import to be counted."""
    deadline = time.monotonic() + _CATCHING_UP_SECONDS
    up_to_date = catch_up(store, lambda: time.monotonic() > deadline, _MOST_NEW)
    with reading_tally(store, memories, period) as tally:
        # An imported memory may go back decades, and has nothing to plot.
        days = {day: counts for day, counts in tally.by_day().items() if counts.scored or counts.microseconds}
        by_memory, translators = tally.by_memory(), tally.by_translator(viewer.reviews, viewer.name)
        files, all_files = tally.by_file(most_files)
    length = (max(days) - min(days)).days if days else 0
    unit = "day" if length < _MOST_DAYS else "week" if length < 7 * _MOST_WEEKS else "month"
    promoted = [
        one
        for one in promotions(store)
        if one.memory in memories and period.first <= one.at.date() <= period.last
    ]
    whole, over_time = total(by_memory.values()), _over_time(days, unit)
    waiting = not awaiting_scores(store).isdisjoint(memories)
    return Dashboard(
        whole, unit, over_time, promoted, by_memory, translators, files, all_files, up_to_date, waiting
    )


def exported(
    store: Store, memories: Sequence[Memory], period: Period, viewer: Viewer
) -> Iterator[list[object]]:
    """The rows under `EXPORTED`."""

    def row(by: str, name: str | None, counts: Counts, memory: Memory | None = None) -> list[object]:
        return [by, name, *figures(counts).values(), memory and str(memory.pair), memory and memory.name]

    catch_up(store)
    with reading_tally(store, memories, period) as tally:
        days, by_memory = tally.by_day(), tally.by_memory()
        translators, (files, _) = tally.by_translator(viewer.reviews, viewer.name), tally.by_file(None)
    yield row("all", None, total(by_memory.values()))
    yield from (row("memory", memory.name, counts, memory) for memory, counts in by_memory.items())
    yield from (row("translator", name, counts) for name, counts in translators.items())
    yield from (row("file", name, counts, memory) for (memory, name), counts in files.items())
    for unit in "week", "day":
        yield from (row(unit, stretch.name, counts) for stretch, counts in _over_time(days, unit).items())


def figures(counts: Counts) -> Figures:
    """First those of `tashih report`, under its names. A rate of nothing is None."""
    seconds = counts.microseconds / 1e6 or None
    return {
        "ter": _ter(counts.scored, counts.edits, counts.length),
        "stored": counts.stored,
        "scored": counts.scored,
        "source_words": counts.source_words,
        "edits": counts.edits,
        "reference_length": counts.length,
        "seconds": seconds,
        "timed_words": counts.timed_words,
        "words_an_hour": seconds and 3600 * counts.timed_words / seconds,
        "unchanged": counts.unchanged,
        "percent_unchanged": _percent(counts.unchanged, counts.scored),
        "mt_ter": _ter(counts.mt_scored, counts.mt_edits, counts.mt_length),
        "mt_scored": counts.mt_scored,
        "mt_percent_unchanged": _percent(counts.mt_unchanged, counts.mt_scored),
        "match_ter": _ter(counts.match_scored, counts.match_edits, counts.match_length),
        "match_scored": counts.match_scored,
        "match_percent_unchanged": _percent(counts.match_unchanged, counts.match_scored),
        "sampled": counts.sampled,
        "sample_ter": _ter(counts.sampled, counts.sample_edits, counts.sample_length),
        "base_ter": _ter(counts.sampled, counts.base_edits, counts.sample_length),
        "percent_edits_saved": _percent(counts.base_edits - counts.sample_edits, counts.base_edits),
    }


def _ter(segments: int, edits: int, length: int) -> float | None:
    return TerCounts(edits, length).rate if segments else None


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


EXPORTED = ("by", "name", *figures(Counts()), "pair", "memory")


def _over_time(days: Mapping[date, Counts], unit: str) -> dict[Stretch, Counts]:
    parts = defaultdict(list)
    for day, counts in days.items():
        parts[_stretch_of(day, unit)].append(counts)
    return {stretch: total(own) for stretch, own in parts.items()}


def _stretch_of(day: date, unit: str) -> Stretch:
    if unit == "day":
        return Stretch(day, 1, day.isoformat())
    if unit == "week":
        return Stretch(day - timedelta(day.weekday()), 7, week_of(day))
    return Stretch(day.replace(day=1), monthrange(day.year, day.month)[1], day.isoformat()[:7])
