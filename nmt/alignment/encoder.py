"""A multilingual sentence encoder, compiled to 8 bits."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from nmt.alignment.coarse import unit
from nmt.alignment.meanings import Meaning
from nmt.engine.graphs import Graphs
from nmt.lm.compiled import BODY_FILE, TOKENIZER_FILE
from nmt.models.cache import compiled_folder
from nmt.models.checkpoint import Checkpoint
from nmt.progress import Progress

_WINDOW = 126
"""It was trained on texts of this many tokens, between an opening and a closing one."""
_MOST_TOKENS = 3 * _WINDOW
_MOST_CHARACTERS = 4000


class SentenceEncoder:
    def __init__(self, name: str, cache: Path, progress: Progress, threads: int = 1) -> None:
        checkpoint = Checkpoint(name, "--encoder")
        folder = compiled_folder(checkpoint, cache, "cpu", progress, "nmt.alignment.encoder_compiler")
        self._splitter = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
        self._body = Graphs(folder).open(BODY_FILE)
        self._threads = threads

    def __call__(self, sentences: Sequence[str]) -> Iterator[Meaning]:
        with ThreadPoolExecutor(self._threads) as pool:
            yield from pool.map(self._meaning, sentences)

    def _meaning(self, sentence: str) -> Meaning:
        opening, *tokens, closing = self._splitter.encode(sentence[:_MOST_CHARACTERS]).ids
        # A text of invisible characters has no tokens.
        tokens = tokens[:_MOST_TOKENS] or [closing]
        parts = np.array_split(tokens, math.ceil(len(tokens) / _WINDOW))
        middles, lasts = zip(
            *(self._body(np.array([opening, *part, closing])) for part in parts), strict=True
        )
        by_token = unit(np.concatenate([middle[1:-1] for middle in middles]))
        return Meaning(np.concatenate(lasts).sum(0), (127 * by_token).round().astype(np.int8))
