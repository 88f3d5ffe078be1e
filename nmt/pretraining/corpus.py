"""A parallel corpus: what is held out of it, and its batches."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, Self

from lang.folding import fold_case
from nmt.corpus.synthetic import Synthetic, without_leaks
from nmt.engine.dialect import Dialect
from nmt.errors import ModelError
from nmt.training.batches import Sample, in_batches, shuffled_batches

LONGEST = 1000
"""Characters on either side of a pair."""
_HELD_OUT_SHARE, _MOST_HELD_OUT = 20, 500


class Text(NamedTuple):
    source: str
    target: str

    @property
    def tokens(self) -> int:
        """A guess that is good enough to batch by."""
        return (len(self.source) + len(self.target)) // 3 + 3


class Corpus(NamedTuple):
    """Each part is in an order that looks random, and depends on neither the files nor their order."""

    training: list[Text]
    validation: list[Text]
    test: list[Text]
    unused: int
    """How many of the pairs on offer are in no part."""
    synthetic: int = 0
    """How many of the training pairs are."""

    @classmethod
    def of(cls, pairs: Iterable[Text], offered: int, synthetic: Sequence[Synthetic] = ()) -> Self:
        """Repeats are dropped, and so are the other translations of a source that is held out.

        Synthetic pairs have no say in what is held out, and are dropped if they give any of it away.
        """
        keyed = sorted((_key(pair.source), pair) for pair in set(pairs))
        groups = [[pair for _, pair in group] for _, group in groupby(keyed, lambda entry: entry[0])]
        held = min(len(groups) // _HELD_OUT_SHARE, _MOST_HELD_OUT)
        if not held:
            raise ModelError(
                f"training needs {_HELD_OUT_SHARE} different sources, and there are {len(groups)}"
                + "; synthetic pairs do not count" * bool(synthetic)
            )
        training = [pair for group in groups[2 * held :] for pair in group]
        validation, test = ([group[0] for group in groups[at : at + held]] for at in (0, held))
        held_out = [pair for group in groups[: 2 * held] for pair in group]
        if added := {Text(*pair[:2]) for pair in without_leaks(synthetic, held_out)}.difference(training):
            training = sorted([*training, *added], key=lambda pair: (_key(pair.source), pair))
        return cls(training, validation, test, offered - len(training) - 2 * held, len(added))

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for source, target in (*self.training, *self.validation, *self.test):
            digest.update(f"{source}\t{target}\n".encode())
        return digest.hexdigest()


def _key(source: str) -> bytes:
    return hashlib.sha256(fold_case(source).strip(" .!?:").encode()).digest()


class Batches:
    """A pair is cut into tokens when it is first needed, so that training starts at once."""

    def __init__(self, dialect: Dialect, tokens: int) -> None:
        self._dialect, self._tokens = dialect, tokens
        self._samples: dict[Text, Sample] = {}

    def of_epoch(self, pairs: Sequence[Text], epoch: int) -> list[list[Text]]:
        return shuffled_batches(pairs, self._tokens, 1, seed=epoch)

    def by_length(self, pairs: Sequence[Text]) -> list[list[Text]]:
        return in_batches(sorted(pairs, key=lambda pair: pair.tokens), self._tokens)

    def encoded(self, batch: Sequence[Text]) -> list[Sample]:
        dialect = self._dialect
        room = dialect.max_length - len(dialect.instruction) - 2
        for pair in batch:
            if pair not in self._samples:
                source, target = (side.ids[:room] for side in dialect.encode_pair(*pair))
                self._samples[pair] = Sample(
                    [*dialect.instruction, *source, dialect.end], [dialect.start, *target, dialect.end]
                )
        return [self._samples[pair] for pair in batch]
