"""What a new model changed in the held-out segments."""

from collections.abc import Callable, Sequence
from typing import Any

from server.retraining.hindsight import Case
from server.retraining.judging import Trial, try_system
from server.system import System
from server.usecases.translation.suggest import Recalled
from tmx.store.retraining.example_changes import Change

MOST_EXAMPLES = 8


def what_changed(
    systems: Sequence[System],
    trials: Sequence[Trial],
    cases: Sequence[Case],
    progress: Callable[[int, int], object],
) -> tuple[dict[str, Any], list[Change]]:
    """For the report, and its examples. Of the `systems` and their `trials`, the old comes first."""
    ids = [case.pair.id for case in cases]
    changes = changes_between(trials[0], trials[1], ids)
    if examples := examples_among(changes):
        return count_changes(changes) | {"examples_without_memory": False}, examples
    # In repetitive text the memory leads both models to the same words, and hides what has been learned.
    bare, alone = [Case(case.pair, Recalled()) for case in cases], []
    for system in systems:
        alone.append(try_system(system, bare, progress))
        system.models.unload()
    examples = examples_among(changes_between(alone[0], alone[1], ids))
    return count_changes(changes) | {"examples_without_memory": True}, examples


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
