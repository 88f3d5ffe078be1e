"""How far a retraining has come, and how long the rest will take."""

import time
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple


class Stage(StrEnum):
    CHOOSING = "Choosing the data"
    TRAINING = "Training"
    COMPILING = "Compiling the new model"
    GATE = "Refitting the gate"
    LM = "Trying the language model"
    TRYING_NEW = "Testing the new model"
    TRYING_OLD = "Testing the model in service"
    GENTLER = "Testing a gentler change"


_SHARES = dict(zip(Stage, (0.12, 0.53, 0.04, 0.13, 0.0, 0.09, 0.08, 0.01), strict=True))


class Reading(NamedTuple):
    stage: str = "Starting"
    share_done: float = 0.0
    seconds_left: float | None = None


class Clock:
    def __init__(self, show: Callable[[Reading], object]) -> None:
        self._show, self._latest = show, Reading()
        self._start, self._expected = time.monotonic(), 0.0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def start(self, expected_seconds: float) -> None:
        self._start, self._expected = time.monotonic(), expected_seconds

    def at(self, stage: Stage, done: float = 0, total: float = 1) -> None:
        before = sum(_SHARES[other] for other in list(Stage)[: list(Stage).index(stage)])
        share = max(before + _SHARES[stage] * done / total, self._latest.share_done)
        # The estimate gives way to the pace so far.
        trust = min(1, 3 * share)
        whole = (1 - trust) * self._expected + (trust * self.seconds / share if share else 0)
        self._latest = Reading(stage, share, whole * (1 - share))
        self._show(self._latest)

    def aside(self, stage: str, done: int, total: int) -> None:
        """For a model's first use, which is no part of the estimate."""
        self._show(self._latest if self._expected else Reading(stage))
