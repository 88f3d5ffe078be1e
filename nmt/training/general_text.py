"""Everyday text, which a tuned model rehearses so as not to forget it, and is then tested on."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from lang.codes import Pair

_SHIPPED = Path(__file__).with_name("general")
_MOST_TESTED, _MOST_REHEARSED = 50, 300
_ALLOWED_DRIFT = 15.0
ALLOWED_LOSS = 2.0
FEWEST_SENTENCES = 40


class Sentence(NamedTuple):
    source: str
    reference: str | None = None
    """Without one, the base model's translation stands for it."""


class GeneralText(NamedTuple):
    tested: Sequence[Sentence]
    rehearsed: Sequence[Sentence]
    counterparts: Sequence[str] = ()
    """Free translations of the tested sentences. They can show that other wording is no worse."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        mixed, tested = (
            random.Random(0).sample(sentences, len(sentences)),
            min(len(sentences) // 2, _MOST_TESTED),
        )
        return cls(mixed[:tested], mixed[tested:][:_MOST_REHEARSED])

    @classmethod
    def shipped(cls, language: str) -> Self:
        """Empty for a language of which Tashih has none."""
        file = _SHIPPED / f"{language.partition('-')[0]}.txt"
        return cls.of(list(map(Sentence, file.read_text("utf-8").splitlines())) if file.exists() else [])

    @classmethod
    def shipped_for(cls, pair: Pair) -> Self:
        """The shipped files say much the same, line by line."""
        own, other = map(cls.shipped, pair)
        return own._replace(counterparts=[one.source for one in other.tested] if own.tested else ())

    @property
    def allowed_fall(self) -> float:
        """In chrF, from the base model's. Against its own translations, any other wording is a fall."""
        return _ALLOWED_DRIFT if self.tested[0].reference is None else ALLOWED_LOSS
