"""Keeping an example's numbers, names and negations out of a sentence that has others.

Two guards: the tokens concerned are withheld from the search, and a translation that shows such a fault all
the same gives way to the plain model's.
"""

from collections import Counter
from functools import cached_property

import numpy as np

from lang.facts import WORD, count_negations, is_negation, is_number, knows_negation, numbers
from lang.folding import fold_case
from lang.stems import stems
from nmt.engine.dialect import Dialect
from nmt.engine.network import Flags, Floats
from nmt.fusion.examples import ReadExample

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
        source_language, target_language = self._pair
        old_words, target_words = WORD.findall(read.example.source), WORD.findall(read.example.target)
        shared, differing = np.zeros((2, len(old_words)), np.float32)
        for index, word in enumerate(old_words):
            if is_number(word, source_language):
                shared[index] = fold_case(word) in self._words
                differing[index] = not shared[index]
            elif word[0].isupper() and (index > 0 or word in target_words):
                shared[index] = self._has_name(word)
                differing[index] = not shared[index]
            else:
                shared[index] = stems(word)[0] in self._stems
        polarity_differs = count_negations(read.example.source, source_language) != self._negations
        self._polarity_differs |= polarity_differs and close

        alignment = read.alignment.astype(np.float32)
        lengths = np.bincount(read.target_words + 1, minlength=len(target_words) + 1)[1:]
        pulled = np.bincount(read.target_words + 1, alignment @ differing, len(target_words) + 1)[1:]
        copies = {fold_case(word) for word, differs in zip(old_words, differing, strict=True) if differs}
        stale = np.append(pulled > _MOSTLY * lengths, False)
        for index, word in enumerate(target_words):
            folded = fold_case(word)
            if folded in self._words:
                stale[index] = False
            elif folded in copies or (polarity_differs and is_negation(word, target_language)):
                stale[index] = True
            if stale[index] and (folded in copies or (close and is_number(word, target_language))):
                self._stale_words.add(folded)
        # The model cannot write a word with a letter that it does not know, and would write the rest of it.
        stale[read.target_words[(read.tokens == self._unknown) & (read.target_words >= 0)]] = True
        return alignment @ shared, stale[read.target_words] | (read.tokens == self._unknown)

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
        name = fold_case(name)
        return name in self._words or any(
            word in (f"{name}s", name.removesuffix("s")) for word in self._words
        )
