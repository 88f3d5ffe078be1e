"""The step modules run by torch as they are. Meant for a GPU; the tests run it on the CPU."""

from typing import Self

import numpy as np
import torch
from torch import Tensor

from nmt.engine.network import Floats, Ints, Rows, StepOutput
from nmt.steps.transformer import DecoderStep, EncoderStep


class TorchNetwork:
    workers = 1
    batch_tokens = 4096

    def __init__(self, encoder: EncoderStep, decoder: DecoderStep, device: str) -> None:
        self.shape, self._device = decoder.shape, device
        self._encoder, self._decoder = (step.requires_grad_(False).to(device) for step in (encoder, decoder))

    def quick(self) -> Self:
        return self

    thrifty = quick

    def encode(self, rows: Rows) -> Tensor:
        return self._encoder(*map(self._send, rows))

    def decode(
        self,
        rows: Rows,
        seen: Ints,
        source_bias: Floats,
        predicting: Ints,
        past: list[Tensor],
        source: list[Tensor],
    ) -> StepOutput:
        arrays: list[np.ndarray] = [*rows, seen, source_bias, predicting]
        inputs = map(self._send, arrays)
        projections, attention, states, logits, *ranking = self._decoder(*inputs, past, source)
        return StepOutput(projections, self.fetch(attention), states, logits, *map(self.fetch, ranking))

    def zeros(self, *shape: int) -> Tensor:
        return torch.zeros(shape, device=self._device)

    def fetch(self, array: Tensor) -> np.ndarray:
        return array.cpu().numpy()

    def _send(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)
