"""Step modules over a T5 checkpoint's weights, the gated kind (T5 1.1, Flan) included."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import T5Config
from transformers.activations import ACT2FN
from transformers.models.t5.modeling_t5 import T5Attention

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
    config = T5Config.from_dict(settings)
    table = weights["shared.weight"]
    activate = ACT2FN[config.dense_act_fn]

    def gate(both: Tensor) -> Tensor:
        gating, values = both.chunk(2, dim=1)
        return activate(gating) * values

    def project(name: str, *parts: str) -> nn.Linear:
        return linear(torch.cat([weights[f"{name}.{part}.weight"] for part in parts]))

    def norm(name: str) -> nn.Module:
        module = nn.RMSNorm(config.d_model, eps=config.layer_norm_epsilon)
        module.load_state_dict({"weight": weights[f"{name}.weight"]})
        return module

    def sublayer(name: str, kind: str, inward: list[str], outward: str) -> Sublayer:
        inside = f"{name}.{kind}"
        return Sublayer(
            project(inside, *inward), project(inside, outward), norm(f"{name}.layer_norm"), norm_first=True
        )

    def layer(name: str, decodes: bool) -> Layer:
        widening = ["wi_0", "wi_1"] if config.is_gated_act else ["wi"]
        return Layer(
            sublayer(f"{name}.0", "SelfAttention", ["q", "k", "v"], "o"),
            sublayer(f"{name}.{2 if decodes else 1}", "DenseReluDense", widening, "wo"),
            gate if config.is_gated_act else activate,
            sublayer(f"{name}.1", "EncDecAttention", ["q"], "o") if decodes else None,
        )

    def stack(side: str, depth: int) -> Stack:
        decodes, reach = side == "decoder", config.relative_attention_max_distance
        buckets = T5Attention._relative_position_bucket(
            torch.arange(-reach, reach + 1), not decodes, config.relative_attention_num_buckets, reach
        )
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"][buckets]
        layers = [layer(f"{side}.block.{i}.layer", decodes) for i in range(depth)]
        return Stack(
            Embedding(table), DistanceBias(bias), layers, norm(f"{side}.final_layer_norm"), config.num_heads
        )

    depth = config.num_decoder_layers or config.num_layers
    keys_and_values = [
        project(f"decoder.block.{i}.layer.1.EncDecAttention", letter) for i in range(depth) for letter in "kv"
    ]
    # The first T5 ties its output layer and scales it. transformers 5 saves every T5 as tied, and
    # records the scaling apart.
    scaled = settings.get("scale_decoder_outputs", settings.get("tie_word_embeddings", True))
    output = weights.get("lm_head.weight", table) * (config.d_model**-0.5 if scaled else 1.0)
    bias = torch.zeros(len(output))
    bias[config.pad_token_id] = HIDDEN
    return (
        EncoderStep(stack("encoder", config.num_layers), keys_and_values),
        DecoderStep(stack("decoder", depth), Output(output, bias)),
    )
