"""Measuring what a memory would have saved, by going through finished translations in their order."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lang.codes import Pair
from nmt.errors import ModelError
from nmt.progress import Progress
from server.models import Models
from server.retraining.options import RetrainOptions
from server.system import System
from server.usecases.replaying.scores import Turn, score_turn
from server.usecases.retrain import retrain_now
from server.usecases.throwaway import Pairs, Throwaway, throwaway
from server.usecases.translation.suggest import Recalled, SegmentRequest, suggest
from server.usecases.translation.systems import system_of
from server.usecases.versions import described_in_full
from tmx.segment import Segment
from tmx.store.retraining.jobs import State

FUZZY_THRESHOLD = 85


class Replay(NamedTuple):
    turns: list[Turn]
    """One for each pair after the history."""
    retraining: dict[str, Any] | None


def replay_stream(
    models: Models,
    pairs: Pairs,
    pair: Pair,
    history: int,
    retrain: bool = False,
    progress: Progress = lambda stage, done, total: None,
) -> Replay:
    with throwaway(pairs[:history], pair) as past:
        retraining = retrain_on(past, models, progress) if retrain else None
        return Replay(go_through(past, models, pairs, history, progress), retraining)


def retrain_on(past: Throwaway, models: Models, progress: Progress) -> dict[str, Any]:
    options = RetrainOptions(models.name(past.memory.pair), models.choices.lm)
    job = retrain_now(past.workspace, past.memory, options, progress)
    if job.state != State.DONE:
        raise ModelError(f"cannot retrain on the history. {job.message}")
    return described_in_full(past.workspace, job)


def go_through(past: Throwaway, models: Models, pairs: Pairs, history: int, progress: Progress) -> list[Turn]:
    """What is stored does not depend on what was suggested, so all can be translated in one batch."""
    scored = pairs[history:]
    recalled = past.recall_then_learn(scored, progress)
    requests = [SegmentRequest(source) for source, _ in scored]

    def translate(stage: str, system: System, known: Sequence[Recalled]) -> list[Segment]:
        offers = suggest(system, requests, known, lambda done, total: progress(stage, done, total))
        return [offer.suggestion.target for offer in offers]

    nothing = [Recalled() for _ in requests]
    plain = translate("Translating without the memory", System(models, past.memory.pair), nothing)
    adaptive = translate(
        "Translating with the memory", system_of(past.workspace, models, past.memory), recalled
    )
    turns = []
    for index, (source, target) in enumerate(scored):
        score, match = best_match(recalled[index])
        fuzzy = match if score >= FUZZY_THRESHOLD else plain[index]
        outputs = {"plain": plain[index], "fuzzy": fuzzy, "adaptive": adaptive[index]}
        turns.append(score_turn(history + index, source, target, score, outputs))
        progress("Scoring", len(turns), len(scored))
    return turns


def best_match(recalled: Recalled) -> tuple[float, Segment]:
    """Its score and its target: 0 and an empty one if nothing was found."""
    if recalled.exact:
        return 100.0, recalled.exact.target
    best = max(recalled.matches, key=lambda match: match.score, default=None)
    return (best.score, best.target) if best else (0.0, Segment())
