"""Learning from light post-edits.

Most of their words are the model's own. Taught as the only right ones, those make it sure of its habits and
reword other sentences. So wherever the editor kept its first choice, it is taught to stay as it was.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from nmt.steps.output import screen
from nmt.steps.transformer import DecoderStep, EncoderStep
from nmt.training.batches import Sample
from nmt.training.forcing import Forcing

_FIRMNESS = 4.0
"""Of a kept token, against an edited one."""


class Anchored(Forcing):
    def __init__(self, encoder: EncoderStep, decoder: DecoderStep) -> None:
        super().__init__(encoder, decoder)
        self._lessons: dict[int, tuple[Tensor, Tensor]] = {}
        """By a sample's identity: for each of its tokens, some ids and how much each is wanted."""

    @torch.no_grad()
    def anchor(self, batch: Sequence[Sample]) -> None:
        """Before any training."""
        logits = functional.linear(self.states(batch), self.output.weight, self.output.bias)
        ids = torch.cat([self.written(batch)[:, None], screen(logits)], dim=1)
        kept = (logits.argmax(1) == ids[:, 0])[:, None]
        as_it_was = _FIRMNESS * logits.gather(1, ids[:, 1:]).softmax(1)
        shares = torch.cat([~kept, kept * as_it_was], dim=1)
        lengths = [len(sample.target) - 1 for sample in batch]
        for sample, own_ids, own_shares in zip(batch, ids.split(lengths), shares.split(lengths), strict=True):
            self._lessons[id(sample)] = own_ids, own_shares

    def training_losses(self, batch: Sequence[Sample]) -> Tensor:
        ids, shares = map(torch.cat, zip(*(self._lessons[id(sample)] for sample in batch), strict=True))
        return -(shares * self.log_probs(batch, ids)).sum(1)
