"""The folder that holds a compiled language model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

BODY_FILE, OUTPUT_FILE, TOKENIZER_FILE = "body.onnx", "output.onnx", "tokenizer.json"
_MANIFEST_FILE = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    mask: int | None
    """A causal model has none."""
    opening: list[int]
    closing: list[int]
    """The tokens before and after every text."""
    max_length: int
    beginnings: list[str]
    """The tokens that can begin a word, as sorted text. The output layer scores only these."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _MANIFEST_FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / _MANIFEST_FILE).write_text(json.dumps(asdict(self)))
