"""Compiling a sentence encoder."""

from pathlib import Path

from tokenizers import Tokenizer

from nmt.errors import ModelError
from nmt.lm.compiled import BODY_FILE, TOKENIZER_FILE
from nmt.models.cache import run_compiler

_FAMILIES = ("bert", "distilbert", "xlm-roberta")


def compile_encoder(checkpoint: Path, folder: Path, device: str) -> None:
    print("reading the weights", flush=True)
    if not (checkpoint / TOKENIZER_FILE).exists():
        raise ModelError(f"it has no {TOKENIZER_FILE}")
    splitter = Tokenizer.from_buffer((checkpoint / TOKENIZER_FILE).read_bytes())
    splitter.no_truncation()
    splitter.no_padding()
    (folder / TOKENIZER_FILE).write_text(splitter.to_str(), encoding="utf-8")
    # Imported here so that the first stage is on show while torch loads.
    import torch
    from transformers import AutoConfig, AutoModel

    from nmt.lm.export import export_reading

    family = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False).model_type
    if family not in _FAMILIES:
        raise ModelError(f"it is a {family} model, and a sentence encoder is one of {', '.join(_FAMILIES)}")

    class Reading(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = AutoModel.from_pretrained(
                checkpoint, dtype=torch.float32, attn_implementation="eager"
            )
            self.model.pooler = None

        def forward(self, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
            layers = self.model(input_ids=tokens[None], output_hidden_states=True).hidden_states
            return layers[2 * len(layers) // 3][0], layers[-1][0]

    reading = Reading().requires_grad_(False)
    print("compiling the layers", flush=True)
    export_reading(reading.model, reading, ["middle", "last"], folder / BODY_FILE)


if __name__ == "__main__":
    run_compiler(compile_encoder)
