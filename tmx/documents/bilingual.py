"""Rules that XLIFF and PO share."""

import re
from functools import lru_cache

from tmx.documents.document import VOUCHED_FOR, Status, Suggestion
from tmx.segment import Segment

UNWRITABLE = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")
"""The characters that XML forbids."""

TOOL = "tashih"
"""Signs our notes, and begins our labels."""

_LABEL = re.compile(rf"{TOOL}:(mt|memory|copy)(?::(.*))?", re.IGNORECASE)


def words(segment: Segment) -> list[str]:
    """For comparing texts, whatever a tool did to their tags and indentation."""
    return segment.text.split()


def status_of(source: Segment, target: Segment | None, marked: Status, approved: bool = False) -> Status:
    """Weigh what the file says (`marked`) against what the segment holds."""
    if marked is Status.LOCKED or not source.text.strip():
        return Status.LOCKED
    if target is None:
        return Status.EMPTY
    target_words = words(target)
    if not target_words:
        # A reviewer who signs off an empty target wants it empty.
        return Status.LOCKED if marked is Status.REVIEWED else Status.EMPTY
    confirmed = approved or marked in VOUCHED_FOR
    return Status.EMPTY if target_words == words(source) and not confirmed else marked


def one_line(text: str) -> str:
    return " ".join(UNWRITABLE.sub("", text).split())


def label(suggestion: Suggestion) -> str:
    """How a file names the maker of a suggestion: `tashih:mt:google-t5/t5-small`."""
    return _label(suggestion.origin, suggestion.engine)


@lru_cache
def _label(origin: str, engine: str) -> str:
    return ":".join(filter(None, [TOOL, origin, one_line(engine)]))


def parse_label(written: str) -> tuple[str, str] | None:
    """The origin and engine, if the label is ours."""
    found = _LABEL.fullmatch(written)
    return (found[1].lower(), found[2] or "") if found else None


class Places:
    """Keeps places apart in files that repeat an id."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unique(self, place: str) -> str:
        while True:
            uses = self._uses[place] = self._uses.get(place, 0) + 1
            if uses == 1:
                return place
            place = f"{place}~{uses}"
