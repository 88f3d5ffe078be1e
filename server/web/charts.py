"""The dashboard's figures over time, as SVG to put in a page."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from markupsafe import Markup

from server.line_plot import Frame, Plot, Point, value_ticks
from server.usecases.effort.dashboard import Dashboard, figures
from tmx.store.retraining.versions import Promotion

_WIDE = Frame(1140, 300, left=36, right=1124, top=26, bottom=274)
_NARROW = Frame(540, 200, left=46, right=524, top=12, bottom=174)
_MOST_TICKS_UP, _TICK_WIDTH = 5, 90
_MOST_LARGE_POINTS = 40


class Chart(NamedTuple):
    svg: Markup
    legend: dict[str, str]
    """By class, of what has been drawn."""


def ter_chart(found: Dashboard) -> Chart | None:
    lines = {
        "match_ter": "Exact matches",
        "base_ter": "Base model, on the sample",
        "sample_ter": "MT as shown, on the sample",
        "mt_ter": "MT as shown",
    }
    if all(counts.sampled in (0, counts.mt_scored) for counts in found.over_time.values()):
        del lines["sample_ter"]
        lines["base_ter"] = "Base model"
    if found.whole.scored > found.whole.mt_scored == 0:
        lines["ter"] = "All segments"
    return _chart(found, "TER", lines, _WIDE, 5, found.promotions)


def speed_chart(found: Dashboard) -> Chart | None:
    return _chart(found, "Words an hour", {"words_an_hour": "Words an hour"}, _NARROW, 100, digits=0)


def unchanged_chart(found: Dashboard) -> Chart | None:
    lines = {"match_percent_unchanged": "Exact matches", "mt_percent_unchanged": "MT as shown"}
    return _chart(found, "Percent accepted unchanged", lines, _NARROW, 5)


def _chart(
    found: Dashboard,
    title: str,
    lines: Mapping[str, str],
    frame: Frame,
    unit: int,
    promotions: Sequence[Promotion] = (),
    digits: int = 1,
) -> Chart | None:
    """`lines` names some of the figures, the uppermost last."""
    points: dict[str, list[Point]] = {name: [] for name in lines}
    for stretch, counts in found.over_time.items():
        values, middle = figures(counts), stretch.first.toordinal() + stretch.days / 2
        for name, label in lines.items():
            if (value := values[name]) is not None:
                points[name].append(Point(middle, value, f"{label}, {stretch.name}: {value:,.{digits}f}"))
    if not (drawn := {name: line for name, line in points.items() if line}):
        return None
    days = [one.at.toordinal() for one in promotions]
    days += [one.first.toordinal() + day for one in found.over_time for day in (0, one.days - 1)]
    first, last = min(days), min(max(days), date.max.toordinal())
    up = value_ticks((point.value for line in drawn.values() for point in line), unit, _MOST_TICKS_UP)
    plot = Plot(f"{title} by {found.unit}; the last table has the figures", frame, (first, last + 1), up)
    plot.axes(_dates(first, last, frame.width // _TICK_WIDTH))
    plot.marks(map(_mark, promotions))
    for name, line in drawn.items():
        plot.line(name, line, radius=5 if len(line) == 1 else 3.5 if len(line) <= _MOST_LARGE_POINTS else 2.5)
    legend = {name: lines[name] for name in reversed(drawn)} | ({"mark": "Promotion"} if promotions else {})
    return Chart(Markup(plot.markup()), legend)


def _mark(promotion: Promotion) -> tuple[float, str, str]:
    memory, number, at = promotion
    place = at.toordinal() + (at.hour + at.minute / 60) / 24
    return place, f"v{number}", f"Version {number} of {memory} was promoted on {at:%Y-%m-%d}"


def _dates(first: int, last: int, most: int) -> Iterator[tuple[float, str]]:
    """Days, Mondays or the first days of months, by their ordinals."""
    if step := next((days for days in (1, 2, 7, 14) if last - first < days * most), None):
        for day in map(date.fromordinal, range(first + (1 - first) % step, last + 1, step)):
            yield day.toordinal() + 0.5, f"{day.day} {day:%b}"
        return
    start, end = (12 * day.year + day.month - 1 for day in map(date.fromordinal, (first, last)))
    step = next((n for n in (1, 2, 3, 6) if end - start <= n * most), 12 * ((end - start) // (12 * most) + 1))
    for month in range(start + -start % step, end + 1, step):
        if (day := date(month // 12, month % 12 + 1, 1)).toordinal() >= first:
            yield day.toordinal(), f"{day:%b %Y}"
