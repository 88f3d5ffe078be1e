"""One line of a memory's log, and the rules by which lines are compared."""

import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from hashlib import blake2b
from typing import Any, NamedTuple

from tmx.documents.document import Suggestion
from tmx.segment import Segment

UNDATED = datetime.min.replace(tzinfo=UTC)


class Effort(NamedTuple):
    """The counts behind a TER, and how they were made."""

    edits: int
    reference_length: int
    settings: str


@dataclass(slots=True)
class Entry:
    source: Segment
    target: Segment
    source_tag: str
    """Full BCP 47 tags, as they were given."""
    target_tag: str
    start: Suggestion | None = None
    """What the editor started from."""
    effort: Effort | None = None
    """None without a starting text, and until a long segment has been scored."""
    seconds: float | None = None
    author: str | None = None
    document: str = ""
    place: str = ""
    reviewed: bool = False
    edited_at: datetime | None = None
    properties: dict[str, Any] | None = None
    """What else a TMX unit held: see `tmx.exchange.tmx_properties`."""
    correction: bool = False
    """Made in the memory itself. It replaces all that is dated before it, at any place, and is no effort."""
    continued: bool = False
    """A later post-edit goes on from it, and includes its effort."""


class Skip(StrEnum):
    """Why a segment of a file is not learned."""

    KNOWN = "known"
    UNTOUCHED = "untouched"
    DRAFT = "draft"
    REJECTED = "rejected"
    LOCKED = "locked"
    EMPTY = "empty"
    OTHER_LANGUAGES = "other_languages"
    WRONG_LANGUAGE = "wrong_language"
    NOTHING_TO_MEASURE = "nothing_to_measure"
    SYNTHETIC = "synthetic"


def folded(segment: Segment) -> str:
    """What two segments must share to be the same: NFC text without tags, white space folded, case kept."""
    return " ".join(unicodedata.normalize("NFC", segment.text).split())


def source_key(source: Segment) -> int:
    """64 bits of the folded text. Stored, so changing it needs a migration."""
    digest = blake2b(folded(source).encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def standing(reviewed: bool, edited_at: datetime | None) -> tuple[bool, datetime]:
    """The higher is the current translation. Of two that are level, the one stored later is."""
    return reviewed, edited_at or UNDATED


def in_utc(moment: datetime) -> datetime:
    """A time without an offset is taken to be UTC."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_time(written: str | None) -> datetime | None:
    """ISO 8601, with or without separators. What cannot be read is no date."""
    try:
        return in_utc(datetime.fromisoformat(written.strip())) if written else None
    except (ValueError, OverflowError):
        return None
