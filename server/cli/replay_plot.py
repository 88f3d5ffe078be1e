"""TER against segments learned, as an SVG file and as lines for a terminal."""

import math
from collections.abc import Mapping

from lxml import etree
from lxml.builder import ElementMaker

from server.usecases.replay_scores import SYSTEMS

Curve = Mapping[int, Mapping[str, float]]
"""Each system's TER, by the number of segments learned."""

_SVG = "http://www.w3.org/2000/svg"
_WIDTH, _HEIGHT = 640, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 616, 44, 308
# Dashes as well as colours, since two lines often coincide and not everyone sees colour.
_STROKES = {"plain": ("#666666", "2 4"), "fuzzy": ("#d55e00", "8 4"), "adaptive": ("#0072b2", "none")}
_TERMINAL_COLUMNS = 50


def terminal_plot(curve: Curve) -> list[str]:
    """A row for each point, with each system's initial at its TER."""
    highest = _ter_ticks(curve)[-1]
    lines = [f"Learned  TER 0{highest:>{_TERMINAL_COLUMNS}}"]
    for learned, ters in curve.items():
        cells = [" "] * (_TERMINAL_COLUMNS + 1)
        for system, ter in ters.items():
            column = round(_TERMINAL_COLUMNS * ter / highest)
            cells[column] = system[0] if cells[column] == " " else "*"
        lines.append(f"{learned:>7,}     |{''.join(cells)}|")
    return [*lines, ", ".join(f"{system[0]} {system}" for system in SYSTEMS) + ", * several"]


def svg_plot(curve: Curve) -> bytes:
    make, ticks = ElementMaker(namespace=_SVG, nsmap={None: _SVG}), _ter_ticks(curve)
    svg = make.svg(make.title("TER against segments learned"), viewBox=f"0 0 {_WIDTH} {_HEIGHT}")

    def add(tag: str, *text: str, **attributes: object) -> None:
        svg.append(make(tag, *text, {key.replace("_", "-"): str(value) for key, value in attributes.items()}))

    def label(text: str, x: float, y: float, anchor: str = "middle") -> None:
        add("text", text, x=x, y=y, text_anchor=anchor, font_family="sans-serif", font_size=12)

    def x_of(learned: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (learned - min(curve)) / (max(curve) - min(curve) or 1), 1)

    def y_of(ter: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * ter / ticks[-1], 1)

    add("rect", width=_WIDTH, height=_HEIGHT, fill="white")
    label("TER", _LEFT - 8, _TOP - 20, "end")
    label("Segments learned", (_LEFT + _RIGHT) / 2, _HEIGHT - 12)
    for tick in ticks:
        add("path", d=f"M{_LEFT} {y_of(tick)}H{_RIGHT}", stroke="#dddddd")
        label(str(tick), _LEFT - 8, y_of(tick) + 4, "end")
    for learned in curve:
        label(f"{learned:,}", x_of(learned), _BOTTOM + 18)
    for place, (system, (colour, dashes)) in enumerate(_STROKES.items()):
        stroke = {"fill": "none", "stroke": colour, "stroke_width": 2, "stroke_dasharray": dashes}
        points = [(x_of(learned), y_of(ters[system])) for learned, ters in curve.items()]
        add("polyline", id=system, points=" ".join(f"{x},{y}" for x, y in points), **stroke)
        for x, y in points:
            add("circle", cx=x, cy=y, r=3, fill=colour)
        legend = _LEFT + 130 + 110 * place
        add("path", d=f"M{legend} {_TOP - 24}h28", **stroke)
        label(system, legend + 34, _TOP - 20, "start")
    return etree.tostring(svg, encoding="utf-8", pretty_print=True)


def _ter_ticks(curve: Curve) -> range:
    """From zero to a round number that no point exceeds."""
    highest = max(1.0, *(ter for ters in curve.values() for ter in ters.values()))
    step = 10 * math.ceil(highest / 100)
    return range(0, math.ceil(highest) + step, step)
