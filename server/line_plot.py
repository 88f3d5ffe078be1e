"""A few lines over one pair of axes, as SVG. Its parts have classes, by which a page can colour them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lxml import etree
from lxml.builder import ElementMaker

Curve = Mapping[int, Mapping[str, float]]
"""Each line's value, at each place along the horizontal axis."""
Stroke = tuple[str, str]
# Dashes as well as colours, since two lines often coincide and not everyone sees colour.
GREY, ORANGE, BLUE = ("#666666", "2 4"), ("#d55e00", "8 4"), ("#0072b2", "none")

_SVG = "http://www.w3.org/2000/svg"
_MAKE = ElementMaker(namespace=_SVG, nsmap={None: _SVG})


class Axis(NamedTuple):
    name: str
    ticks: Sequence[int]


class Point(NamedTuple):
    x: float
    value: float
    note: str = ""
    """Shown under the pointer."""


class Frame(NamedTuple):
    """The picture's size, and the edges of the area between its axes."""

    width: int
    height: int
    left: int
    right: int
    top: int
    bottom: int


_FILE_FRAME = Frame(640, 360, left=56, right=616, top=44, bottom=308)


class Plot:
    def __init__(self, title: str, frame: Frame, across: tuple[float, float], up: Sequence[int]) -> None:
        """`across` is the first place and the last. The ticks `up` begin at zero."""
        self._frame, self._across, self._up = frame, across, up
        self._svg = _MAKE.svg(_MAKE.title(title), viewBox=f"0 0 {frame.width} {frame.height}", role="img")

    def axes(self, names_across: Iterable[tuple[float, str]]) -> None:
        frame = self._frame
        for tick in self._up:
            self.add("path", "grid", d=f"M{frame.left} {self._y(tick)}H{frame.right}", stroke="#dddddd")
            self.label(f"{tick:,}", frame.left - 8, self._y(tick) + 4, "end")
        for x, name in names_across:
            self.label(name, self._x(x), frame.bottom + 18)

    def line(self, name: str, points: Sequence[Point], stroke: Stroke = BLUE, radius: float = 3) -> None:
        places = [(self._x(point.x), self._y(point.value)) for point in points]
        self.add("polyline", name, points=" ".join(f"{x},{y}" for x, y in places), **_drawn_with(stroke))
        for (x, y), point in zip(places, points, strict=True):
            self.add("circle", name, note=point.note, cx=x, cy=y, r=radius, fill=stroke[0])

    def marks(self, marks: Iterable[tuple[float, str, str]]) -> None:
        """Upright lines, each at a place, with a short name where there is room for it, and a note."""
        frame, taken = self._frame, math.inf
        for x, name, note in sorted(marks, reverse=True):
            self.add("path", "mark", note=note, d=f"M{self._x(x)} {frame.top - 6}V{frame.bottom}")
            if self._x(x) + 8 * len(name) < taken:
                self.label(name, taken := self._x(x), frame.top - 11, kind="mark")

    def label(self, text: str, x: float, y: float, anchor: str = "middle", kind: str = "label") -> None:
        self.add("text", kind, text, x=x, y=y, text_anchor=anchor, font_family="sans-serif", font_size=12)

    def add(self, tag: str, kind: str, text: str = "", note: str = "", **attributes: object) -> None:
        written = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        self._svg.append(_MAKE(tag, text, *([_MAKE.title(note)] if note else []), {"class": kind, **written}))

    def markup(self) -> str:
        return etree.tostring(self._svg, encoding="unicode")

    def _x(self, x: float) -> float:
        (first, last), frame = self._across, self._frame
        return round(frame.left + (frame.right - frame.left) * (x - first) / (last - first or 1), 1)

    def _y(self, value: float) -> float:
        return round(self._frame.bottom - (self._frame.bottom - self._frame.top) * value / self._up[-1], 1)


def line_plot(title: str, curve: Curve, across: Axis, up: Axis, strokes: Mapping[str, Stroke]) -> bytes:
    """A file that stands by itself."""
    frame = _FILE_FRAME
    plot = Plot(title, frame, (min(curve), max(curve)), up.ticks)
    plot.add("rect", "ground", width=frame.width, height=frame.height, fill="white")
    plot.label(up.name, frame.left - 8, frame.top - 20, "end")
    plot.label(across.name, (frame.left + frame.right) / 2, frame.height - 12)
    plot.axes((x, f"{x:,}") for x in across.ticks)
    for place, (name, stroke) in enumerate(strokes.items()):
        plot.line(name, [Point(x, values[name]) for x, values in curve.items()], stroke)
        legend = frame.left + 130 + 110 * place
        plot.add("path", "legend", d=f"M{legend} {frame.top - 24}h28", **_drawn_with(stroke))
        plot.label(name, legend + 34, frame.top - 20, "start")
    return plot.markup().encode()


def value_ticks(values: Iterable[float], unit: int, most: int = 10) -> range:
    """From zero to a round number that no value exceeds."""
    highest = max([1.0, *values])
    step = unit * math.ceil(highest / unit / most)
    return range(0, math.ceil(highest) + step, step)


def values_of(curve: Curve) -> list[float]:
    return [value for values in curve.values() for value in values.values()]


def _drawn_with(stroke: Stroke) -> dict[str, str]:
    return {"fill": "none", "stroke": stroke[0], "stroke_width": "2", "stroke_dasharray": stroke[1]}
