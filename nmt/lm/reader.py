"""A language model that reads the decoder's draft, and nothing else."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, takewhile
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from nmt.engine.graphs import Graphs
from nmt.engine.network import Floats
from nmt.lm.compiled import BODY_FILE, OUTPUT_FILE, TOKENIZER_FILE, Manifest
from nmt.lm.opinion import Beginnings, Opinion
from nmt.models.cache import compiled_folder, is_compiled
from nmt.models.checkpoint import Checkpoint
from nmt.progress import Progress

_COMPILER = "nmt.lm.compiler"
_MASK_DISTANCE = 3
"""Words this far apart are masked in one pass, so it is also the most passes that a draft can need."""


def is_at_hand(name: str, cache: Path) -> bool:
    """Whether using it takes neither a download nor compiling."""
    return is_compiled(Checkpoint(name, "--lm"), cache, "cpu", _COMPILER)


class LanguageModel:
    """Safe to share between threads. A draft's passes run side by side."""

    def __init__(self, name: str, cache: Path, progress: Progress = lambda stage, done, total: None) -> None:
        self.name = name
        folder = compiled_folder(Checkpoint(name, "--lm"), cache, "cpu", progress, _COMPILER)
        self.manifest = Manifest.read(folder)
        self._splitter = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
        # A draft that says `[MASK]` means those letters.
        self._splitter.encode_special_tokens = True
        normaliser = self._splitter.normalizer
        self._beginnings = Beginnings(
            self.manifest.beginnings, normaliser.normalize_str if normaliser else str
        )
        self._body, self._output = map(Graphs(folder).open, (BODY_FILE, OUTPUT_FILE))

    def read(self, words: Sequence[str], doubtful: Sequence[int]) -> dict[int, Opinion]:
        """An opinion on each doubtful word, formed without seeing that word."""
        return self.opinions(self.states(words, doubtful)) if doubtful else {}

    def opinions(self, states: Mapping[int, Floats]) -> dict[int, Opinion]:
        (logits,) = self._output(np.stack(list(states.values())))
        return {index: Opinion(row, self._beginnings) for index, row in zip(states, logits, strict=True)}

    def chances(self, words: Sequence[str], hidden: Sequence[int]) -> dict[int, Floats]:
        """For each hidden word, the probability of each token that can begin one."""
        states = self.states(words, hidden)
        (logits,) = self._output(np.stack(list(states.values())))
        weights = np.exp(logits - logits.max(1, keepdims=True))
        return dict(zip(states, weights / weights.sum(1, keepdims=True), strict=True))

    def whole_word(self, word: str) -> int | None:
        """Its place among the `chances`, if one token spells it."""
        return self._beginnings.place_of(word)

    def states(self, words: Sequence[str], doubtful: Sequence[int]) -> dict[int, Floats]:
        """The last hidden state from which the model predicts each doubtful word."""
        spelled = [self._tokens(f" {word}") for word in words]
        indexes, mask = sorted(set(doubtful)), self.manifest.mask
        if mask is None:
            starts = list(accumulate(map(len, spelled[: indexes[-1]]), initial=0))
            tokens = list(chain(*spelled[: indexes[-1]]))
            return dict(zip(indexes, self._run(tokens, [starts[i] - 1 for i in indexes]), strict=True))

        def masked(together: list[int]) -> Iterator[tuple[int, Floats]]:
            shown = spelled.copy()
            for index in together:
                shown[index] = [mask, *self._tokens(_trailing_punctuation(words[index]))]
            starts = list(accumulate(map(len, shown), initial=0))
            return zip(together, self._run(list(chain(*shown)), [starts[i] for i in together]), strict=True)

        with ThreadPoolExecutor(_MASK_DISTANCE) as passes:
            return dict(chain(*passes.map(masked, _passes(indexes))))

    def _tokens(self, text: str) -> list[int]:
        return self._splitter.encode(text, add_special_tokens=False).ids

    def _run(self, tokens: list[int], places: list[int]) -> Floats:
        """The states at these places, where -1 is the opening token. Of a text that is too long for the
        model, it reads the tokens that are nearest to them."""
        opening, closing = self.manifest.opening, self.manifest.closing
        room = self.manifest.max_length - len(opening) - len(closing)
        rows = np.array(places)
        if len(tokens) > room:
            distances = np.abs(np.arange(len(tokens))[:, None] - rows).min(1)
            kept = np.sort(np.argsort(distances, kind="stable")[:room])
            tokens, rows = [tokens[place] for place in kept], np.searchsorted(kept, rows, side="right") - 1
        (states,) = self._body(np.array([*opening, *tokens, *closing], np.int64))
        return states[rows + len(opening)]


def _trailing_punctuation(word: str) -> str:
    """A word that is all punctuation has none, so that it is hidden like any other."""
    marks = "".join(takewhile(lambda letter: unicodedata.category(letter)[0] == "P", reversed(word)))[::-1]
    return "" if marks == word else marks


def _passes(indexes: Sequence[int]) -> Iterator[list[int]]:
    """As few groups of the sorted indexes as keep their members apart."""
    while indexes:
        together = [indexes[0]]
        for index in indexes:
            if index - together[-1] >= _MASK_DISTANCE:
                together.append(index)
        yield together
        indexes = [index for index in indexes if index not in together]
