"""A model of which every weight is learned, but for those of its language model."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.pretraining import marian
from nmt.steps import fused
from nmt.steps.loading import build_steps
from nmt.steps.transformer import DecoderStep, Embedding
from nmt.training.batches import Sample
from nmt.training.forcing import Forcing

TABLE, _BIAS = "model.shared.weight", "final_logits_bias"
_SMOOTHING = 0.1


class Learner(Forcing):
    def __init__(self, config: dict[str, Any], weights: Mapping[str, Tensor]) -> None:
        super().__init__(*build_steps(config, weights))
        self.config = config
        if isinstance(self.decoder, DecoderStep):
            marian.make_learnable(self.encoder, self.decoder, config)
        embeddings = [module for module in self.modules() if isinstance(module, Embedding)]
        # These take the place of the output layer, which bans <pad>: smoothing gives that a share too.
        self.table = nn.Parameter(embeddings[0].tokens)
        self.bias = nn.Buffer(weights.get(_BIAS, torch.zeros(len(self.table))).flatten())
        for embedding in embeddings:
            del embedding.tokens
            embedding.register_parameter("tokens", self.table)
        self.eval()

    def forward(self, batch: Sequence[Sample]) -> Tensor:
        return functional.cross_entropy(*self._logits_and_written(batch), label_smoothing=_SMOOTHING)

    def token_losses(self, batch: Sequence[Sample]) -> Tensor:
        return functional.cross_entropy(*self._logits_and_written(batch), reduction="none")

    def weights(self) -> dict[str, Tensor]:
        """A copy, as a model folder holds them."""
        decoder, table = self.decoder, self.table
        named: dict[str, Tensor]
        if isinstance(decoder, DecoderStep):
            named = marian.layer_weights(self.encoder, decoder) | {_BIAS: self.bias[None]}
        else:
            named = {name: weight for name, weight in self.named_parameters() if weight is not table}
        if isinstance(decoder, fused.FusedDecoder):
            named |= decoder.gate.state_dict(prefix=f"{fused.GATE}.") | {fused.PIECES: decoder.lm.embeddings}
        return {name: one.detach().to("cpu", copy=True) for name, one in (named | {TABLE: table}).items()}

    def _logits_and_written(self, batch: Sequence[Sample]) -> tuple[Tensor, Tensor]:
        return functional.linear(self.states(batch), self.table, self.bias), self.written(batch)
