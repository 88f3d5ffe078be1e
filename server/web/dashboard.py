"""The dashboard, and its figures as CSV."""

import io
from datetime import UTC, date, datetime, timedelta

from flask import Blueprint, Response, render_template, request

from lang.codes import Pair
from server.http.access import for_users, visible_memories, visitor
from server.http.services import services
from server.printing import print_csv
from server.usecases.effort.dashboard import EXPORTED, Dashboard, Viewer, dashboard, exported, figures
from server.web.charts import speed_chart, ter_chart, unchanged_chart
from server.web.memory_requests import named_memory
from tmx.errors import InputError
from tmx.store.accounts.rights import Right
from tmx.store.dashboard.base_samples import DRAWN_A_DAY
from tmx.store.dashboard.reading import Period
from tmx.store.memories import Memory

blueprint = Blueprint("dashboard", __name__)

_LAST_DAYS = {"7 days": 7, "30 days": 30, "90 days": 90, "Year": 365}
_FILES, _MOST_FILES = 15, 1000


@blueprint.get("/dashboard")
@for_users
def overview() -> str:
    memories, period, today = _memories(), _period(), datetime.now(UTC).date()
    most_files = max(1, min(request.args.get("files", _FILES, int), _MOST_FILES))
    found = dashboard(services().workspace.store, memories, period, _viewer(), most_files)
    return render_template(
        "dashboard.html",
        found=found,
        figures=figures,
        charts={"ter": ter_chart(found), "speed": speed_chart(found), "unchanged": unchanged_chart(found)},
        memory=named_memory(),
        memories=visible_memories(),
        sees_all_translators=set(memories) <= set(_viewer().reviews),
        asked={
            name: request.args[name] for name in ("pair", "memory", "from", "to") if request.args.get(name)
        },
        presets={name: str(today - timedelta(days - 1)) for name, days in _LAST_DAYS.items()} | {"All": None},
        more_files=min(10 * most_files, _MOST_FILES),
        unloaded=sorted(pair for pair in _to_measure(found) if not services().models.loaded(pair)),
        drawn_a_day=DRAWN_A_DAY,
    )


@blueprint.get("/dashboard/effort.csv")
@for_users
def export() -> Response:
    text = io.StringIO()
    print_csv(EXPORTED, exported(services().workspace.store, _memories(), _period(), _viewer()), text)
    # Without a byte order mark, Excel misreads every letter outside ASCII.
    response = Response(text.getvalue().encode("utf-8-sig"), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename="effort.csv")
    return response


def _to_measure(found: Dashboard) -> set[Pair]:
    if all(counts.sampled >= min(counts.mt_scored, DRAWN_A_DAY) for counts in found.over_time.values()):
        return set()
    return {memory.pair for memory, counts in found.memories.items() if counts.mt_scored}


def _memories() -> list[Memory]:
    memory = named_memory()
    return [memory] if memory else visible_memories()


def _viewer() -> Viewer:
    return Viewer(visitor().name, visible_memories(Right.REVIEW))


def _period() -> Period:
    period = Period(_day("from") or date.min, _day("to") or date.max)
    if period.first > period.last:
        raise InputError(f"the period cannot end on {period.last}, before it begins on {period.first}")
    return period


def _day(name: str) -> date | None:
    written = request.args.get(name, "").strip()
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise InputError(f"{name}: give a date such as 2026-03-31, and not {written!r}") from None
