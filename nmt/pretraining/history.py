"""How far a run has come, and what follows from that: its rate, and whether it is over."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

_LONGEST_WARM_UP = 0.1
"""As a share of the budget."""


class Budget(NamedTuple):
    minutes: float | None = None
    steps: int | None = None
    patience: int = 10
    """Epochs without a lower perplexity."""


class Check(NamedTuple):
    step: int
    epochs: float
    seconds: float
    training_loss: float
    validation_loss: float
    """Both are nats a token, without smoothing or dropout."""

    @property
    def perplexity(self) -> float:
        return math.exp(self.validation_loss)


@dataclass
class History:
    step: int = 0
    epoch: int = 0
    batch: int = 0
    """Batches of this epoch that are done."""
    seconds: float = 0.0
    checks: list[Check] = field(default_factory=list)

    @property
    def best(self) -> Check:
        return min(self.checks, key=lambda check: check.validation_loss)

    def spent(self, budget: Budget) -> float:
        """The share of the budget that is gone."""
        return max(self.seconds / 60 / (budget.minutes or math.inf), self.step / (budget.steps or math.inf))

    def is_out_of_patience(self, budget: Budget) -> bool:
        return self.checks[-1].epochs - self.best.epochs >= budget.patience

    def height(self, budget: Budget, warm_up: int) -> float:
        """The rate as a share of its peak. It falls to nothing as a budget ends, or else as 1 / √step."""
        risen, spent = (self.step + 1) / warm_up, self.spent(budget)
        if not (budget.minutes or budget.steps):
            return min(risen, risen**-0.5)
        return min(max(risen, spent / _LONGEST_WARM_UP), 1, (1 - spent) / (1 - _LONGEST_WARM_UP))
