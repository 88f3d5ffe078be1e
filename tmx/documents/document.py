"""What every translatable file looks like to the rest of the program."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from tmx.segment import Segment


class Status(StrEnum):
    """What the file says of a segment."""

    LOCKED = "locked"
    """Locked, not translatable, or without anything to translate."""
    EMPTY = "empty"
    """No target, or an unconfirmed copy of the source. Only these are filled."""
    DRAFT = "draft"
    """A target that is marked as MT, fuzzy, unfinished or waiting for review."""
    REJECTED = "rejected"
    UNMARKED = "unmarked"
    """A target of which the file says nothing."""
    CONFIRMED = "confirmed"
    REVIEWED = "reviewed"


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A translation offered for post-editing."""

    target: Segment
    origin: str
    """`mt`, `memory` or `copy`."""
    engine: str = ""
    """The model, or the other tool, that made it."""


@dataclass(frozen=True, slots=True)
class Unit:
    """One segment of a file."""

    document: str
    """The original document's name as the file records it, so that it outlasts renaming; else empty."""
    place: str
    """Unique in the file, and the same after another tool has saved it."""
    source: Segment
    target: Segment | None
    status: Status
    shown: Suggestion | None = None
    """What the editor started from, where the file kept it."""
    author: str | None = None
    edited_at: str | None = None
    """ISO 8601 with an offset, where the file dates the target."""


class Document(Protocol):
    source_lang: str | None
    """Language tags as the file has them."""
    target_lang: str | None
    assumed_source_lang: str | None
    """The format's convention (English for PO), for when neither the file nor the user names a source."""
    has_placeholders: bool
    """Whether `%s` and `{name}` in its text are a program's."""
    is_bilingual: bool
    """Whether it keeps each source beside its translation, and so can come back to be learned."""
    units: list[Unit]
    """As they were read: `fill` does not change them."""

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        """Write the suggestion, which has the source's tags, into an EMPTY unit and mark it for review."""

    def to_bytes(self, target_lang: str) -> bytes:
        """The file as it now stands. `target_lang` is written only where the file names none."""
