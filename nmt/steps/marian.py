"""Step modules over a Marian checkpoint's weights."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import MarianConfig
from transformers.activations import ACT2FN

from nmt.steps.output import Output
from nmt.steps.transformer import (
    HIDDEN,
    DecoderStep,
    DistanceBias,
    Embedding,
    EncoderStep,
    Layer,
    Stack,
    Sublayer,
    linear,
)


def build(settings: dict[str, Any], weights: Mapping[str, Tensor]) -> tuple[EncoderStep, DecoderStep]:
    config = MarianConfig.from_dict(settings)
    source_table, target_table, output_table = _token_tables(config, weights)
    positions = _sinusoids(config.max_position_embeddings, config.d_model)

    def project(*names: str, heads: int = 0) -> nn.Linear:
        def joined(part: str) -> Tensor:
            scales = [(config.d_model // heads) ** -0.5 if n.endswith("q_proj") else 1.0 for n in names]
            return torch.cat(
                [weights[f"{name}.{part}"] * scale for name, scale in zip(names, scales, strict=True)]
            )

        return linear(joined("weight"), joined("bias"))

    def sublayer(inward: nn.Linear, outward: str, norm_name: str) -> Sublayer:
        norm = nn.LayerNorm(config.d_model)
        norm.load_state_dict({part: weights[f"{norm_name}_layer_norm.{part}"] for part in ("weight", "bias")})
        return Sublayer(inward, project(outward), norm, norm_first=False)

    def layer(name: str, heads: int) -> Layer:
        def attention(kind: str, projections: str) -> Sublayer:
            inward = project(*(f"{name}.{kind}.{letter}_proj" for letter in projections), heads=heads)
            return sublayer(inward, f"{name}.{kind}.out_proj", f"{name}.{kind}")

        return Layer(
            attention("self_attn", "qkv"),
            sublayer(project(f"{name}.fc1"), f"{name}.fc2", f"{name}.final"),
            ACT2FN[config.activation_function],
            attention("encoder_attn", "q") if "decoder" in name else None,
        )

    def stack(side: str, table: Tensor, depth: int, heads: int) -> Stack:
        embed = Embedding(table, config.d_model**0.5 if config.scale_embedding else 1.0, positions)
        layers = [layer(f"model.{side}.layers.{i}", heads) for i in range(depth)]
        return Stack(embed, DistanceBias(torch.zeros(1, 1)), layers, nn.Identity(), heads)

    encoder = stack("encoder", source_table, config.encoder_layers, config.encoder_attention_heads)
    decoder = stack("decoder", target_table, config.decoder_layers, config.decoder_attention_heads)
    keys_and_values = [
        project(f"model.decoder.layers.{i}.encoder_attn.{letter}_proj")
        for i in range(config.decoder_layers)
        for letter in "kv"
    ]
    bias = weights.get("final_logits_bias", torch.zeros(len(output_table))).flatten().clone()
    # <pad> is a row that the converter added as the start token; Marian itself could never produce it.
    bias[config.pad_token_id] = HIDDEN
    return EncoderStep(encoder, keys_and_values), DecoderStep(decoder, Output(output_table, bias))


def _token_tables(config: MarianConfig, weights: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """The source, target and output embeddings.

    Tied tables are stored under any of their names. Some converted checkpoints also hold an untrained
    `lm_head`, which turns the output to noise if it is used, so that name comes last.
    """
    source, target, output = (
        f"{name}.weight" for name in ("model.encoder.embed_tokens", "model.decoder.embed_tokens", "lm_head")
    )

    def first(*names: str) -> Tensor:
        return weights[next((name for name in names if name in weights), names[0])]

    if config.share_encoder_decoder_embeddings:
        source_table = target_table = first("model.shared.weight", source, target, output)
    else:
        source_table, target_table = weights[source], first(target, output)
    return source_table, target_table, target_table if config.tie_word_embeddings else weights[output]


def _sinusoids(length: int, width: int) -> Tensor:
    """All the sines, then all the cosines: Marian does not interleave them."""
    rates = 10000.0 ** (-torch.arange(0, width, 2, dtype=torch.float64) / width)
    angles = torch.outer(torch.arange(length, dtype=torch.float64), rates)
    return torch.cat([angles.sin(), angles.cos()], dim=1).float()
