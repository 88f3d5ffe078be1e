"""What every translatable file looks like to the rest of the program."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Protocol

from tmx.segment import Segment


class Status(StrEnum):
    """What the file says of a segment."""

    LOCKED = "locked"
    """Locked, not translatable, or without anything to translate."""
    EMPTY = "empty"
    """No target, or an unconfirmed copy of the source."""
    DRAFT = "draft"
    """A target that is marked as MT, fuzzy, unfinished or waiting for review."""
    REJECTED = "rejected"
    UNMARKED = "unmarked"
    """A target of which the file says nothing."""
    CONFIRMED = "confirmed"
    REVIEWED = "reviewed"


VOUCHED_FOR = (Status.CONFIRMED, Status.REVIEWED)
FILLABLE = (Status.EMPTY, Status.DRAFT, Status.UNMARKED)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A translation offered for post-editing."""

    target: Segment
    origin: str
    """`mt`, `memory` or `copy`; for a text that a file came with, also `human` or `unknown`."""
    engine: str = ""
    """The model, or the other tool, that made it."""
    notes: tuple[str, ...] = ()
    """For the editor, in a file that can hold them."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A person's text for a segment."""

    target: Segment
    status: Status
    """A draft, confirmed or reviewed."""
    author: str
    edited_at: datetime


class Maker(NamedTuple):
    """Who made a target, by the file's marks. Many tools leave them as they are when a person edits it."""

    origin: str = ""
    """`mt`, `memory`, `copy` or `human`; empty where the file does not say."""
    engine: str = ""
    ours: bool = False
    """Whether Tashih filled the segment."""


NOBODY = Maker()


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
    maker: Maker = NOBODY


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
    """As they were read: `fill` and `edit` do not change them."""

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        """Write the suggestion, which has the source's tags, into an unlocked unit, marked for review."""

    def edit(self, unit: Unit, edit: Edit) -> None:
        """Write a person's text and its status. What `fill` has just written stays as its starting text."""

    def to_bytes(self, target_lang: str) -> bytes:
        """The file as it now stands. `target_lang` is written only where the file names none."""


class BilingualDocument(Document, Protocol):
    def without_notes(self) -> None:
        """Remove the suggestions, notes and model names that Tashih has left in the file, and add no more."""
