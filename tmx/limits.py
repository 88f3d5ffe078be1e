"""The limits that several readers share. docs/limits.md lists them with all others."""

from pathlib import Path

from tmx.errors import InputError
from tmx.segment import Segment

MAX_BYTES = 200_000_000
"""Of a file that is held in memory whole."""
MAX_LINE_CHARACTERS = 1_000_000
MAX_SEGMENT_CHARACTERS = 100_000
MAX_TAGS = 1_000
"""In a segment. The time to place them grows with the square of their number."""
MAX_UNIT_SEGMENTS = 5_000
"""In one unit of XLIFF, whose notes and state are gone through for each."""


def past_limit(where: object, what: str, advice: str = "split it") -> InputError:
    return InputError(f"{where}: over the limit of {what}; {advice}")


def check_size(path: Path, most: int = MAX_BYTES) -> None:
    if path.stat().st_size > most:
        raise _too_large(path, most)


def read_whole(path: Path, most: int = MAX_BYTES) -> bytes:
    check_size(path, most)
    # A pipe has no size, and may have no end.
    with path.open("rb") as stream:
        content = stream.read(most + 1)
    if len(content) > most:
        raise _too_large(path, most)
    return content


def _too_large(path: Path, most: int) -> InputError:
    return past_limit(path, f"{most // 1_000_000} MB")


def check_segments(file: object, place: str, *segments: Segment | None) -> None:
    for segment in filter(None, segments):
        if len(segment.text) > MAX_SEGMENT_CHARACTERS:
            raise past_limit(f"{file}, {place}", f"{MAX_SEGMENT_CHARACTERS:,} characters in a segment")
        if has_too_many_tags(segment):
            raise past_limit(f"{file}, {place}", f"{MAX_TAGS:,} tags in a segment")


def has_too_many_tags(segment: Segment) -> bool:
    return len(segment.parts) > MAX_TAGS and len(segment.tags) > MAX_TAGS
