"""A language model's checkpoint, in transformers."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from nmt.errors import ModelError

_MASKED = ("bert", "distilbert", "roberta")
_CAUSAL = ("gpt2",)


class Pretrained(NamedTuple):
    model: Any
    tokenizer: Any
    masked: bool


def load_pretrained(checkpoint: Path) -> Pretrained:
    family = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False).model_type
    if family not in _MASKED + _CAUSAL:
        raise ModelError(
            f"it is a {family} model, and a language model is one of {', '.join(_MASKED + _CAUSAL)}"
        )
    masked = family in _MASKED
    loader: Any = AutoModelForMaskedLM if masked else AutoModelForCausalLM
    model, found = loader.from_pretrained(
        checkpoint, dtype=torch.float32, attn_implementation="eager", output_loading_info=True
    )
    # transformers fills in what is missing, with random weights and with an empty vocabulary.
    if found["missing_keys"]:
        raise ModelError(f"it cannot predict words, since it lacks {min(found['missing_keys'])}")
    tokenizer = AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError("it has no vocabulary: tokenizer.json or vocab.txt is missing")
    return Pretrained(model.requires_grad_(False), tokenizer, masked)
