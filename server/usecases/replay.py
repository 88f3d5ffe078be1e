"""Measuring what a memory would have saved, by going through finished translations in their order."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lang.codes import Pair
from nmt.models.cache import Progress
from server.models import Models
from server.settings import Settings
from server.system import System
from server.usecases.replay_scores import Turn, score_turn
from server.usecases.translate import Recalled, SegmentRequest, recall, suggest
from server.workspace import Workspace
from tmx.segment import Segment
from tmx.store.database import chunks
from tmx.store.entry import Entry
from tmx.store.log import SentEdit, append_edits
from tmx.store.memories import DEFAULT, Memory

FUZZY_THRESHOLD = 85
_FIRST_DATE = datetime(2000, 1, 1, tzinfo=UTC)


def replay_stream(
    models: Models,
    pairs: Sequence[tuple[Segment, Segment]],
    pair: Pair,
    history: int,
    progress: Progress = lambda stage, done, total: None,
) -> list[Turn]:
    """One for each pair after the history.

    What is stored does not depend on what was suggested, so all segments can be translated in one batch.
    """
    recalled = recall_in_order(pairs, pair, history, progress)
    scored = pairs[history:]
    requests = [SegmentRequest(source) for source, _ in scored]

    def translate(stage: str, system: System, known: Sequence[Recalled]) -> list[Segment]:
        offers = suggest(system, requests, known, lambda done, total: progress(stage, done, total))
        return [offer.suggestion.target for offer in offers]

    plain = translate("Translating without the memory", System(models, pair), [Recalled() for _ in requests])
    adaptive = translate("Translating with the memory", System(models, pair, models.chosen_lm), recalled)
    turns = []
    for index, (source, target) in enumerate(scored):
        score, match = best_match(recalled[index])
        fuzzy = match if score >= FUZZY_THRESHOLD else plain[index]
        outputs = {"plain": plain[index], "fuzzy": fuzzy, "adaptive": adaptive[index]}
        turns.append(score_turn(history + index, source, target, score, outputs))
        progress("Scoring", len(turns), len(scored))
    return turns


def recall_in_order(
    pairs: Sequence[tuple[Segment, Segment]],
    pair: Pair,
    history: int,
    progress: Progress = lambda stage, done, total: None,
) -> list[Recalled]:
    """For each pair after the history, what a memory of all earlier pairs, and no later one, gives for it."""
    memory = Memory(pair, DEFAULT)
    with (
        tempfile.TemporaryDirectory(prefix="tashih-replay-") as folder,
        closing(Workspace(Settings(home=Path(folder), cache=Path(folder)))) as workspace,
    ):

        def store(turns: Sequence[int]) -> None:
            append_edits(workspace.store, memory, [_edit(turn, *pairs[turn], pair) for turn in turns])
            progress("Learning", turns[-1] + 1, len(pairs))

        for turns in chunks(range(min(history, len(pairs)))):
            store(turns)
        recalled = []
        for turn in range(history, len(pairs)):
            recalled += recall(workspace, memory, [SegmentRequest(pairs[turn][0])])
            store([turn])
        return recalled


def best_match(recalled: Recalled) -> tuple[float, Segment]:
    """Its score and its target: 0 and an empty one if nothing was found."""
    if recalled.exact:
        return 100.0, recalled.exact.target
    best = max(recalled.matches, key=lambda match: match.score, default=None)
    return (best.score, best.target) if best else (0.0, Segment())


def _edit(turn: int, source: Segment, target: Segment, pair: Pair) -> SentEdit:
    entry = Entry(source, target, pair.source, pair.target, edited_at=_FIRST_DATE + timedelta(seconds=turn))
    return SentEdit(id=str(turn), digest=str(turn), entry=entry)
