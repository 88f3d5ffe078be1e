"""From a checkpoint's files to its step modules.

The weights are read by name rather than through a transformers model, whose rules for tying them have
changed between releases and have silently broken translators.
"""

import json
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from nmt.engine.cpu import Cpu
from nmt.errors import ModelError
from nmt.models.checkpoint import weight_files
from nmt.models.families import CONVOLUTIONAL, FUSED, LSTM, MARIAN, T5
from nmt.steps.adapter import merge
from nmt.steps.gpu import TorchNetwork
from nmt.steps.transformer import DecoderStep, EncoderStep

_BUILDERS = {MARIAN: "marian", T5: "t5", LSTM: "baselines", CONVOLUTIONAL: "baselines", FUSED: "fused"}
"""Modules of this package."""


def read_config(checkpoint: Path) -> dict[str, Any]:
    config = json.loads((checkpoint / "config.json").read_bytes())
    if config.get("model_type") not in _BUILDERS:
        raise ModelError(f"it is a {config.get('model_type')} model, and only Marian and T5 are supported")
    return config


def load_steps(checkpoint: Path, adapter: Path | None = None) -> tuple[EncoderStep, DecoderStep]:
    steps = build_steps(read_config(checkpoint), _Floats(checkpoint))
    if adapter:
        merge(*steps, _read(adapter))
    return steps


def build_steps(config: dict[str, Any], weights: Mapping[str, Tensor]) -> tuple[EncoderStep, DecoderStep]:
    return import_module(f"nmt.steps.{_BUILDERS[config['model_type']]}").build(config, weights)


def in_torch(steps: tuple[EncoderStep, DecoderStep], device: str) -> TorchNetwork:
    try:
        network = TorchNetwork(*steps, device)
    except (AssertionError, RuntimeError) as error:
        raise ModelError(f"cannot use the device {device} ({error}): set TASHIH_DEVICE=cpu") from error
    if device == "cpu":
        network.batch_tokens = Cpu.batch_tokens
    return network


def read_weights(checkpoint: Path) -> dict[str, Tensor]:
    return dict(_Floats(checkpoint))


class _Floats(Mapping[str, Tensor]):
    """Widens each tensor as it is asked for. The steps copy most, and need not hold all twice."""

    def __init__(self, checkpoint: Path) -> None:
        self._stored = {
            name: tensor for file in weight_files(checkpoint) for name, tensor in _read(file).items()
        }

    def __getitem__(self, name: str) -> Tensor:
        return self._stored[name].float()

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


def _read(file: Path) -> dict[str, Tensor]:
    if file.suffix == ".safetensors":
        return safetensors.torch.load_file(file)
    return torch.load(file, map_location="cpu", weights_only=True)
