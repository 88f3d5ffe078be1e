"""The sentences of one language, as numbers."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from lang.proportion import size_in_letters
from nmt.alignment.ragged import Ints, Ragged, starts_of
from nmt.alignment.spelling import Keys, keys_of, tokens_of

# A bar is often typed for the danda.
ENDINGS = {
    "stop": ".…।|॥。۔։",
    "question": "?？؟",
    "cry": "!！",
    "colon": ":：",
    "semicolon": ";；؛",
    "open": "",
}
_ENDING_OF = {mark: number for number, marks in enumerate(ENDINGS.values()) for mark in marks}
_CLOSERS = " \"'”“’»«›)]」"
_INNER_END = re.compile(r"[.!?;:।|۔؟](?<![ .][A-Z].)[\"'”’»)]? +[\"'“«(]?[^\W\da-zà-öø-ÿışğа-я]|[。！？].")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d\0-\u08ff]")
_SHORT_END = re.compile(r"(?<![^ .(])(?:[A-Z][a-z]{0,2}|[a-z]) ?\.$")
"""Such as `Nov.`, after which a sentence may have been cut by mistake."""
_FRAGMENT_LETTERS = 12
_SENTENCES_IN_BRACKETS = 4


class Text(NamedTuple):
    sentences: Sequence[str]
    paragraph_starts: frozenset[int] = frozenset()
    """The indexes of the sentences that are known to begin a paragraph."""


class Side:
    """Several documents, end to end. `numbering` gives a key the same number on both sides."""

    def __init__(self, texts: Sequence[Text], numbering: dict[str, int]) -> None:
        self.sentences = sentences = list(chain.from_iterable(text.sentences for text in texts))
        sizes = [len(text.sentences) for text in texts]
        self.document_starts = starts_of(sizes)
        self.documents = np.repeat(np.arange(len(texts)), sizes)
        kinds: dict[str, int] = {}
        tokens = Ragged.of([[kinds.setdefault(t, len(kinds)) for t in tokens_of(one)] for one in sentences])
        numbers = [
            numbering.setdefault(key, len(numbering)) if key else -1 for t in kinds for key in keys_of(t)
        ]
        table = np.array(numbers, np.intp).reshape(-1, len(Keys._fields))
        self.keys = {
            name: Ragged(column[tokens.values], tokens.starts).only(column[tokens.values] >= 0)
            for name, column in zip(Keys._fields, table.T, strict=True)
        }
        self.tokens = tokens.sizes + 1
        # Spaces are left out, since tokenised text has more of them.
        self.lengths = np.array([size_in_letters(one) - one.count(" ") + 1 for one in sentences])
        self.endings = np.array(
            [_ENDING_OF.get(one.rstrip(_CLOSERS)[-1:], len(ENDINGS) - 1) for one in sentences]
        )
        self.endings[self._as_a_rule(self.endings == len(ENDINGS) - 1)] = 0
        self.stops = np.array([1 + len(_INNER_END.findall(one)) for one in sentences])
        self.begins_small = np.array([one[:1].islower() for one in sentences])
        self.begins_small[self._as_a_rule(self.begins_small)] = False
        self.ends_short = np.array([bool(_SHORT_END.search(one[-6:])) for one in sentences])
        self.open_brackets = _open_brackets(sentences)
        self.is_fragment = self.lengths <= _FRAGMENT_LETTERS
        self.is_wordless = np.array([not _WORD.search(one) for one in sentences])
        self.begins_paragraph = np.array(
            [index in text.paragraph_starts for text in texts for index in range(len(text.sentences))]
        )

    def _as_a_rule(self, has: np.ndarray) -> np.ndarray:
        """Where most of a document lacks full stops or capitals, the lack of one says nothing."""
        return has & (2 * np.bincount(self.documents, has) > np.diff(self.document_starts))[self.documents]


def _open_brackets(sentences: Sequence[str]) -> Ints:
    """1 where a bracket opens that a later sentence closes, and -1 there. A list's `a)` closes none."""
    balances = np.array([one.count("(") - one.count(")") for one in sentences])
    paired = np.zeros_like(balances)
    for first, last in pairwise(np.flatnonzero(balances)):
        if balances[first] > 0 > balances[last] and last - first < _SENTENCES_IN_BRACKETS:
            paired[[first, last]] = 1, -1
    return paired


def borders_of(source: Side, target: Side) -> Ints:
    return np.column_stack([source.document_starts, target.document_starts])
