"""TER against segments learned, as an SVG file and as lines for a terminal."""

from server.line_plot import BLUE, GREY, ORANGE, Axis, Curve, line_plot, value_ticks, values_of
from server.usecases.replaying.scores import SYSTEMS

_STROKES = {"plain": GREY, "fuzzy": ORANGE, "adaptive": BLUE}
_TERMINAL_COLUMNS, _TER_UNIT = 50, 10


def terminal_plot(curve: Curve) -> list[str]:
    """A row for each point, with each system's initial at its TER."""
    highest = value_ticks(values_of(curve), _TER_UNIT)[-1]
    lines = [f"Learned  TER 0{highest:>{_TERMINAL_COLUMNS}}"]
    for learned, ters in curve.items():
        cells = [" "] * (_TERMINAL_COLUMNS + 1)
        for system, ter in ters.items():
            column = round(_TERMINAL_COLUMNS * ter / highest)
            cells[column] = system[0] if cells[column] == " " else "*"
        lines.append(f"{learned:>7,}     |{''.join(cells)}|")
    return [*lines, ", ".join(f"{system[0]} {system}" for system in SYSTEMS) + ", * several"]


def svg_plot(curve: Curve) -> bytes:
    learned, ter = (
        Axis("Segments learned", list(curve)),
        Axis("TER", value_ticks(values_of(curve), _TER_UNIT)),
    )
    return line_plot("TER against segments learned", curve, learned, ter, _STROKES)
