"""What a language model expects at one word, in letters, since its vocabulary is not the decoder's."""

import sys
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from nmt.engine.network import Floats

_BEST = 4
_SHARE_PER_LETTER = 0.5


class Beginnings:
    """The tokens that can begin a word. They are sorted, so those that begin alike are neighbours."""

    def __init__(self, texts: Sequence[str], normalise: Callable[[str], str]) -> None:
        self.texts, self._normalise = texts, normalise
        self.locate = lru_cache(maxsize=2**16)(self._locate)

    def place_of(self, word: str) -> int | None:
        start, end, _, _ = self.locate(word)
        return start if start < end and self.texts[start] == self._normalise(word).strip() else None

    def _locate(self, letters: str) -> tuple[int, int, int, float]:
        """The range of the tokens that begin with the letters; then the shorter token that the model would
        spell them with, and the share of it that they get."""
        letters, texts = self._normalise(letters).strip(), self.texts
        start, end = bisect_left(texts, letters), bisect_left(texts, letters + chr(sys.maxunicode))
        for length in range(len(letters), 0, -1):
            shorter = bisect_left(texts, letters[:length])
            if shorter < len(texts) and texts[shorter] == letters[:length]:
                missing = len(letters) - length
                return start, end, shorter, _SHARE_PER_LETTER**missing if missing else 0.0
        return start, end, 0, 0.0


class Opinion:
    def __init__(self, logits: Floats, beginnings: Beginnings) -> None:
        """`logits` has one for each of the beginnings."""
        self._locate = beginnings.locate
        weights = np.exp(logits - logits.max())
        running = np.zeros(len(weights) + 1)
        np.cumsum(weights, dtype=np.float64, out=running[1:])
        self._running, self._total = running.data, float(running[-1])
        self.best: list[str] = []
        """The likeliest word beginnings, in the model's letter case."""
        for _ in range(_BEST):
            token = weights.argmax()
            self.best.append(beginnings.texts[token])
            weights[token] = -1

    def probability(self, letters: str) -> float:
        """That the word begins with these letters: 1 for none, 0 if the model cannot spell them."""
        start, end, shorter, share = self._locate(letters)
        running = self._running
        weight = running[end] - running[start] + share * (running[shorter + 1] - running[shorter])
        return weight / self._total
