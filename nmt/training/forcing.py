"""The loss of given translations, computed by the same step modules that are served.

So both families train alike, and padding costs nothing outside attention.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.engine.decoder import whole_rows
from nmt.steps.output import Output, screen
from nmt.steps.transformer import HIDDEN, DecoderStep, EncoderStep
from nmt.training.batches import Sample


class Forcing(nn.Module):
    def __init__(self, encoder: EncoderStep, decoder: DecoderStep) -> None:
        super().__init__()
        assert isinstance(decoder.predict, Output)
        self.encoder, self.decoder, self.output = encoder, decoder, decoder.predict

    def forward(self, batch: Sequence[Sample]) -> Tensor:
        """The weighted loss for each target token."""
        weights = [sample.weight for sample in batch for _ in sample.target[1:]]
        losses = self.training_losses(batch)
        return (losses * losses.new_tensor(weights)).mean()

    def training_losses(self, batch: Sequence[Sample]) -> Tensor:
        return self.token_losses(batch)

    def token_losses(self, batch: Sequence[Sample]) -> Tensor:
        return -self.log_probs(batch, self.written(batch)[:, None])[:, 0]

    def written(self, batch: Sequence[Sample]) -> Tensor:
        return torch.tensor([token for s in batch for token in s.target[1:]], device=self.output.bias.device)

    def log_probs(self, batch: Sequence[Sample], wanted: Tensor) -> Tensor:
        """Of the ids in `wanted` [target tokens, any]."""
        states, weight, bias = self.states(batch), self.output.weight, self.output.bias
        # Only tokens that are likely somewhere in the batch have a gradient worth a pass backwards.
        with torch.no_grad():
            likely = screen(functional.linear(states, weight, bias))
        ids, places = torch.cat([wanted, likely], dim=1).unique(return_inverse=True)
        logits = functional.linear(states, weight[ids], bias[ids])
        return logits.log_softmax(1).gather(1, places[:, : wanted.shape[1]])

    def states(self, batch: Sequence[Sample]) -> Tensor:
        layers, heads, size = self.decoder.shape
        source, target = self._rows([s.source for s in batch]), self._rows([s.target[:-1] for s in batch])
        (_, source_positions, _, source_row), positions = source, target[1]
        parts = self.encoder(*source).unflatten(1, (2 * layers, heads * size)).unbind(1)
        grids = [functional.embedding(source_row, part).unflatten(2, (heads, size)) for part in parts]
        encoded = [grid.permute(0, 2, *((1, 3) if at % 2 else (3, 1))) for at, grid in enumerate(grids)]
        no_past = [encoded[0][..., :0].detach(), encoded[1][:, :, :0].detach()] * layers
        seen = torch.where(positions[:, None] <= positions[..., None], positions[:, None], -1)
        source_bias = torch.where(source_positions < 0, HIDDEN, 0.0)[:, None, None]
        return self.decoder(*target, seen, source_bias, target[0][:0], no_past, encoded)[2]

    def _rows(self, sentences: Sequence[Sequence[int]]) -> list[Tensor]:
        return [torch.from_numpy(part).to(self.output.bias.device) for part in whole_rows(sentences)]
