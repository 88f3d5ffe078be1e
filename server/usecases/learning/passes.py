"""Whether a handed-back file continues someone's pass over it or begins a reviser's."""

from collections.abc import Sequence
from typing import NamedTuple

from tmx.documents.document import Status, Suggestion, Unit
from tmx.segment import Segment
from tmx.store.entry import folded, source_key
from tmx.store.hand_backs import HandBack, Returned
from tmx.store.suggestions import Start


class Pass(NamedTuple):
    number: int
    earlier: HandBack | None = None
    """The hand-back that this one replaces or, if it has a lower number, revises."""


def counterparts(units: Sequence[Unit], earlier: HandBack | None) -> list[Returned | None]:
    by_place = {(row.place, source_key(row.source)): row for row in earlier.segments} if earlier else {}
    return [by_place.get((unit.place, source_key(unit.source))) if by_place else None for unit in units]


def revised_text(row: Returned) -> Suggestion | None:
    """What a reviser found in this segment."""
    if row.skip is None:
        return Suggestion(row.target, "human")
    if row.start and folded(row.start.target) == folded(row.target):
        return row.start
    return Suggestion(row.target, "unknown") if folded(row.target) else None


def pass_by_marks(
    units: Sequence[Unit], passes: Sequence[HandBack], recorded: Sequence[Sequence[Start]]
) -> Pass:
    if not passes:
        return Pass(1)
    for known in reversed(passes):
        if holds(known, units):
            return Pass(known.pass_number, known)
    last = passes[-1]
    # `translate` has since read the edited file and filled nothing, so it was there to prepare a revision.
    since = [start for starts in recorded for start in starts if start.shown_at > last.stored_at]
    is_new = (since and all(start.found_as for start in since)) or _is_revised(units, last)
    return Pass(last.pass_number + bool(is_new), last)


def pass_by_original(
    units: Sequence[Unit], passes: Sequence[HandBack], before: Sequence[Suggestion | None]
) -> Pass:
    """The one after the pass whose result the user has named as the original."""
    for known in reversed(passes):
        agrees = differs = is_result = 0
        for row, found in zip(counterparts(units, known), before, strict=True):
            if row and found:
                is_final = folded(found.target) == folded(row.target)
                is_start = row.start is not None and folded(found.target) == folded(row.start.target)
                differs += not is_final
                is_result |= is_final and not is_start
                agrees += is_final and not is_start and row.start is not None
        if agrees > differs or (is_result and not differs):
            return Pass(known.pass_number + 1, known)
    return Pass(1)


def holds(hand_back: HandBack, units: Sequence[Unit]) -> bool:
    """Whether the file is as it was then."""
    return all(
        row and row.status is unit.status and folded(row.target) == folded(unit.target or Segment())
        for unit, row in zip(units, counterparts(units, hand_back), strict=True)
        if folded(unit.source)
    )


def _is_revised(units: Sequence[Unit], last: HandBack) -> bool:
    """Whether finished work has been signed off, or changed by someone new."""
    authors = {None, *(row.author for row in last.segments)}
    for unit, row in zip(units, counterparts(units, last), strict=True):
        if row and row.skip is None:
            is_signed_off = unit.status is Status.REVIEWED and row.status is not Status.REVIEWED
            # Sign-offs in a later pass are the same reviser's, going on.
            if (is_signed_off and last.pass_number == 1) or (row.author and unit.author not in authors):
                return True
    return False
