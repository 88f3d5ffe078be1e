"""Guessing how a translation goes on, from translations like it.

A step mostly waits for the weights, so a few more rows cost little, and each right guess saves a step.
The search checks every guess, so a wrong one costs only its row.
"""

from collections.abc import Iterable, Sequence

_DOUBT = {8: 0.2, 4: 0.5, 3: 0.8, 2: 1.3, 1: 2.0}
"""By how many of the last tokens match: so many precedents are imagined that go on in another way."""
_WORTH_A_ROW = 0.4
"""The least chance that a guess is right, with all those before it."""


class Guesser:
    def __init__(self, precedents: Iterable[Sequence[int]]) -> None:
        """Each from its start token to its end token, the likeliest first."""
        # A token is a character, since nothing searches a sequence as quickly as `str` does.
        self._text = "".join([_as_text(precedent) for precedent in precedents])

    def after(self, beginning: Sequence[int], most: int, end: int) -> list[int]:
        written, chance = _as_text(beginning[-max(_DOUBT) :]), 1.0
        guesses: list[int] = []
        while len(guesses) < most:
            token, share = self._next(written)
            chance *= share
            # The decoder never reads the end token.
            if chance < _WORTH_A_ROW or ord(token) == end:
                break
            guesses.append(ord(token))
            written += token
        return guesses

    def _next(self, written: str) -> tuple[str, float]:
        for length, doubt in _DOUBT.items():
            context = written[-length:]
            if len(context) == length and (at := self._text.find(context, 0, -1)) >= 0:
                token = self._text[at + length]
                return token, self._text.count(context + token) / (self._text.count(context) + doubt)
        return "", 0.0


def _as_text(tokens: Sequence[int]) -> str:
    return "".join(map(chr, tokens))
