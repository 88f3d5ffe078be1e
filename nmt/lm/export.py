"""Turning a transformers language model into two int8 ONNX graphs."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.export import Dim
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

from nmt.steps.export import write_graph
from nmt.steps.quantised import ByteLinear


def export_output(model: Any, tokens: list[int], path: Path) -> None:
    """From states to the logits of these tokens."""
    layer = model.get_output_embeddings()
    graph = _Output(layer.weight.data[tokens], None if layer.bias is None else layer.bias.data[tokens])
    write_graph(graph, {"states": (torch.ones(3, layer.in_features), {0: Dim.DYNAMIC})}, ["logits"], path)


def export_body(model: Any, path: Path) -> None:
    """From one text's tokens to the states that the output layer reads. Quantises `model` in place."""
    export_reading(model, _Body(model), ["states"], path)


def export_reading(model: Any, reading: nn.Module, outputs: list[str], path: Path) -> None:
    """`reading` takes one text's tokens through `model`, which is quantised in place."""
    table, output = model.get_input_embeddings(), model.get_output_embeddings()
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if child is output:
                setattr(parent, name, nn.Identity())
            elif child is table:
                setattr(parent, name, _Table(child.weight.data))
            elif isinstance(child, nn.Linear | Conv1D):
                weight = child.weight.data.T if isinstance(child, Conv1D) else child.weight.data
                setattr(parent, name, _Linear(weight, child.bias.data, unsigned=True))
    model.config.use_cache = False
    write_graph(reading, {"tokens": (torch.full((7,), 3), {0: Dim.DYNAMIC})}, outputs, path)


class _Body(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor) -> Tensor:
        return self.model(input_ids=tokens[None]).logits[0]


class _Table(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = nn.Buffer(weight.half())

    def forward(self, tokens: Tensor) -> Tensor:
        return functional.embedding(tokens, self.weight).float()


class _Linear(ByteLinear):
    def forward(self, rows: Tensor) -> Tensor:
        return super().forward(rows[0])[None]


class _Output(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        # As in the translator's output layer, both steps change no probability and leave less to round.
        weight = weight - weight.mean(0)
        self.spread = nn.Buffer(weight.std(0).clamp_min(1e-12))
        self.product = ByteLinear(weight / self.spread, bias, unsigned=True)

    def forward(self, states: Tensor) -> Tensor:
        return self.product(states * self.spread)
