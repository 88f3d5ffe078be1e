"""What fine-tuning adds to a model: a change of low rank (LoRA) to each matrix of its layers.

An adapter's file holds `SIDE.MODULE.up` and `SIDE.MODULE.down`, whose product is added to that module's
weight. Users have such files, so the step modules' names can change only with a migration.
"""

from collections.abc import Iterator, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.steps.transformer import DecoderStep, EncoderStep

Adapter = Mapping[str, Tensor]


class LowRankLinear(nn.Module):
    """Each row changes in proportion to its own size. Weights differ a hundredfold within T5 and between
    the families, and this lets one learning rate suit them all."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        outputs, inputs = frozen.weight.shape
        self.frozen = frozen
        self.size = nn.Buffer(frozen.weight.norm(dim=1, keepdim=True).clamp_min(1e-12))
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, rows: Tensor) -> Tensor:
        return self.frozen(rows).addmm_(functional.linear(rows, self.down), (self.up * self.size).T)


def attach(encoder: EncoderStep, decoder: DecoderStep, rank: int, start: Adapter) -> dict[str, LowRankLinear]:
    """Freeze the steps and give each matrix a change to learn, which begins as `start` has it or as none."""
    attached = {}
    for side, step in _sides(encoder, decoder):
        for name, frozen in _matrices(step.requires_grad_(False)):
            layer = attached[f"{side}.{name}"] = LowRankLinear(frozen, rank)
            if start:
                layer.down.data = start[f"{side}.{name}.down"]
                layer.up.data = start[f"{side}.{name}.up"] / layer.size
            step.set_submodule(name, layer)
    return attached


def learned(attached: Mapping[str, LowRankLinear]) -> dict[str, Tensor]:
    return {
        f"{name}.{part}": values.detach().cpu()
        for name, layer in attached.items()
        for part, values in (("down", layer.down), ("up", layer.up * layer.size))
    }


@torch.no_grad()
def merge(encoder: EncoderStep, decoder: DecoderStep, adapter: Adapter) -> None:
    for side, step in _sides(encoder, decoder):
        for name, matrix in _matrices(step):
            matrix.weight.addmm_(adapter[f"{side}.{name}.up"], adapter[f"{side}.{name}.down"])


def _sides(encoder: EncoderStep, decoder: DecoderStep) -> Iterator[tuple[str, nn.Module]]:
    yield from (("encoder", encoder), ("decoder", decoder))


def _matrices(step: nn.Module) -> list[tuple[str, nn.Linear]]:
    return [(name, module) for name, module in step.named_modules() if isinstance(module, nn.Linear)]
