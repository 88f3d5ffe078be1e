"""The headings, sections and remarks that the bill has in every format that people read."""

from typing import Any

from server.printing import counted
from server.usecases.effort.bill import APART, FIGURES, TOTAL

TOTAL_COLUMNS = (
    "band",
    "count",
    "source_words",
    "character_edits",
    "character_change",
    "edits",
    "reference_length",
    "ter",
)

_HEADINGS = {
    "number": "No.",
    "count": "Segments",
    "mt": "Starting text",
    "target": "Final text",
    "character_change": "Changed %",
    "edits": "Word edits",
    "reference_length": "Final tokens",
    "ter": "TER",
}


def heading_of(field: str) -> str:
    return _HEADINGS.get(field) or field.replace("_", " ").capitalize()


def cell_text(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.1f}"
    return "-" if value is None else str(value)


def title_of(bill: dict[str, Any]) -> str:
    """Without the memory's name, since the bill goes to a client."""
    return (
        f"{bill['file']}, {bill['pair']}, pass {bill['pass']}, handed back on {bill['handed_back_at'][:10]}"
    )


def total_rows(bill: dict[str, Any]) -> list[list[dict[str, Any]]]:
    """The bands, their total, and what is listed apart."""
    total = {"band": TOTAL, **{field: bill[field] for field in ("count", *FIGURES)}}
    return [bill["bands"], [total], bill["apart"]]


def segment_sections(bill: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """By heading. Those that would be empty are left out."""
    sections: dict[str, list[dict[str, Any]]] = {name: [] for name in ("segments", *APART)}
    for segment in bill["segments"]:
        sections[segment["band"] if segment["band"] in APART else "segments"].append(segment)
    return {name.capitalize(): segments for name, segments in sections.items() if segments}


def remarks(bill: dict[str, Any]) -> list[str]:
    found = ["Repetitions, locked and unfinished segments are not in the total."]
    if bill["untouched"]:
        found.append(
            f"The total includes {counted(bill['untouched'], 'segment')} neither edited nor confirmed."
        )
    return found
