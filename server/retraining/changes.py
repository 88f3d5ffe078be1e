"""What a new model changed in the held-out segments."""

from collections.abc import Sequence

from server.retraining.judging import Trial
from tmx.store.example_changes import Change

MOST_EXAMPLES = 8


def changes_between(old: Trial, new: Trial, entry_ids: Sequence[int]) -> list[Change]:
    edits = ([counts.edits for counts in trial.counts] for trial in (old, new))
    return [Change(*fields) for fields in zip(entry_ids, old.texts, new.texts, *edits, strict=True)]


def count_changes(changes: Sequence[Change]) -> dict[str, int]:
    better, worse = sum(_gain(one) > 0 for one in changes), sum(_gain(one) < 0 for one in changes)
    return {"better": better, "worse": worse, "level": len(changes) - better - worse}


def examples_among(changes: Sequence[Change]) -> list[Change]:
    """Evenly spaced from the greatest gain to the greatest loss, so that they flatter neither model."""
    ranked = sorted((one for one in changes if one.before != one.after), key=_gain, reverse=True)
    if len(ranked) <= MOST_EXAMPLES:
        return ranked
    return [ranked[round(n * (len(ranked) - 1) / (MOST_EXAMPLES - 1))] for n in range(MOST_EXAMPLES)]


def _gain(change: Change) -> int:
    return change.edits_before - change.edits_after
