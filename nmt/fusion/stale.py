"""Keeping an example's numbers, names and negations out of a sentence that has others.

Two guards: the tokens concerned are withheld from the search, and a translation that shows such a fault all
the same gives way to the plain model's.
"""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from lang.codes import Pair
from lang.facts import WORD, count_negations, is_negation, is_number, knows_negation, numbers
from lang.folding import fold_case
from lang.stems import stems
from nmt.engine.dialect import Dialect
from nmt.engine.network import Flags, Floats
from nmt.fusion.examples import Example, ReadExample

_MOSTLY = 0.5
_SHORTEST = 0.5


class NewSource:
    """The sentence being translated, to which examples are compared."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text, self._pair, self._unknown = text, dialect.pair, dialect.target.unknown
        self.folded = fold_case(text)
        self._words, self._stems = set(WORD.findall(self.folded)), set(stems(text))
        self._negations = count_negations(text, self._pair.source)
        self._stale_words: set[str] = set()
        self._polarity_differs = False

    def compare(self, read: ReadExample, close: bool) -> tuple[Floats, Flags]:
        """For each token of an example: how much of what it translates is in this source too, and whether
        it must be withheld. What a `close` example gets wrong is looked for in the translation later."""
        old = _wording(read.example, self._pair)
        shared = [stem in self._stems for stem in old.stems]
        for index, word, is_name in old.facts:
            shared[index] = self._has_name(word) if is_name else word in self._words
        differing = {index: word for index, word, _ in old.facts if not shared[index]}
        polarity_differs = old.negations != self._negations
        self._polarity_differs |= polarity_differs and close

        alignment, unknown = read.alignment.astype(np.float32), read.tokens == self._unknown
        support = alignment @ np.array(shared, np.float32)
        if not (differing or polarity_differs or unknown.any()):
            return support, unknown
        # The last entry is for tokens outside words.
        stale, copies = np.zeros(len(old.target) + 1, bool), set(differing.values())
        pull = alignment[:, list(differing)].sum(1) - _MOSTLY
        stale[:-1] = np.bincount(read.target_words + 1, pull, len(stale))[1:] > 0
        for index, word in enumerate(old.target):
            if word in self._words:
                stale[index] = False
            elif word in copies:
                stale[index] = True
                self._stale_words.add(word)
            elif polarity_differs and index in old.negating:
                stale[index] = True
            elif close and stale[index] and is_number(word, self._pair.target):
                self._stale_words.add(word)
        # The model cannot write a word with a letter that it does not know, and would write the rest of it.
        stale[read.target_words[unknown & (read.target_words >= 0)]] = True
        return support, stale[read.target_words] | unknown

    def faults(self, translation: str) -> int:
        """How many numbers, names and negations look taken from an example rather than from the source.
        Ending where a shorter example did counts too."""
        found = numbers(translation)
        count = (found - self._numbers).total() + (self._numbers - found).total()
        count += len(self._stale_words.intersection(WORD.findall(fold_case(translation))))
        count += len(translation) < _SHORTEST * len(self.text)
        if self._polarity_differs and all(map(knows_negation, self._pair)):
            count += abs(count_negations(translation, self._pair.target) - self._negations)
        return count

    @cached_property
    def _numbers(self) -> Counter[str]:
        return numbers(self.text)

    def _has_name(self, name: str) -> bool:
        """With or without a short ending: a stem alone would take Martina for Martin's."""
        return not self._words.isdisjoint((name, f"{name}s", name.removesuffix("s")))


class _Wording(NamedTuple):
    """What `compare` needs of an example's words, which are folded."""

    stems: list[str]
    facts: list[tuple[int, str, bool]]
    """The source's numbers and names: each one's place, and whether it is a name."""
    negations: int
    target: list[str]
    negating: tuple[int, ...]
    """Places in the target."""


@lru_cache(maxsize=1 << 12)
def _wording(example: Example, pair: Pair) -> _Wording:
    source, target = map(WORD.findall, example)
    facts = [
        (index, fold_case(word), not number)
        for index, word in enumerate(source)
        if (number := is_number(word, pair.source)) or (word[0].isupper() and (index > 0 or word in target))
    ]
    return _Wording(
        [stems(word)[0] for word in source],
        facts,
        count_negations(example.source, pair.source),
        list(map(fold_case, target)),
        tuple(index for index, word in enumerate(target) if is_negation(word, pair.target)),
    )
