"""The steps of one run, with the checks between them. Every process of the run makes the same decisions."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from accelerate import Accelerator

from nmt.errors import ModelError
from nmt.pretraining.corpus import Batches, Corpus, Text
from nmt.pretraining.history import Budget, Check, History
from nmt.pretraining.learner import Learner
from nmt.pretraining.presets import Preset
from nmt.training.loop import Step

_CHECKS_A_BUDGET, _LONGEST_GAP = 20, 120.0
_TRAINING_PAIRS_CHECKED, _DIVERGED = 200, 100.0
_GAP_IN_CHECKS = 10
"""Where checking is slow it is done less often."""


@dataclass
class Course:
    accelerator: Accelerator
    learner: Learner
    corpus: Corpus
    batches: Batches
    preset: Preset
    budget: Budget
    history: History

    def steps(self, checked: Callable[[], object]) -> Iterator[Step]:
        """`checked` follows each check: at the start, after an epoch, now and then, and at the end."""
        history, budget, processes = self.history, self.budget, self.accelerator.num_processes
        if not history.checks:
            self._check(epochs=0)
            checked()
        started = time.monotonic() - history.seconds

        def clock() -> float:
            return self._summed(time.monotonic() - started)[0] / processes

        gap = min(_LONGEST_GAP, (budget.minutes or math.inf) * 60 / _CHECKS_A_BUDGET)
        due, epoch = history.seconds + gap, self.batches.of_epoch(self.corpus.training, history.epoch)
        while history.spent(budget) < 1 and not history.is_out_of_patience(budget):
            # So that dropout, too, is the same in a run that was resumed.
            torch.manual_seed(history.step * processes + self.accelerator.process_index)
            batch = epoch[(history.batch + self.accelerator.process_index) % len(epoch)]
            yield self.batches.encoded(batch), self.preset.rate * history.height(budget, self.preset.warm_up)
            history.step, history.batch = history.step + 1, history.batch + processes
            history.seconds = clock()
            if history.batch >= len(epoch):
                history.epoch, history.batch = history.epoch + 1, 0
                epoch = self.batches.of_epoch(self.corpus.training, history.epoch)
            if not history.batch or history.seconds >= due or history.spent(budget) >= 1:
                self._check(history.epoch + history.batch / len(epoch))
                checked()
                now = clock()
                due = now + max(gap, _GAP_IN_CHECKS * (now - history.seconds))

    @torch.no_grad()
    def loss(self, pairs: Sequence[Text]) -> float:
        """In nats a target token."""
        self.learner.eval()
        own = self.batches.by_length(pairs)[self.accelerator.process_index :: self.accelerator.num_processes]
        losses = [self.learner.token_losses(self.batches.encoded(batch)) for batch in own]
        total, tokens = self._summed(sum(loss.sum().item() for loss in losses), sum(map(len, losses)))
        self.learner.train()
        return total / tokens

    def _check(self, epochs: float) -> None:
        history, training, validation = self.history, self.corpus.training, self.corpus.validation
        losses = self.loss(training[:_TRAINING_PAIRS_CHECKED]), self.loss(validation)
        if not all(loss < _DIVERGED for loss in losses):
            raise ModelError(
                f"training diverged by step {history.step:,}: start anew with a lower --set rate"
            )
        history.checks.append(Check(history.step, epochs, history.seconds, *losses))

    def _summed(self, *values: float) -> list[float]:
        """Over the processes."""
        own = torch.tensor(values, dtype=torch.float32, device=self.accelerator.device)
        return self.accelerator.reduce(own, "sum").tolist()
