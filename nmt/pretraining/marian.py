"""A Marian checkpoint's way into training, as the step modules that are served, and its way back."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from transformers import MarianConfig, MarianMTModel

from nmt.steps.transformer import DecoderStep, EncoderStep


def new_layers(config: dict[str, Any]) -> dict[str, Tensor]:
    with torch.device("meta"):
        shapes = MarianMTModel(MarianConfig.from_dict(config)).state_dict()
    width = config["d_model"]

    def drawn(name: str, shape: torch.Size) -> Tensor:
        if name.endswith("bias"):
            return torch.zeros(shape)
        if "layer_norm" in name:
            return torch.ones(shape)
        # What is attended to in the source reaches the output as it is, so copying is learned early.
        if name.endswith(("encoder_attn.v_proj.weight", "encoder_attn.out_proj.weight")):
            return torch.eye(width)
        return nn.init.xavier_uniform_(torch.empty(shape), gain=0.7)

    return {name: drawn(name, empty.shape) for name, empty in shapes.items() if ".layers." in name}


class _ScaledQueries(nn.Module):
    """The steps keep attention's scale in the queries' weights. Learned so, they would move too fast."""

    def __init__(self, queries: int, outputs: int, head_size: int) -> None:
        super().__init__()
        self.scale = nn.Buffer(torch.where(torch.arange(outputs) < queries, head_size**-0.5, 1.0))

    def forward(self, weight: Tensor) -> Tensor:
        return weight * self.scale.view(-1, *[1] * (weight.ndim - 1))

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight / self(torch.ones_like(weight))


def make_learnable(encoder: EncoderStep, decoder: DecoderStep, config: dict[str, Any]) -> None:
    def dropped(module: nn.Module, _inputs: object, output: Tensor) -> Tensor:
        return functional.dropout(output, config.get("dropout", 0.1), module.training)

    for stack in (encoder.stack, decoder.stack):
        stack.embed.register_forward_hook(dropped)
    for names, module in _named(encoder, decoder):
        if names[0].endswith(("out_proj", "fc2")):
            module.register_forward_hook(dropped)
        if names[0].endswith("q_proj"):
            size = (encoder if ".encoder." in names[0] else decoder).stack.shape.head_size
            scaled = _ScaledQueries(module.in_features, module.out_features, size)
            for part in ("weight", "bias"):
                parametrize.register_parametrization(module, part, scaled)


def layer_weights(encoder: EncoderStep, decoder: DecoderStep) -> dict[str, Tensor]:
    """Of steps that were made learnable, under Marian's names."""
    weights: dict[str, Tensor] = {}
    for names, module in _named(encoder, decoder):
        for part in ("weight", "bias"):
            scaled = parametrize.is_parametrized(module)
            joined = module.parametrizations[part].original if scaled else getattr(module, part)
            weights |= {f"{n}.{part}": one for n, one in zip(names, joined.chunk(len(names)), strict=True)}
    return weights


def _named(encoder: EncoderStep, decoder: DecoderStep) -> Iterator[tuple[list[str], Any]]:
    """Each module that has weights, with the names of those of Marian's that it joins."""
    for side, stack in (("encoder", encoder.stack), ("decoder", decoder.stack)):
        for depth, layer in enumerate(stack.layers):
            name = f"model.{side}.layers.{depth}"
            for kind, sublayer, letters in (
                ("self_attn", layer.attention, "qkv"),
                ("encoder_attn", layer.cross_attention, "q"),
            ):
                if sublayer:
                    yield [f"{name}.{kind}.{letter}_proj" for letter in letters], sublayer.inward
                    yield [f"{name}.{kind}.out_proj"], sublayer.outward
                    yield [f"{name}.{kind}_layer_norm"], sublayer.norm
            yield [f"{name}.fc1"], layer.feed_forward.inward
            yield [f"{name}.fc2"], layer.feed_forward.outward
            yield [f"{name}.final_layer_norm"], layer.feed_forward.norm
    for index, module in enumerate(encoder.keys_and_values):
        yield [f"model.decoder.layers.{index // 2}.encoder_attn.{'kv'[index % 2]}_proj"], module
