"""METEOR as Sel and Hanbay give it (Applied Sciences 12(22), 2022, equations 15 to 19)."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import snowballstemmer
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from lang.folding import lower
from nmt.metrics.alignment import align, count_chunks
from nmt.metrics.wordnet import WordNet

# fmt: off
_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil",
    "tr": "turkish", "yi": "yiddish",
}
# fmt: on


@dataclass(frozen=True, slots=True)
class MeteorCounts:
    matches: int = 0
    chunks: int = 0
    candidate_length: int = 0
    reference_length: int = 0

    @property
    def score(self) -> float:
        """0-100."""
        if not self.matches:
            return 0.0
        precision = self.matches / self.candidate_length
        recall = self.matches / self.reference_length
        mean = 10 * precision * recall / (recall + 9 * precision)
        penalty = 0.5 * (self.chunks / self.matches) ** 3
        return 100 * mean * (1 - penalty)

    def __add__(self, other: Self) -> "MeteorCounts":
        return MeteorCounts(
            self.matches + other.matches,
            self.chunks + other.chunks,
            self.candidate_length + other.candidate_length,
            self.reference_length + other.reference_length,
        )


class Meteor:
    """Words match when they are the same but for case, have the same stem, or are synonyms."""

    def __init__(self, language: str = "en", wordnet: WordNet | None = None) -> None:
        self.language = language.partition("-")[0]
        algorithm = _STEMMERS.get(self.language)
        self._stemmer = snowballstemmer.stemmer(algorithm) if algorithm else None
        self._wordnet = wordnet
        self._tokenize = Tokenizer13a()
        self._known: dict[str, set[Hashable]] = {}
        self.stages = ["exact", *["stem"] * bool(algorithm), *["synonym"] * bool(wordnet)]

    def count(self, candidate: str, reference: str) -> MeteorCounts:
        words, goal = self._words(candidate), self._words(reference)
        places = defaultdict(list)
        for place, word in enumerate(goal):
            for key in self._keys(word):
                places[key].append(place)
        options = {
            word: frozenset(at for key in self._keys(word) for at in places[key]) for word in set(words)
        }
        alignment = align([options[word] for word in words])
        return MeteorCounts(len(alignment), count_chunks(alignment), len(words), len(goal))

    def _words(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFC", text)
        return self._tokenize(lower(text, self.language)).split()

    def _keys(self, word: str) -> set[Hashable]:
        """Two words match when they share a key. The same words have the same stem."""
        if word not in self._known:
            stem = self._stemmer.stemWord(word) if self._stemmer else word
            self._known[word] = {stem or word, *(self._wordnet.synsets(word) if self._wordnet else ())}
        return self._known[word]
