"""Turning the step modules into int8 ONNX graphs."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.export import Dim
from torch.onnx.ops import symbolic

from nmt.engine.network import StepOutput
from nmt.steps.transformer import DecoderStep, Embedding, EncoderStep

_PEAK = 127


class Int8Linear(nn.Module):
    """A matrix product in 8 bits, which exists only to be exported.

    Each row of the input has its own scale. ONNX Runtime's ready-made operator scales the whole input at
    once, which makes a sentence's translation depend on the others in its batch.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        scale = layer.weight.abs().amax(1).clamp_min(1e-20) / _PEAK
        self.weight = nn.Buffer((layer.weight / scale[:, None]).round().to(torch.int8).T.contiguous())
        self.scale, self.bias = nn.Buffer(scale), layer.bias
        self.step, self.zero = (
            nn.Buffer(torch.tensor(1 / _PEAK)),
            nn.Buffer(torch.tensor(128, dtype=torch.uint8)),
        )

    def forward(self, rows: Tensor) -> Tensor:
        peak = rows.abs().amax(1, keepdim=True).clamp_min(1e-20)
        small = symbolic(
            "QuantizeLinear", (rows / peak, self.step, self.zero), dtype=torch.uint8, shape=rows.shape
        )
        product = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (small, self.weight, self.step, self.scale, self.zero),
            dtype=torch.float32,
            shape=(rows.shape[0], len(self.scale)),
            version=1,
        )
        return product * peak if self.bias is None else product * peak + self.bias


def export_encoder(step: EncoderStep, path: Path) -> None:
    rows, grid = {0: Dim("rows")}, {0: Dim("sentences"), 1: Dim("cells")}
    inputs = {
        "tokens": (_indexes(7), rows),
        "positions": (_indexes(3, 5), grid),
        "cell_of_row": (_indexes(7), rows),
        "row_of_cell": (_indexes(3, 5), grid),
    }
    _export(step, inputs, ["source"], path)


def export_decoder(step: DecoderStep, path: Path) -> None:
    any_size = Dim.DYNAMIC
    rows, grid = {0: any_size}, {0: any_size, 1: any_size}

    def layers(length: int) -> tuple[list[Tensor], list[dict[int, Any]]]:
        count = 2 * step.shape.layers
        tensors = [torch.zeros(3, step.shape.heads, length, step.shape.head_size) for _ in range(count)]
        return tensors, [{0: any_size, 2: any_size}] * count

    inputs = {
        "tokens": (_indexes(7), rows),
        "positions": (_indexes(3, 5), grid),
        "cell_of_row": (_indexes(7), rows),
        "row_of_cell": (_indexes(3, 5), grid),
        "seen": (_indexes(3, 5, 11 + 5), grid | {2: any_size}),
        "source_bias": (torch.zeros(3, 1, 1, 13), {0: any_size, 3: any_size}),
        "predicting": (_indexes(6), rows),
        "past": layers(11),
        "source": layers(13),
    }
    _export(step, inputs, list(StepOutput._fields), path)


def _indexes(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.int64)


def _export(step: nn.Module, inputs: dict[str, Any], outputs: list[str], path: Path) -> None:
    """`inputs` gives each argument an example and its free dimensions. Quantises `step` in place."""
    for parent in list(step.requires_grad_(False).modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
            elif isinstance(child, Embedding):
                child.tokens = nn.Buffer(child.tokens.half())
    examples, free = zip(*inputs.values(), strict=True)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            step.eval(),
            examples,
            path,
            dynamic_shapes=free,
            output_names=outputs,
            opset_version=23,
            verbose=False,
        )
