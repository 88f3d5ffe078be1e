"""Everyday text, which a tuned model rehearses so as not to forget it, and is then tested on."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

_SHIPPED = Path(__file__).with_name("general")
_MOST_TESTED, _MOST_REHEARSED = 50, 300
_ALLOWED_DRIFT = 15.0
_ALLOWED_LOSS = 2.0
FEWEST_SENTENCES = 40


class Sentence(NamedTuple):
    source: str
    reference: str | None = None
    """Without one, the base model's translation stands for it."""


class GeneralText(NamedTuple):
    tested: Sequence[Sentence]
    rehearsed: Sequence[Sentence]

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

    @property
    def allowed_fall(self) -> float:
        """In chrF, from the base model's. Against its own translations, any other wording is a fall."""
        return _ALLOWED_DRIFT if self.tested[0].reference is None else _ALLOWED_LOSS
