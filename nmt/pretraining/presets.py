"""The systems of Table 4 in Sel and Hanbay (2022), and smaller ones for a CPU."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from nmt.errors import ModelError
from nmt.models.families import CONVOLUTIONAL, LSTM, MARIAN

_LIMITS: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("encoder_layers", "decoder_layers", "fan_layers", "heads"), (1, 64)),
    **dict.fromkeys(("width", "inner"), (8, 8192)),
    "vocabulary": (128, 256_000),
    "dropout": (0.0, 0.9),
    "rate": (1e-7, 0.1),
    **dict.fromkeys(("warm_up", "batch_tokens"), (1, 1_000_000)),
}
OF_THE_RUN = ("rate", "warm_up", "batch_tokens", "fan_layers")
"""What can be set for a model that is already trained."""


@dataclass(frozen=True)
class Preset:
    """The defaults are the paper's Transformer. It does not state those from `vocabulary` on."""

    family: str = MARIAN
    encoder_layers: int = 6
    decoder_layers: int = 6
    width: int = 512
    inner: int = 2048
    """Of the feed-forward layers, an LSTM's states or a convolution's output."""
    heads: int = 8
    fan_layers: int = 4
    vocabulary: int = 32_000
    dropout: float = 0.1
    rate: float = 7e-4
    warm_up: int = 4000
    batch_tokens: int = 12_000
    """Of both sides together, in each process."""

    def changed(self, changes: Mapping[str, str]) -> Self:
        """With the values that `--set` gives."""
        numbers: dict[str, Any] = {}
        for name, text in changes.items():
            if name not in _LIMITS:
                raise ModelError(f"--set {name}: there are only {', '.join(_LIMITS)}")
            lowest, highest = _LIMITS[name]
            with suppress(ValueError):
                numbers[name] = type(lowest)(text)
            if not lowest <= numbers.get(name, -1) <= highest:
                raise ModelError(f"--set {name}={text}: give a number from {lowest} to {highest}")
        preset = replace(self, **numbers)
        if preset.width % (2 * preset.heads) or preset.inner % 2:
            raise ModelError("--set: width must be an even multiple of heads, and inner must be even")
        return preset

    def config(self, tokens: int) -> dict[str, Any]:
        """Every family's config.json has Marian's names."""
        sides = {
            f"{side}_{name}": value
            for side, layers in (("encoder", self.encoder_layers), ("decoder", self.decoder_layers))
            for name, value in (("layers", layers), ("ffn_dim", self.inner), ("attention_heads", self.heads))
        }
        return sides | {
            "model_type": self.family,
            "d_model": self.width,
            "vocab_size": tokens,
            "dropout": self.dropout,
            "activation_function": "relu",
            "scale_embedding": True,
            "max_position_embeddings": 512,
            "eos_token_id": 0,
            "forced_eos_token_id": 0,
            "pad_token_id": tokens - 1,
            "decoder_start_token_id": tokens - 1,
        }


_SMALL = Preset(MARIAN, 3, 2, 192, 512, 4, 2, 8000, dropout=0.0, rate=2e-3, warm_up=300, batch_tokens=1400)
PRESETS = {
    "small": _SMALL,
    # At twice this rate its deeper stack, which norms after each layer, hardly learns.
    "small-big": replace(_SMALL, encoder_layers=6, decoder_layers=4, rate=7e-4),
    "small-lstm": replace(_SMALL, family=LSTM, encoder_layers=2, inner=256, heads=1, rate=4e-3),
    "small-conv": replace(
        _SMALL, family=CONVOLUTIONAL, encoder_layers=4, decoder_layers=4, inner=384, heads=1
    ),
    "transformer": Preset(),
    "transformer-big": Preset(encoder_layers=12, decoder_layers=12, rate=5e-4),
    "lstm": Preset(LSTM, 2, 2, inner=1024, heads=1, dropout=0.2, rate=1e-3),
    "conv": Preset(CONVOLUTIONAL, 20, 20, inner=1024, heads=1, dropout=0.2, rate=5e-4),
}
