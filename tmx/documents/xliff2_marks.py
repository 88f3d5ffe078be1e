"""How XLIFF 2 records the state of a segment."""

from tmx.documents.bilingual import TOOL
from tmx.documents.document import NOBODY, Maker, Status
from tmx.documents.xliff_shown import names_memory, names_mt
from tmx.documents.xml_file import Element

_STATES = {"translated": Status.CONFIRMED, "reviewed": Status.REVIEWED, "final": Status.REVIEWED}
_NEEDS_REVIEW = f"{TOOL}:needs-review"


def segment_status(segment: Element) -> Status:
    state, detail = segment.get("state"), segment.get("subState", "")
    if "reject" in detail.lower():
        return Status.REJECTED
    if state is None and not detail:
        return Status.UNMARKED
    # A tool that changes the state must update the sub-state, so one that says MT is still true.
    if state == "translated" and names_mt(detail):
        return Status.DRAFT
    return _STATES.get(state or "initial", Status.DRAFT)


def maker_of(segment: Element) -> Maker:
    detail = segment.get("subState")
    if not detail:
        return NOBODY
    return Maker("mt" if names_mt(detail) else "memory" * names_memory(detail), ours=detail == _NEEDS_REVIEW)


def mark_for_review(segment: Element) -> None:
    segment.set("state", "initial")
    segment.set("subState", _NEEDS_REVIEW)


def mark_edited(segment: Element, status: Status) -> None:
    segment.set("state", {Status.CONFIRMED: "translated", Status.REVIEWED: "reviewed"}.get(status, "initial"))
    segment.attrib.pop("subState", "")
