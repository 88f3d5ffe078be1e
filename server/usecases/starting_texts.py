"""The texts that a file came with: which `translate` records, and which it may replace."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from tmx.documents.document import FILLABLE, VOUCHED_FOR, Status, Suggestion, Unit
from tmx.store.entry import folded
from tmx.store.suggestions import Start

Replace: TypeAlias = Literal["mt", "drafts"]

_FEWEST_SURVIVORS = 0.1


def as_start(unit: Unit) -> Suggestion | None:
    """The target that a file holds, with its origin."""
    if unit.target is None or not unit.target.text.strip():
        return None
    if unit.status is Status.EMPTY:
        return Suggestion(unit.target, "copy")
    if unit.shown and folded(unit.shown.target) == folded(unit.target):
        return Suggestion(unit.target, unit.shown.origin, unit.shown.engine)
    if unit.maker.origin and not (unit.shown and unit.maker.ours):
        return Suggestion(unit.target, unit.maker.origin, unit.maker.engine)
    is_human = unit.status in VOUCHED_FOR or (unit.shown and unit.maker.ours)
    return Suggestion(unit.target, "human" if is_human else "unknown")


def is_filled_anew(units: Sequence[Unit], recorded: Sequence[Sequence[Start]]) -> bool:
    """Whether a known file has come back with other drafts throughout, rather than half edited."""
    seen = [(unit, starts) for unit, starts in zip(units, recorded, strict=True) if starts and unit.target]
    drafts = [
        (as_start(unit), starts) for unit, starts in seen if unit.status in (Status.DRAFT, Status.UNMARKED)
    ]
    if 2 * len(drafts) <= len(seen) or any(
        unit.maker.ours or unit.maker.origin == "human" for unit, _ in seen
    ):
        return False
    survivors = sum(bool(found and _is_among(found, [starts[-1].suggestion])) for found, starts in drafts)
    return survivors < _FEWEST_SURVIVORS * len(drafts)


def is_replaceable(unit: Unit, recorded: Sequence[Start], replace: Replace) -> bool:
    """Never what a person has changed, even where their tool has left the marks of MT on it."""
    found = as_start(unit) if unit.status in FILLABLE else None
    if found is None or "human" in (found.origin, unit.maker.origin):
        return False
    earlier = [start.suggestion for start in recorded] + ([unit.shown] if unit.shown else [])
    if earlier and not _is_among(found, earlier):
        return False
    if replace == "drafts":
        return unit.status is Status.DRAFT or found.origin == "mt"
    made_here = [start.suggestion for start in recorded if start.found_as is None]
    return found.origin == "mt" and not (unit.maker.ours or _is_among(found, made_here))


def to_record(unit: Unit, recorded: Sequence[Start], is_finished: bool) -> Suggestion | None:
    """A file may be translated again while it is being edited, and the work so far must not become the start.

    A confirmed text is recorded beside the first, for a reviser, unless the file `is_finished`.
    """
    found = as_start(unit)
    if found is None:
        return None
    awaits_revision = unit.status in VOUCHED_FOR and not is_finished
    if not recorded:
        return unit.shown if unit.shown and unit.maker.ours and not awaits_revision else found
    is_known = _is_among(found, [start.suggestion for start in recorded])
    if unit.status in VOUCHED_FOR:
        return Suggestion(found.target, "human") if awaits_revision and not is_known else None
    if is_known:
        # What an earlier run replaced is the start again.
        return None if unit.maker.ours or _is_among(found, [recorded[-1].suggestion]) else found
    by_another_engine = found.engine not in ("", *(start.suggestion.engine for start in recorded))
    return found if by_another_engine and not unit.maker.ours else None


def recorded_start(unit: Unit, recorded: Sequence[Start]) -> Start | None:
    """Of what `to_record` and our own suggestions have left, the one that this target started from."""
    if not recorded:
        return None
    if unit.status is Status.REVIEWED and recorded[-1].found_as is Status.CONFIRMED:
        return recorded[-1]
    starts = [recorded[0], *(start for start in recorded[1:] if start.found_as not in VOUCHED_FOR)]
    text = unit.target and folded(unit.target)
    return next((start for start in starts[::-1] if folded(start.suggestion.target) == text), starts[-1])


def _is_among(text: Suggestion, others: Sequence[Suggestion]) -> bool:
    return folded(text.target) in (folded(other.target) for other in others)
