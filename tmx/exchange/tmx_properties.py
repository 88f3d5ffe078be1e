"""What a TMX unit says besides its text.

`Entry.properties` keeps it under the keys `unit`, `source` and `target`, each with the element's
`attributes` and its `children`, a list of `[name, attributes, text]`. Tashih's own facts travel as
properties of the target, and live in the entry's fields.
"""

import json
import math
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from lxml import etree

from tmx.documents.document import Suggestion
from tmx.exchange.tmx_markup import OURS, allowed_attributes, name_of, text_of
from tmx.segment import Segment, Tag, TagKind
from tmx.store.entry import Entry, parse_time

_MACHINE = re.compile(r"(n?mt|machine)(?![a-z])", re.IGNORECASE)
_CONFIRMED = ("translated", "approvedtranslation", "approvedsignoff")


def read_properties(element: etree._Element, ours: dict[str, str]) -> dict[str, Any]:
    """Those of a `<tu>` or `<tuv>`. Tashih's own go into `ours` instead."""
    kept: dict[str, Any] = {}
    if attributes := allowed_attributes(element, name_of(element)):
        kept["attributes"] = attributes
    for child in element.iterchildren("{*}prop", "{*}note"):
        name, type_ = name_of(child), child.get("type", "")
        if type_.startswith(OURS):
            ours[type_.removeprefix(OURS)] = text_of(child)
        else:
            required = {"type": type_} if name == "prop" else {}
            kept.setdefault("children", []).append(
                [name, required | allowed_attributes(child, name), text_of(child)]
            )
    return kept


def last_change(properties: dict[str, Any]) -> tuple[datetime | None, str | None]:
    """The translation's date and author. The header's date is that of the export, so it does not count."""
    levels = [properties.get(level, {}).get("attributes", {}) for level in ("target", "unit")]
    dates = (parse_time(level.get(key)) for key in ("changedate", "creationdate") for level in levels)
    authors = (level.get(key) for key in ("changeid", "creationid") for level in levels)
    return next(filter(None, dates), None), next(filter(None, authors), None)


def is_unedited_mt(properties: dict[str, Any], author: str | None) -> bool:
    """Trados and others sign it `MT!`; OmegaT gives it an origin such as `MT:[engine]`."""
    said = {
        attributes.get("type", "").lower().removeprefix("x-"): text.strip().lower()
        for kept in properties.values()
        for _, attributes, text in kept.get("children", ())
    }
    machine_made = (author or "").upper() == "MT!" or bool(_MACHINE.match(said.get("origin", "")))
    return machine_made and said.get("confirmationlevel") not in _CONFIRMED


def own_properties(entry: Entry) -> dict[str, str]:
    facts = {
        "document": entry.document,
        "place": entry.place,
        "reviewed": "yes" if entry.reviewed else "",
        "correction": "yes" if entry.correction else "",
        "continued": "yes" if entry.continued else "",
        "seconds": "" if entry.seconds is None else repr(entry.seconds),
        # TMX dates stop at whole seconds.
        "edited-at": entry.edited_at.isoformat() if entry.edited_at and entry.edited_at.microsecond else "",
    }
    if start := entry.start:
        facts |= {"start": start.target.text, "start-origin": start.origin, "start-engine": start.engine}
        if start.target.tags:
            parts = [p if isinstance(p, str) else [p.kind, p.name, p.code] for p in start.target.parts]
            facts["start-tagged"] = json.dumps(parts, ensure_ascii=False)
    if effort := entry.effort:
        facts |= {"ter": f"{effort.edits}/{effort.reference_length}", "ter-settings": effort.settings}
    return {OURS + name: value for name, value in facts.items() if value}


def apply_own_properties(entry: Entry, ours: dict[str, str]) -> None:
    """Another tool may have changed the unit since, so its date wins and the TER is counted anew."""
    entry.document, entry.place = ours.get("document", ""), ours.get("place", "")
    entry.reviewed, entry.correction = ours.get("reviewed") == "yes", ours.get("correction") == "yes"
    entry.continued = ours.get("continued") == "yes"
    exact = parse_time(ours.get("edited-at"))
    if exact and exact.replace(microsecond=0) == entry.edited_at:
        entry.edited_at = exact
    with suppress(KeyError, ValueError):
        entry.seconds = seconds if 0 <= (seconds := float(ours["seconds"])) < math.inf else None
    if "start" in ours or "start-origin" in ours:
        entry.start = Suggestion(_start(ours), ours.get("start-origin", "mt"), ours.get("start-engine", ""))


def _start(ours: dict[str, str]) -> Segment:
    try:
        parts = json.loads(ours["start-tagged"])
        return Segment.of(
            p if isinstance(p, str) else Tag(TagKind(p[0]), str(p[1]), str(p[2])) for p in parts
        )
    except (LookupError, ValueError, TypeError, RecursionError):
        return Segment.of([ours.get("start", "")])
