"""Earlier translations, as the decoder reads them."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lang.codes import Pair
from lang.facts import WORD
from lang.sentences import sentence_spans
from nmt.engine.alignment import AlignmentHeads
from nmt.engine.dialect import Dialect
from nmt.engine.network import Ints
from nmt.engine.reading import Reading
from nmt.engine.scheduler import Scheduler
from nmt.engine.vocabulary import Encoded
from nmt.fusion.whitening import KEY_SCALE, Whitening

CACHED_TOKENS = 200_000
"""About 70 MB."""
UNRANKED = -16.0
"""The log-probability that stands for any token outside the decoder's candidates."""


class Example(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class ReadExample:
    """Each array has a row for each target token, the end included."""

    example: Example
    keys: NDArray[np.int8]
    """The whitened state before the token."""
    tokens: NDArray[np.int32]
    expected: NDArray[np.int32]
    """What the decoder would have written instead."""
    log_probs: NDArray[np.float16]
    alignment: NDArray[np.float16]
    """[tokens, source words]"""
    target_words: NDArray[np.int16]
    """Which word of the target each token is part of, or -1."""


@lru_cache(maxsize=1 << 14)
def by_sentence(example: Example, pair: Pair) -> list[Example]:
    """Sentence by sentence, as the model translates, where both sides have as many."""
    sources, targets = (
        [text[start:end] for start, end in sentence_spans(text, language)]
        for text, language in zip(example, pair, strict=True)
    )
    return list(map(Example, sources, targets)) if len(sources) == len(targets) else [example]


class ExampleReader:
    """Reads examples when they are first needed, so that a large memory can be used at once.

    The cache is keyed by the text itself: it can never be stale, and one memory's entry is never given to
    a request that did not bring the same text.
    """

    def __init__(
        self, dialect: Dialect, scheduler: Scheduler, aligning: AlignmentHeads, whitening: Whitening
    ) -> None:
        self._dialect, self._scheduler, self._aligning, self._whitening = (
            dialect,
            scheduler,
            aligning,
            whitening,
        )
        self._cache: OrderedDict[Example, ReadExample] = OrderedDict()
        self._lock = threading.Lock()
        self.cached_tokens = 0

    def read(self, examples: Iterable[Example], urgent: bool) -> dict[Example, ReadExample]:
        """Without those that are too long for the model."""
        found, missing = {}, []
        with self._lock:
            for example in dict.fromkeys(examples):
                if example in self._cache:
                    self._cache.move_to_end(example)
                    found[example] = self._cache[example]
                else:
                    missing.append(example)
        dialect, work = self._dialect, []
        for example in missing:
            source, target = dialect.encode_pair(*example)
            if task := dialect.reading(source.ids, target.ids, self._aligning.heads):
                work.append((task, example, source, target))
        for index, reading in self._scheduler.read([task for task, *_ in work], urgent):
            _, example, source, target = work[index]
            found[example] = self._digest(reading, example, source, target)
            self._remember(found[example])
        return found

    def _digest(self, reading: Reading, example: Example, source: Encoded, target: Encoded) -> ReadExample:
        predictions, tokens = reading.predictions, np.array([*target.ids, self._dialect.end], np.int32)
        by_token = self._aligning.each(reading.attention, self._dialect, len(source.ids)).mean(0)
        source_words = _word_numbers(example.source, source)
        by_word = by_token @ (source_words[:, None] == np.arange(len(WORD.findall(example.source))))
        by_word /= np.maximum(by_token.sum(1, keepdims=True), 1e-6)
        return ReadExample(
            example,
            keys=(self._whitening(predictions.states) * KEY_SCALE).round().clip(-127, 127).astype(np.int8),
            tokens=tokens,
            expected=predictions.tokens[:, 0].astype(np.int32),
            log_probs=np.where(predictions.tokens == tokens[:, None], predictions.log_probs, UNRANKED)
            .max(1)
            .astype(np.float16),
            alignment=np.pad(by_word, ((0, 1), (0, 0))).astype(np.float16),
            target_words=np.append(_word_numbers(example.target, target), -1).astype(np.int16),
        )

    def _remember(self, read: ReadExample) -> None:
        with self._lock:
            if self._cache.setdefault(read.example, read) is read:
                self.cached_tokens += len(read.tokens)
            while self.cached_tokens > CACHED_TOKENS:
                self.cached_tokens -= len(self._cache.popitem(last=False)[1].tokens)


def _word_numbers(text: str, encoded: Encoded) -> Ints:
    """By a token's last character or, for a bare space mark, by the character after it. -1 outside words."""
    word_at = np.full(len(text) + 1, -1)
    for index, word in enumerate(WORD.finditer(text)):
        word_at[word.start() : word.end()] = index
    return word_at[[end - 1 if text[start:end].strip() else end for start, end in encoded.spans]]
