"""New contexts for rare words (Fadaee et al. 2017; Jolly and Agrawal 2020).

A masked language model finds a common word whose place a rare one could take. The word tables say which
word of the other side translates the common one, and what to put there instead.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lang.codes import Pair
from lang.facts import is_negation, is_number
from lang.folding import fold_case, lower, upper
from lang.function_words import is_function_word
from lang.inflection import spelling
from nmt.corpus.synthetic import Synthetic, traces
from nmt.corpus.word_links import Link, Worded, WordLinks
from nmt.corpus.words import plain_word
from nmt.lm.reader import LanguageModel
from nmt.progress import Progress

_FEWEST_WORDS = 3
"""Of a text in which a word is replaced. In a shorter one nearly any word fits."""
_LOWEST_SURENESS = 0.02
_LOWEST_FIT, _MOST_FOR_A_PLACE = 5e-4, 2
_PATIENCE = 2000
"""So many pairs in a row without a place for any word end the search."""


@dataclass(frozen=True)
class SubstitutionOptions:
    pairs: int = 10_000
    rare: int = 5
    """A word is rare if the corpus has it at most this often."""
    uses: int = 10
    """The most new pairs for one rare word."""
    seed: int = 0


class RareWord(NamedTuple):
    word: str
    translation: str
    """Both as they are written inside a sentence."""
    sureness: float
    seen_in: tuple[Worded, Worded]


class Substituted(NamedTuple):
    pair: Synthetic
    word: str
    cost: float
    """The language model's loss on the word in its place, in nats."""


class Substitution:
    """The language model reads the first side of the pairs, and of `languages`."""

    def __init__(
        self,
        pairs: Sequence[tuple[str, str]],
        languages: Pair,
        options: SubstitutionOptions,
        progress: Progress,
    ) -> None:
        progress("Learning the word tables", 0, 1)
        self._pairs, self._languages, self._options = set(pairs), languages, options
        self._counts = Counter(key for own, _ in self._pairs for key in Worded.of(own).keys)
        self._links = WordLinks(sorted(self._pairs), random.Random(options.seed))
        self.rare_words = self._rare_words(partial(progress, "Translating rare words"))

    def made(self, lm: LanguageModel, progress: Callable[[int, int], object]) -> list[Substituted]:
        """The lowest cost first. Only a word that is one token to the language model can be placed."""
        usable = [
            (rare, token) for rare in self.rare_words if (token := lm.whole_word(rare.word)) is not None
        ]
        tokens, room = np.array([token for _, token in usable]), np.full(len(usable), self._options.uses)
        found: dict[tuple[str, str], Substituted] = {}
        most, fruitless = min(self._options.pairs, int(room.sum())), 0
        for read, (own, other) in enumerate(self._links.known):
            if len(found) >= most or fruitless >= _PATIENCE:
                break
            progress(max(len(found), most * read // len(self._links.known)), most)
            if not (places := self._places(own, other)):
                continue
            fruitless += 1
            for here, chances in lm.chances(own.written, list(places)).items():
                fits = chances[tokens] * (room > 0)
                for best in np.argsort(-fits)[:_MOST_FOR_A_PLACE]:
                    rare = usable[best][0]
                    if fits[best] < _LOWEST_FIT:
                        break
                    pair = self._changed(own, other, places[here], rare)
                    if pair and pair[:2] not in found and pair[:2] not in self._pairs:
                        found[pair[:2]] = Substituted(pair, rare.word, -float(np.log(fits[best])))
                        room[best], fruitless = room[best] - 1, 0
        return sorted(found.values(), key=lambda one: one.cost)[:most]

    def _rare_words(self, progress: Callable[[int, int], object]) -> list[RareWord]:
        """Each with its surest translation."""
        best: dict[str, RareWord] = {}
        for done, pair in enumerate(self._links.known):
            progress(done, len(self._links.known))
            own, other = pair
            if not any(map(self._is_rare, own.keys)):
                continue
            for here, there, sureness in self._sure_links(own, other):
                key = own.keys[here]
                if self._is_rare(key) and (key not in best or sureness > best[key].sureness):
                    words = map(_inside_a_sentence, pair, (here, there), self._languages)
                    best[key] = RareWord(next(words), next(words), sureness, pair)
        return list(best.values())

    def _places(self, own: Worded, other: Worded) -> dict[int, Link]:
        if len(own.keys) < _FEWEST_WORDS:
            return {}
        # A word that stands twice would be changed once, and the sentence would lose its sense.
        return {
            link.own: link
            for link in self._sure_links(own, other)
            if not self._is_rare(key := own.keys[link.own]) and own.keys.count(key) == 1
        }

    def _sure_links(self, own: Worded, other: Worded) -> Iterator[Link]:
        """Of words with a meaning of their own. The other side's grammar hangs on the rest."""
        language = self._languages.source
        for link in self._links.of(own, other):
            word = plain_word(own.written[link.own])
            grammar = is_function_word(spelling(word, language), language) or is_negation(word, language)
            if (
                link.sureness >= _LOWEST_SURENESS
                and len(word) > 2
                and not (grammar or is_number(word, language))
            ):
                yield link

    def _is_rare(self, key: str) -> bool:
        return self._counts[key] <= self._options.rare

    def _changed(self, own: Worded, other: Worded, link: Link, rare: RareWord) -> Synthetic | None:
        if (own, other) == rare.seen_in or fold_case(rare.word) in own.keys:
            return None
        return Synthetic(
            _with_word(own, link.own, rare.word, self._languages.source),
            _with_word(other, link.other, rare.translation, self._languages.target),
            traces(*(" ".join(text.written) for text in (own, other, *rare.seen_in))),
        )


def _inside_a_sentence(text: Worded, place: int, language: str) -> str:
    """A capital is the word's own, unless it begins the text or all of the text has them."""
    word = plain_word(text.written[place])
    borrowed = place == 0 or not any(map(str.islower, text.written))
    return lower(word, language) if borrowed and word.istitle() else word


def _with_word(text: Worded, place: int, word: str, language: str) -> str:
    """In the old word's capitals, and with its punctuation."""
    written, old = text.written.copy(), plain_word(text.written[place])
    if old.isupper() and " ".join(written).isupper():
        word = upper(word, language)
    elif old[0].isupper() and (place == 0 or old.istitle()):
        word = upper(word[0], language) + word[1:]
    written[place] = written[place].replace(old, word, 1)
    return " ".join(written)
