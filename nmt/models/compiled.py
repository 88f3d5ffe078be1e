"""The folder that holds a compiled model, and the tokens that it needs for a language pair."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from lang.codes import LanguageError, Pair, english_name, language_key
from nmt.engine.dialect import Dialect
from nmt.engine.vocabulary import Vocabulary
from nmt.errors import ModelError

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
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / MANIFEST_FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self)))

    def dialect(self, folder: Path, pair: Pair) -> Dialect:
        marian = self.family == "marian"
        source = Vocabulary(folder / SOURCE_SPLITTER, self.source_pieces, straight_quotes=marian)
        target = Vocabulary(folder / TARGET_SPLITTER, self.target_pieces, straight_quotes=marian)
        if marian:
            instruction = _target_token(source, pair.target)
        else:
            instruction = source.encode(
                f"translate {english_name(pair.source)} to {english_name(pair.target)}:"
            ).ids
        return Dialect(pair, source, target, instruction, self.start, self.end, self.max_length)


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
