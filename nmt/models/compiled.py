"""The folder that holds a compiled model, and the tokens that it needs for a language pair."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from lang.codes import LanguageError, Pair, english_name, language_key
from nmt.engine.dialect import Dialect
from nmt.engine.vocabulary import Vocabulary
from nmt.errors import ModelError
from nmt.models.families import T5

MANIFEST_FILE, SOURCE_SPLITTER, TARGET_SPLITTER = "manifest.json", "source.spm", "target.spm"
_TARGET_TOKEN = re.compile(r">>(\w+)<<")


@dataclass(frozen=True)
class Manifest:
    family: str
    shape: tuple[int, int, int]
    start: int
    end: int
    max_length: int
    source_pieces: list[str]
    target_pieces: list[str]

    @classmethod
    def of(
        cls, config: dict[str, Any], shape: tuple[int, int, int], source: list[str], target: list[str]
    ) -> Self:
        return cls(
            family=config["model_type"],
            shape=shape,
            start=config.get("decoder_start_token_id") or target.index("<pad>"),
            end=target.index("</s>"),
            max_length=min(512, config.get("max_position_embeddings", 512)),
            source_pieces=source,
            target_pieces=target,
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / MANIFEST_FILE).read_bytes()))

    @property
    def matrix_weights(self) -> int:
        """About how many the layers of both sides have."""
        layers, heads, head_size = self.shape
        return 28 * layers * (heads * head_size) ** 2

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self)))

    def dialect(self, folder: Path, pair: Pair) -> Dialect:
        marian = self.family != T5
        source = Vocabulary(folder / SOURCE_SPLITTER, self.source_pieces, straight_quotes=marian)
        target = Vocabulary(folder / TARGET_SPLITTER, self.target_pieces, straight_quotes=marian)
        if marian:
            instruction = _target_token(source, pair.target)
        else:
            instruction = source.encode(
                f"translate {english_name(pair.source)} to {english_name(pair.target)}:"
            ).ids
        return Dialect(pair, source, target, instruction, self.start, self.end, self.max_length)


def marian_pieces(checkpoint: Path) -> tuple[list[str], list[str]]:
    """The source's and the target's, in the order of their ids."""

    def pieces(file: Path) -> list[str]:
        by_id = {index: piece for piece, index in json.loads(file.read_bytes()).items()}
        return [by_id.get(index, "") for index in range(max(by_id) + 1)]

    shared, target = checkpoint / "vocab.json", checkpoint / "target_vocab.json"
    return pieces(shared), pieces(target if target.exists() else shared)


def _target_token(source: Vocabulary, language: str) -> list[int]:
    """A Marian model with several target languages is told which by a token such as `>>pan<<`."""
    codes = sorted((found[1] for found in map(_TARGET_TOKEN.fullmatch, source.pieces) if found), key=len)
    for code in codes:
        with suppress(LanguageError):
            if language_key(code) == language:
                return [source.ids[f">>{code}<<"]]
    if len(codes) > 1:
        raise ModelError(f"this model has no >>…<< token for {language}: choose another with --model")
    return []
