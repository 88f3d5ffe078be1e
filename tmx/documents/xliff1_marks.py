"""How XLIFF 1, Trados and memoQ each record the state of a segment."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from lxml import etree

from tmx.documents.bilingual import TOOL, one_line, parse_label
from tmx.documents.document import NOBODY, VOUCHED_FOR, Edit, Maker, Status, Suggestion
from tmx.documents.xliff_shown import names_mt
from tmx.documents.xml_file import Element, inherited
from tmx.segment import TagKind

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MQ = "{MQXliff}"
NEEDS_REVIEW = "needs-review-translation"
MT_QUALIFIERS = ("mt-suggestion", "leveraged-mt")
_INEXACT_QUALIFIERS = ("fuzzy-match", "tm-suggestion", "leveraged-tm")
MEMORY_QUALIFIERS = (*_INEXACT_QUALIFIERS, "exact-match", "id-match", "leveraged-repository")

_STATES = {"translated": Status.CONFIRMED, "signed-off": Status.REVIEWED, "final": Status.REVIEWED}
_SDL_STATES = {
    "Translated": Status.CONFIRMED,
    "ApprovedTranslation": Status.REVIEWED,
    "ApprovedSignOff": Status.REVIEWED,
    "RejectedTranslation": Status.REJECTED,
    "RejectedSignOff": Status.REJECTED,
}
_MQ_STATES = {
    "ManuallyConfirmed": Status.CONFIRMED,
    "Reviewer1Confirmed": Status.REVIEWED,
    "Reviewer2Confirmed": Status.REVIEWED,
    "Proofread": Status.REVIEWED,
    "Rejected": Status.REJECTED,
}
_SDL_ORIGINS = {
    **dict.fromkeys(["mt", "nmt", "amt", "automatic-translation"], "mt"),
    **dict.fromkeys(["tm", "document-match", "auto-propagated", "auto-aligned"], "memory"),
    "source": "copy",
    "interactive": "human",
}
_MQ_ORIGINS = {
    "MachineTranslated": "mt",
    **dict.fromkeys(["PreTranslated", "AssembledFromFragments"], "memory"),
    **dict.fromkeys(["PartiallyEdited", "Edited"], "human"),
}
_SDL_LEVELS = {Status.DRAFT: "Draft", Status.CONFIRMED: "Translated", Status.REVIEWED: "ApprovedTranslation"}
_MQ_LEVELS = {
    Status.DRAFT: "PartiallyEdited",
    Status.CONFIRMED: "ManuallyConfirmed",
    Status.REVIEWED: "Reviewer1Confirmed",
}
_SDL_TIME = "%m/%d/%Y %H:%M:%S"
_YES = ("true", "yes", "1", "locked")


def unit_status(unit: Element, target: Element | None) -> Status:
    """What the standard's marks, or memoQ's, say of a whole `trans-unit`."""
    if inherited(unit, "translate") == "no" or unit.get(MQ + "locked", "").lower() in _YES:
        return Status.LOCKED
    if (memoq := unit.get(MQ + "status")) is not None:
        return _MQ_STATES.get(memoq, Status.DRAFT)
    state = "" if target is None else target.get("state", "")
    qualifier = "" if target is None else target.get("state-qualifier", "")
    if "rejected" in state or qualifier.startswith("rejected"):
        return Status.REJECTED
    if state in _STATES:
        return _STATES[state]
    if unit.get("approved") == "yes":
        unfinished = state == "new" or (state.startswith("needs-") and not state.startswith("needs-review"))
        return Status.DRAFT if unfinished else Status.CONFIRMED
    unconfirmed = state or qualifier in MT_QUALIFIERS + _INEXACT_QUALIFIERS or unit.get("approved") == "no"
    return Status.DRAFT if unconfirmed else Status.UNMARKED


def segment_status(of_unit: Status, trados: Element | None) -> Status:
    """Trados keeps a state for each segment, and leaves the standard's as it found it."""
    if trados is None or of_unit is Status.LOCKED:
        return of_unit
    if trados.get("locked", "").lower() in _YES:
        return Status.LOCKED
    if (level := trados.get("conf")) is not None:
        return _SDL_STATES.get(level, Status.DRAFT)
    automatic = trados.get("origin", "interactive") not in ("interactive", "not-translated")
    return Status.DRAFT if automatic else of_unit


def maker_of(unit: Element, target: Element | None, trados: Element | None) -> Maker:
    if trados is not None and (origin := _SDL_ORIGINS.get(trados.get("origin", ""))):
        system = "" if origin == "human" else trados.get("origin-system", "")
        own = parse_label(system)
        return Maker(origin, own[1] if own else system, ours=own is not None or system == TOOL)
    if origin := _MQ_ORIGINS.get(unit.get(MQ + "status", "")):
        match = unit.find(MQ + "insertedmatch")
        engine = "" if match is None or origin == "human" else match.get("source", "")
        return Maker("mt" if names_mt(engine) else origin, engine)
    if target is None:
        return NOBODY
    state, qualifier = target.get("state", ""), target.get("state-qualifier", "")
    if qualifier in MEMORY_QUALIFIERS:
        return Maker("memory")
    own_words = " ".join(mark for mark in (state, qualifier) if mark.startswith("x-"))
    return Maker("mt") if qualifier in MT_QUALIFIERS or names_mt(own_words) else NOBODY


