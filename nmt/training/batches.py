"""Sentence pairs as token ids, in batches of like lengths."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar


class Sample(NamedTuple):
    source: Sequence[int]
    """As the encoder reads it: with the model's instruction, and the end token."""
    target: Sequence[int]
    """From the start token to the end token."""
    weight: float = 1.0

    @property
    def tokens(self) -> int:
        return len(self.source) + len(self.target)


class _Measured(Protocol):
    @property
    def tokens(self) -> int: ...


_Pair = TypeVar("_Pair", bound=_Measured)


def shuffled_batches(samples: Sequence[_Pair], tokens: int, epochs: int, seed: int = 0) -> list[list[_Pair]]:
    """Each holds about `tokens`, of both sides together. Every process of a run gets the same list."""
    draw, batches = random.Random(seed), []
    for _ in range(epochs):
        # The noise gives a sentence other neighbours in each epoch.
        epoch = in_batches(sorted(samples, key=lambda s: s.tokens * draw.uniform(0.6, 1.4)), tokens)
        batches += draw.sample(epoch, len(epoch))
    return batches


def in_batches(samples: Sequence[_Pair], tokens: int) -> list[list[_Pair]]:
    batches: list[list[_Pair]] = []
    room = 0
    for sample in samples:
        if sample.tokens > room:
            batches.append([])
            room = tokens
        batches[-1].append(sample)
        room -= sample.tokens
    return batches
