"""Fitting the gate to a tuned model, and finding out whether the language model earns its time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from nmt.fusion.served_gate import GateFile, ServedGate
from nmt.fusion.settings import FusionSettings
from nmt.lm.reader import LanguageModel
from nmt.models.tuned import GATE_FILE
from server.retraining.hindsight import Case
from server.retraining.judging import compare_ter, edits_needed
from server.system import System
from server.usecases.translation.suggest import examples_of


def refit_gate(system: System, cases: Sequence[Case], lm: LanguageModel | None) -> dict[str, Any] | None:
    """The cases are new to the tuned weights. Its matches are not, and the gate has to learn that."""
    # Imported here so that the job holds no torch while the training process needs the memory.
    from nmt.fusion.gates import load_gate, save_gate
    from nmt.fusion.training import lessons_of, refit

    assert system.tuning
    taught = [(case.pair.example, examples_of(case.recalled)) for case in cases if not case.recalled.exact]
    if (lessons := lessons_of(taught, system.fusion, lm)) is None:
        return None
    gate, folder = load_gate(GateFile(FusionSettings.gate).fetch()), system.tuning.folder
    before, after = refit(gate, lessons)
    if after < before:
        save_gate(gate, folder / GATE_FILE)
        system.fusion.gate = ServedGate(str(folder / GATE_FILE), folder)
    return {
        "tokens": len(lessons.answers),
        "loss_before": before,
        "loss_after": after,
        "kept": after < before,
    }


def try_language_model(
    system: System, lm: str, cases: Sequence[Case], progress: Callable[[int, int], object]
) -> dict[str, Any]:
    """It slows every suggestion, so only a significant fall in TER earns it a place."""
    counts, seconds = [], []
    # The first run reads the matches, so that neither timed one has to.
    for name in None, None, lm:
        start = time.monotonic()
        counts.append(edits_needed(replace(system, lm=name), cases, progress))
        seconds.append(time.monotonic() - start)
    ter = compare_ter(*counts[1:])
    return {
        "name": lm,
        "ter_without": ter.old,
        "ter_with": ter.new,
        "time_ratio": seconds[2] / seconds[1],
        "earns_its_time": ter.lower,
    }
