"""Text to token ids and back, with the place of each token in the text."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sentencepiece import SentencePieceProcessor

from lang.rewriting import Span
from nmt.engine.network import Flags

WORD_START = "▁"
_TELLING_LETTERS = 6
_UNKNOWN = "<unk>"
_SPECIAL = {_UNKNOWN, "<pad>", "<s>", "</s>"}
# What OPUS-MT straightens before training. Its models have never seen the curly forms.
_STRAIGHT = str.maketrans("’‘“”「」《》、", '\'\'"""""",')


class Encoded(NamedTuple):
    ids: list[int]
    spans: list[Span]


class Vocabulary:
    """One side of a model. It holds no state that encoding changes, so threads can share it."""

    def __init__(self, sentencepiece: Path, pieces: Sequence[str], straight_quotes: bool) -> None:
        """`pieces` is in the order of the model's ids, which for Marian are not SentencePiece's."""
        self.pieces, self._file, self._straight_quotes = pieces, sentencepiece, straight_quotes
        self.ids = {piece: index for index, piece in enumerate(pieces)}
        self.unknown = self.ids[_UNKNOWN]

    @cached_property
    def _splitter(self) -> SentencePieceProcessor:
        # From bytes: SentencePiece cannot open a path with Turkish letters on Windows.
        return SentencePieceProcessor(model_proto=self._file.read_bytes())

    def encode(self, text: str) -> Encoded:
        visible = [
            i for i, c in enumerate(text) if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf")
        ]
        cleaned = "".join(" " if text[i].isspace() else text[i] for i in visible)
        found = self._splitter.encode(
            cleaned.translate(_STRAIGHT) if self._straight_quotes else cleaned, return_type="offset_mapping"
        )
        visible.append(len(text))
        return Encoded(
            [self.ids.get(piece, self.unknown) for piece in found["pieces"]],
            [(visible[start], visible[end]) for start, end in found["offsets"]],
        )

    def knows(self, character: str) -> bool:
        """Whether it comes out of the vocabulary as it went in, which `²` does not: it is read as `2`."""
        usual = unicodedata.normalize("NFKC", character)
        if usual != character and unicodedata.category(character)[0] != "P":
            return False
        return all(c in self.ids or c in " \u200c\u200d" for c in usual)

    def has_word(self, word: str) -> bool:
        return WORD_START + word in self.ids

    def lost_capital(self, rest: str) -> str:
        """The letter that begins a word, of those known only in lower case: T5 has `ä` but no `Ä`.

        It is the one with which the word runs furthest along some piece. Empty if no one letter does.
        """
        for length in range(min(len(rest), _TELLING_LETTERS), 0, -1):
            fitting = [
                letter
                for letter in self._only_small
                if any(self._beginning_with(mark + letter + rest[:length]) for mark in (WORD_START, ""))
            ]
            if fitting:
                return fitting[0].upper() if len(fitting) == 1 else ""
        return ""

    @cached_property
    def _only_small(self) -> list[str]:
        letters = (piece for piece in self.pieces if len(piece) == 1 and "\xdf" < piece < "\u0250")
        return [letter for letter in letters if letter.islower() and letter.upper() not in self.ids]

    def spelled(self, tokens: Iterable[int]) -> str:
        """With the space before the first word. The unknown token has no letters."""
        return "".join([self.piece(t) for t in tokens if t != self.unknown]).replace(WORD_START, " ")

    def piece(self, token: int) -> str:
        """Empty for the spare rows that some models have beyond their vocabulary."""
        return self.pieces[token] if token < len(self.pieces) else ""

    @cached_property
    def begins_word(self) -> Flags:
        return np.array([piece.startswith(WORD_START) for piece in self.pieces])

    def by_frequency(self) -> list[int]:
        """The ordinary tokens, commonest first, which is SentencePiece's own order."""
        pieces = self._splitter.id_to_piece(list(range(len(self._splitter))))
        return [self.ids[piece] for piece in pieces if piece in self.ids and piece not in _SPECIAL]

    def spelling(self, letters: str) -> list[int]:
        """The tokens that begin with `letters`, and those that `letters` begins with."""
        shorter = (letters[:end] for end in range(1, len(letters)))
        return [self.ids[piece] for piece in (*self._beginning_with(letters), *shorter) if piece in self.ids]

    def _beginning_with(self, letters: str) -> list[str]:
        ordered = self._ordered
        return ordered[bisect_left(ordered, letters) : bisect_left(ordered, letters + "\U0010ffff")]

    @cached_property
    def _ordered(self) -> list[str]:
        return sorted(self.ids.keys() - _SPECIAL)
