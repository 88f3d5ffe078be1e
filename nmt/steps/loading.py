"""From a checkpoint's files to its step modules.

The weights are read by name rather than through a transformers model, whose rules for tying them have
changed between releases and have silently broken translators.
"""

import json
from pathlib import Path
from typing import Any

import safetensors.torch
import torch

from nmt.errors import ModelError
from nmt.models.checkpoint import weight_files
from nmt.steps import marian, t5
from nmt.steps.adapter import merge
from nmt.steps.transformer import DecoderStep, EncoderStep

_FAMILIES = {"marian": marian.build, "t5": t5.build}


def read_config(checkpoint: Path) -> dict[str, Any]:
    config = json.loads((checkpoint / "config.json").read_bytes())
    if config.get("model_type") not in _FAMILIES:
        raise ModelError(f"it is a {config.get('model_type')} model, and only Marian and T5 are supported")
    return config


def load_steps(checkpoint: Path, adapter: Path | None = None) -> tuple[EncoderStep, DecoderStep]:
    config = read_config(checkpoint)
    files = weight_files(checkpoint)
    weights = {name: tensor.float() for file in files for name, tensor in _read(file).items()}
    steps = _FAMILIES[config["model_type"]](config, weights)
    if adapter:
        merge(*steps, _read(adapter))
    return steps


def _read(file: Path) -> dict[str, torch.Tensor]:
    if file.suffix == ".safetensors":
        return safetensors.torch.load_file(file)
    return torch.load(file, map_location="cpu", weights_only=True)
