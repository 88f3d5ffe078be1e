"""Layers with small weights, made of ONNX Runtime's operators. They exist only to be exported."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.onnx.ops import symbolic

from nmt.steps.output import Output, rank, screen

_PEAK = 127
_GROUP = 128
"""So many 4-bit weights share a scale."""


class ByteLinear(nn.Module):
    """A matrix product in 8 bits.

    Each row of the input has its own scale. ONNX Runtime's ready-made operator scales the whole input at
    once, which makes a sentence's translation depend on the others in its batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None, unsigned: bool = False) -> None:
        """`unsigned` weights keep all their bits, and are slower."""
        super().__init__()
        peaks, self._unsigned = weight.abs().amax(1), unsigned
        if not unsigned:
            # Without VNNI, x86 adds the products of two neighbouring signed weights in 16 bits, and clips
            # the sum. So no two may add up to more than one byte holds, which costs about half a bit.
            pairs = functional.pad(weight, (0, weight.shape[1] % 2)).unflatten(1, (-1, 2)).sum(2)
            peaks = torch.maximum(peaks, pairs.abs().amax(1))
        scale = peaks.clamp_min(1e-20) / _PEAK
        small = (weight / scale[:, None]).round().T.contiguous()
        self.weight = nn.Buffer((small + 128).to(torch.uint8) if unsigned else small.to(torch.int8))
        self.scale, self.bias = nn.Buffer(scale / _PEAK), None if bias is None else nn.Buffer(bias)
        self.step = nn.Buffer(torch.tensor(1 / _PEAK))
        self.zero = nn.Buffer(torch.tensor(128, dtype=torch.uint8))

    def forward(self, rows: Tensor) -> Tensor:
        # A row of zeros is divided by zero, but whatever bytes that gives are multiplied by zero again.
        peak = rows.abs().amax(1, keepdim=True)
        small = symbolic(
            "QuantizeLinear", (rows / peak, self.step, self.zero), dtype=torch.uint8, shape=rows.shape
        )
        product = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (small, self.weight, peak, self.scale, self.zero, *[self.zero] * self._unsigned),
            dtype=torch.float32,
            shape=(rows.shape[0], len(self.scale)),
            version=1,
        )
        return product if self.bias is None else product + self.bias


class _FourBitLinear(nn.Module):
    """It has half as much to read as `ByteLinear` and more to compute, so it wins only on a few rows."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.attributes = {"K": inputs, "N": outputs, "bits": 4, "block_size": _GROUP, "accuracy_level": 4}
        groups = functional.pad(weight, (0, -inputs % _GROUP)).unflatten(1, (-1, _GROUP))
        scale = groups.abs().amax(2).clamp_min(1e-20) / 7.5
        small = ((groups / scale[..., None]).round() + 8).clamp(0, 15).to(torch.uint8)
        self.packed, self.scale = nn.Buffer(small[..., ::2] | small[..., 1::2] << 4), nn.Buffer(scale)

    def forward(self, rows: Tensor) -> Tensor:
        return symbolic(
            "com.microsoft::MatMulNBits",
            (rows, self.packed, self.scale),
            {**self.attributes},
            dtype=torch.float32,
            shape=(rows.shape[0], len(self.scale)),
            version=1,
        )


class ScreenedOutput(nn.Module):
    """The output layer twice: in 4 bits for a few rows, where a step waits for memory, and in 8 for many,
    where it waits for arithmetic. Either only picks the tokens that are then scored from 16-bit weights,
    so both give the same candidates."""

    def __init__(self, output: Output) -> None:
        super().__init__()
        # Taking one vector from every token's weights changes no probability, and leaves less to round.
        weight = output.weight - output.weight.mean(0)
        # T5's largest state values meet its smallest weights, which would otherwise all round to zero.
        self.spread = nn.Buffer(weight.std(0).clamp_min(1e-12))
        weight = weight / self.spread
        self.weight, self.bias = nn.Buffer(weight.half()), nn.Buffer(output.bias)
        self.rough = nn.ModuleList([_FourBitLinear(weight), ByteLinear(weight)])

    def forward(self, states: Tensor) -> tuple[Tensor, ...]:
        states = states * self.spread
        outputs: list[Tensor] = []
        for rough in self.rough:
            logits = rough(states) + self.bias
            ids = screen(logits)
            exact = (functional.embedding(ids, self.weight).float() * states.unsqueeze(1)).sum(2)
            outputs += [logits, *rank(exact + self.bias[ids], ids)]
        return tuple(outputs)
