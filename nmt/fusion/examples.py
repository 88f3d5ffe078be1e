"""Earlier translations, as the decoder reads them."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from typing import NamedTuple, Self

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
from nmt.fusion.shelf import Shelf
from nmt.fusion.whitening import KEY_SCALE, Whitening

CACHED_TOKENS = 200_000
"""About 70 MB."""
UNRANKED = -16.0
"""The log-probability that stands for any token outside the decoder's candidates."""
_SHELF_FORMAT = 1
"""Raise it when an example would be read differently, as after a change to how text is prepared."""
_SHELVED_AT_ONCE = 200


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

    def packed(self) -> bytes:
        layout = _layout(self.keys.shape[1], self.alignment.shape[1])
        return np.rec.fromarrays([getattr(self, name) for name in layout.names or ()], layout).tobytes()

    @classmethod
    def unpacked(cls, example: Example, record: bytes, dimensions: int) -> Self:
        rows = np.frombuffer(record, _layout(dimensions, len(WORD.findall(example.source))))
        return cls(example, **{name: rows[name].copy() for name in rows.dtype.names or ()})


def _layout(dimensions: int, source_words: int) -> np.dtype[np.void]:
    """Of one token of a `ReadExample`."""
    return np.dtype([
        ("tokens", "<i4"),
        ("expected", "<i4"),
        ("log_probs", "<f2"),
        ("target_words", "<i2"),
        ("alignment", "<f2", (source_words,)),
        ("keys", "i1", (dimensions,)),
    ])  # fmt: skip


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

    def read(
        self, examples: Iterable[Example], urgent: bool, shelf: Shelf | None = None
    ) -> dict[Example, ReadExample]:
        """Without those that are too long for the model."""
        found, missing = {}, []
        with self._lock:
            for example in dict.fromkeys(examples):
                if example in self._cache:
                    self._cache.move_to_end(example)
                    found[example] = self._cache[example]
                else:
                    missing.append(example)
        for read in (
            self._through(shelf, missing, urgent) if shelf and missing else self._anew(missing, urgent)
        ):
            found[read.example] = read
            self._remember(read)
        return found

    def _through(self, shelf: Shelf, examples: list[Example], urgent: bool) -> Iterator[ReadExample]:
        # The whitening is fitted to the base model's states, and so tells its weights from any other's.
        reader = (_SHELF_FORMAT, self._whitening.checksum, shelf.tuning, self._dialect.pair, self._aligning)
        keys = {example: sha256(repr((reader, example)).encode()).digest() for example in examples}
        records = shelf.take(list(keys.values()))
        unread = [example for example, key in keys.items() if key not in records]
        for example, key in keys.items():
            if key in records:
                yield ReadExample.unpacked(example, records.pop(key), self._whitening.dimensions)
        new = self._anew(unread, urgent)
        while some := list(islice(new, _SHELVED_AT_ONCE)):
            shelf.put({keys[read.example]: read.packed() for read in some})
            yield from some

    def _anew(self, examples: list[Example], urgent: bool) -> Iterator[ReadExample]:
        dialect, work = self._dialect, []
        for example in examples:
            source, target = dialect.encode_pair(*example)
            if task := dialect.reading(source.ids, target.ids, self._aligning.heads):
                work.append((task, example, source, target))
        for index, reading in self._scheduler.read([task for task, *_ in work], urgent):
            yield self._digest(reading, *work[index][1:])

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
