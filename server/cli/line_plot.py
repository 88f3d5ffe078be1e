"""A few lines over one pair of axes, as an SVG file."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lxml import etree
from lxml.builder import ElementMaker

Curve = Mapping[int, Mapping[str, float]]
"""Each line's value, at each place along the horizontal axis."""
Stroke = tuple[str, str]
# Dashes as well as colours, since two lines often coincide and not everyone sees colour.
GREY, ORANGE, BLUE = ("#666666", "2 4"), ("#d55e00", "8 4"), ("#0072b2", "none")

_SVG = "http://www.w3.org/2000/svg"
_WIDTH, _HEIGHT = 640, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 616, 44, 308


class Axis(NamedTuple):
    name: str
    ticks: Sequence[int]


def line_plot(title: str, curve: Curve, across: Axis, up: Axis, strokes: Mapping[str, Stroke]) -> bytes:
    make = ElementMaker(namespace=_SVG, nsmap={None: _SVG})
    svg = make.svg(make.title(title), viewBox=f"0 0 {_WIDTH} {_HEIGHT}")

    def add(tag: str, *text: str, **attributes: object) -> None:
        svg.append(make(tag, *text, {key.replace("_", "-"): str(value) for key, value in attributes.items()}))

    def label(text: str, x: float, y: float, anchor: str = "middle") -> None:
        add("text", text, x=x, y=y, text_anchor=anchor, font_family="sans-serif", font_size=12)

    def x_of(x: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (x - min(curve)) / (max(curve) - min(curve) or 1), 1)

    def y_of(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * value / up.ticks[-1], 1)

    add("rect", width=_WIDTH, height=_HEIGHT, fill="white")
    label(up.name, _LEFT - 8, _TOP - 20, "end")
    label(across.name, (_LEFT + _RIGHT) / 2, _HEIGHT - 12)
    for tick in up.ticks:
        add("path", d=f"M{_LEFT} {y_of(tick)}H{_RIGHT}", stroke="#dddddd")
        label(str(tick), _LEFT - 8, y_of(tick) + 4, "end")
    for x in across.ticks:
        label(f"{x:,}", x_of(x), _BOTTOM + 18)
    for place, (name, (colour, dashes)) in enumerate(strokes.items()):
        stroke = {"fill": "none", "stroke": colour, "stroke_width": 2, "stroke_dasharray": dashes}
        points = [(x_of(x), y_of(values[name])) for x, values in curve.items()]
        add("polyline", id=name, points=" ".join(f"{x},{y}" for x, y in points), **stroke)
        for point in points:
            add("circle", cx=point[0], cy=point[1], r=3, fill=colour)
        legend = _LEFT + 130 + 110 * place
        add("path", d=f"M{legend} {_TOP - 24}h28", **stroke)
        label(name, legend + 34, _TOP - 20, "start")
    return etree.tostring(svg, encoding="utf-8", pretty_print=True)


def value_ticks(curve: Curve, unit: int) -> range:
    """From zero to a round number that no point exceeds."""
    highest = max(1.0, *(value for values in curve.values() for value in values.values()))
    step = unit * math.ceil(highest / unit / 10)
    return range(0, math.ceil(highest) + step, step)