def unname_models(root: Element) -> None:
    for trados in root.iter(SDL + "seg", SDL + "prev-origin"):
        if parse_label(trados.get("origin-system", "")):
            trados.set("origin-system", TOOL)


def mark_for_review(unit: Element, trados: Element | None, suggestion: Suggestion, system: str) -> None:
    """Withdraw any approval, and set the marks of the tool that made the file."""
    from_memory = suggestion.origin == "memory"
    if unit.get("approved") == "yes":
        unit.set("approved", "no")
    if unit.get(MQ + "status") is not None:
        unit.set(MQ + "status", "MachineTranslated" if suggestion.origin == "mt" else "PreTranslated")
        _set_percent(unit, MQ + "percent", from_memory)
    if trados is not None:
        trados.set("conf", "Draft")
        trados.set("origin", {"mt": "mt", "memory": "tm", "copy": "source"}[suggestion.origin])
        trados.set("origin-system", system)
        _forget_match(trados)
        _set_percent(trados, "percent", from_memory)


def mark_target(unit: Element, target: Element, of_segments: Iterable[Status]) -> None:
    """One state serves a whole unit, so it is that of the least finished segment."""
    statuses = set(of_segments) - {Status.LOCKED}
    is_finished = statuses <= set(VOUCHED_FOR)
    if is_finished:
        target.set("state", "translated" if Status.CONFIRMED in statuses else "signed-off")
    elif statuses & {Status.DRAFT, Status.EMPTY}:
        target.set("state", NEEDS_REVIEW)
    if Status.REJECTED not in statuses:
        target.attrib.pop("state-qualifier", "")
    if "approved" in unit.attrib:
        unit.set("approved", "yes" if is_finished else "no")


def mark_edited(unit: Element, trados: Element | None, edit: Edit) -> None:
    """The marks of the tool that made the file, which say who worked on a segment and when."""
    author, moment = one_line(edit.author), edit.edited_at.astimezone(UTC)
    if unit.get(MQ + "status") is not None:
        unit.set(MQ + "status", _MQ_LEVELS[edit.status])
        unit.set(MQ + "lastchanginguser", author)
        unit.set(MQ + "lastchangedtimestamp", moment.strftime("%Y-%m-%dT%H:%M:%SZ"))
    if trados is not None:
        trados.set("conf", _SDL_LEVELS[edit.status])
        trados.set("origin", "interactive")
        _forget_match(trados, "origin-system", "percent")
        values = {value.get("key"): value for value in trados.iterchildren(SDL + "value")}
        for key, text in (("last_modified_by", author), ("modified_on", moment.strftime(_SDL_TIME))):
            value = values[key] if key in values else etree.SubElement(trados, SDL + "value", key=key)
            value.text = text


def _forget_match(trados: Element, *others: str) -> None:
    for name in ("text-match", "struct-match", *others):
        trados.attrib.pop(name, "")


def _set_percent(element: Element, attribute: str, exact_match: bool) -> None:
    if exact_match:
        element.set(attribute, "100")
    elif attribute in element.attrib:
        del element.attrib[attribute]


def last_change(unit: Element, trados: Element | None) -> tuple[str | None, str | None]:
    """Who changed the target last, and when. Trados's dates have no offset and are read as UTC."""
    moment = None
    if trados is None:
        author = unit.get(MQ + "lastchanginguser")
        if written := unit.get(MQ + "lastchangedtimestamp"):
            with suppress(ValueError):
                moment = datetime.fromisoformat(written)
    else:
        values = {value.get("key"): value.text for value in trados.iterchildren(SDL + "value")}
        author = values.get("last_modified_by")
        if written := values.get("modified_on"):
            with suppress(ValueError):
                moment = datetime.strptime(written, _SDL_TIME)
    # memoQ writes the year 1 for "never".
    if moment is None or moment.year == 1:
        return author or None, None
    return author or None, moment.replace(tzinfo=moment.tzinfo or UTC).isoformat()


def trados_segments(unit: Element) -> dict[str, Element]:
    """By `mid`, which spells the space in the id of a split segment as `_x0020_`."""
    return {seg.get("id", "").replace(" ", "_x0020_"): seg for seg in unit.iter(SDL + "seg")}


def trados_codes(file: Element) -> dict[tuple[str | None, TagKind], str]:
    """The native codes that Trados keeps in a file's header, by inline id."""
    kinds = {SDL + "bpt": TagKind.OPEN, SDL + "ept": TagKind.CLOSE, SDL + "ph": TagKind.ALONE}
    return {
        (tag.get("id"), kinds[code.tag]): code.text or ""
        for tag in file.iterfind(f"{{*}}header/{SDL}tag-defs/{SDL}tag")
        for code in tag
        if code.tag in kinds
    }
