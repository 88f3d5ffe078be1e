"""A Transformer fused with a frozen language model, after Sel and Hanbay (2022), equations 9 to 12.

The language model's keys and values lie in the decoder's cache, at the end of heads that are wider for it.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nmt.errors import ModelError
from nmt.fusion.fan import FanEncoder
from nmt.lm.pretrained import load_pretrained
from nmt.lm.step import LanguageModelStep
from nmt.models.checkpoint import Checkpoint
from nmt.models.families import MARIAN
from nmt.steps import marian
from nmt.steps.transformer import DecoderStep, EncoderStep

GATE, PIECES = "fusion", "lm_embeddings"
"""Their names in a model folder."""
_FFN_HIDDEN = 1024


class FfnGate(nn.Module):
    """Equations 9 and 10. Both networks' log-probabilities come from one linear output layer, so weighing
    their states is weighing those."""

    def __init__(self, width: int, lm_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(lm_width, width)
        self.hidden, self.shares = nn.Linear(width, _FFN_HIDDEN), nn.Linear(_FFN_HIDDEN, 2)
        # At first the decoder decides.
        for weight in (*self.project.parameters(), self.shares.weight):
            nn.init.zeros_(weight)
        self.shares.bias.data = torch.tensor([4.0, 0.0])

    def forward(self, decoder: Tensor, lm: Tensor) -> Tensor:
        of_decoder, of_lm = self.shares(self.hidden(decoder).relu()).sigmoid().chunk(2, dim=1)
        return of_decoder * decoder + of_lm * self.project(lm)


class FanGate(nn.Module):
    """Equations 11 and 12, at each position: `[CLS] decoder [SEP] LM`, read out at the decoder's place."""

    def __init__(self, width: int, lm_width: int, layers: int, heads: int, inner: int) -> None:
        super().__init__()
        self.project, self.fan = (
            nn.Linear(lm_width, width),
            FanEncoder([[0], [1]], width, layers, heads, inner),
        )
        self.fan.pass_through(0)

    def forward(self, decoder: Tensor, lm: Tensor) -> Tensor:
        tokens = torch.stack([decoder, self.project(lm)], dim=1)
        return self.fan(tokens, tokens.new_ones(len(tokens), 2, dtype=torch.bool))[:, 0]


def untrained_gate(config: dict[str, Any], lm_width: int) -> nn.Module:
    fusion, width = config["fusion"], config["d_model"]
    if fusion["gate"] == "ffn":
        return FfnGate(width, lm_width)
    heads, inner = config["decoder_attention_heads"], config["decoder_ffn_dim"]
    return FanGate(width, lm_width, fusion["layers"], heads, inner)


class FusedDecoder(DecoderStep):
    def __init__(self, plain: DecoderStep, lm: LanguageModelStep, gate: nn.Module) -> None:
        super().__init__(plain.stack, plain.predict)
        self.lm, self.gate = lm, gate
        layers, heads, size = plain.shape
        self.shape = plain.shape._replace(head_size=size - (-lm.kept // (layers * heads)))

    def forward(self, *inputs: Any) -> tuple[Tensor, ...]:
        *rows, seen, source_bias, predicting, past, source = inputs
        layers, heads, size = self.stack.shape
        plain: list[Any] = [*rows, seen, source_bias, predicting[:0], self._own(past), self._own(source)]
        projections, attention, states, *_ = super().forward(*plain)
        lm_past = (
            torch.cat([part[:, :, size:] for part in parts], dim=1).flatten(1, 2)[:, : self.lm.kept]
            for parts in (past[::2], [values.mT for values in past[1::2]])
        )
        lm_states, kept = self.lm(rows, seen, *lm_past)
        states = self.gate(states, functional.layer_norm(lm_states, [self.lm.width]))

        room = layers * heads * (self.shape.head_size - size)
        kept = (
            functional.pad(kept, (0, room - self.lm.kept)).unflatten(2, (layers, heads, -1)).transpose(1, 2)
        )
        own = projections.unflatten(1, (layers, 3, heads, size))[:, :, 1:]
        return torch.cat([own, kept], dim=4).flatten(1), attention, states, *self.predict(states[predicting])

    def _own(self, cache: list[Tensor]) -> list[Tensor]:
        return [part.narrow(2 + at % 2, 0, self.stack.shape.head_size) for at, part in enumerate(cache)]


class _WidenedEncoder(EncoderStep):
    """The source's cache has the same shape as the target's."""

    def __init__(self, plain: EncoderStep, decoder: FusedDecoder) -> None:
        super().__init__(plain.stack, list(plain.keys_and_values))
        self._size, self._wider = decoder.stack.shape.head_size, decoder.shape.head_size

    def forward(self, *rows: Any) -> Tensor:
        heads = super().forward(*rows).unflatten(1, (-1, self._size))
        return functional.pad(heads, (0, self._wider - self._size)).flatten(1)


def build(config: dict[str, Any], weights: Mapping[str, Tensor]) -> tuple[EncoderStep, DecoderStep]:
    checkpoint = Checkpoint(config["fusion"]["lm"], "--lm")
    if checkpoint.fingerprint() != config["fusion"]["lm_fingerprint"]:
        raise ModelError(f"the language model {checkpoint.name} has changed since it was fused")
    lm = LanguageModelStep(load_pretrained(checkpoint.fetch()), weights[PIECES])
    gate = untrained_gate(config, lm.width)
    gate.load_state_dict({name: weights[f"{GATE}.{name}"] for name in gate.state_dict()})
    encoder, plain = marian.build(config | {"model_type": MARIAN}, weights)
    decoder = FusedDecoder(plain, lm, gate)
    return _WidenedEncoder(encoder, decoder), decoder
