"""The phrases of a body of text, counted whatever their inflection."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from lang.function_words import is_function_word
from lang.inflection import base_forms, spelling
from lang.terms import token_pattern

Phrase = tuple[str, ...]
"""The lemmas of its words."""

_LONGEST_PHRASE = 4
_SENTENCE_ENDS = (".", "!", "?", ":")
_TURKISH_CASE = re.compile("(?:...[dt][ae](?:n|ki)?|yl[ae]|[ıiuü]n[ae]|l[ae]r[aeıi]n?)$")
_TURKISH_SUFFIX = re.compile("...(?:(?:ğ|[aeıiuü]s|l[ae]r)[ıiuü](?:n.*)?|l[ae]r(?:[ae]|d[ae]n?)?)$")
_HALF_A_SUFFIX = re.compile("[aeıiuü][nsy]$")


class Texts:
    """Texts in one language. They serve as their own dictionary: a lemma is the form that explains most."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._texts = texts
        self._language = language.partition("-")[0]
        self._tokens = token_pattern(language)
        shared: dict[str, str] = {}
        self.words = [[shared.setdefault(w, w) for w in self._tokens.findall(text)] for text in texts]
        self._spelt = {word: spelling(word, self._language) for word in shared}
        self._usual = self._usual_writings()
        lemma = self._lemmas()
        self.lemmas = [tuple(lemma[word] for word in words) for words in self.words]
        self._containing: defaultdict[str, set[int]] = defaultdict(set)
        for index, lemmas in enumerate(self.lemmas):
            for one in lemmas:
                self._containing[one].add(index)
        self._found: dict[Phrase, set[int]] = {}

    def phrases(self, index: int) -> Iterator[tuple[Phrase, range]]:
        """Runs of words that could be a term, each with its place in the text."""
        words, lemmas = self.words[index], self.lemmas[index]
        bears_meaning = [self.bears_meaning(word) for word in words]
        for start in range(len(words)):
            for end in range(start, min(start + _LONGEST_PHRASE, len(words))) if bears_meaning[start] else ():
                if not words[end][0].isalpha():
                    break
                if bears_meaning[end]:
                    yield lemmas[start : end + 1], range(start, end + 1)

    def bears_meaning(self, word: str) -> bool:
        return word[0].isalpha() and not is_function_word(self._spelt[word], self._language)

    def size(self, phrase: Phrase) -> int:
        """In words of meaning."""
        return sum(not is_function_word(lemma, self._language) for lemma in phrase)

    def containing(self, phrase: Phrase) -> set[int]:
        if phrase not in self._found:
            with_all = set.intersection(*sorted((self._containing[lemma] for lemma in phrase), key=len))
            self._found[phrase] = {i for i in with_all if len(phrase) == 1 or self.place(i, phrase)}
        return self._found[phrase]

    def place(self, index: int, phrase: Phrase) -> range:
        """The first, or an empty one."""
        lemmas, size = self.lemmas[index], len(phrase)
        starts = (at for at, lemma in enumerate(lemmas) if lemma == phrase[0])
        return next((range(at, at + size) for at in starts if lemmas[at : at + size] == phrase), range(0))

    def is_compact(self, phrase: Phrase, index: int) -> bool:
        """Whether nothing but `of` parts its words: a case ending does in `çalışmada çeşitleme`."""
        inner = (self._spelt[self.words[index][at]] for at in self.place(index, phrase)[:-1])
        has_case = self._language == "tr" and any(map(_TURKISH_CASE.search, inner))
        return self.size(phrase) + phrase.count("of") == len(phrase) and not has_case

    def writings(self, phrase: Phrase, indexes: Iterable[int]) -> Counter[str]:
        """As these texts have it, but without a capital that it owes to beginning a sentence."""
        found: Counter[str] = Counter()
        for index in sorted(indexes):
            text, place = self._texts[index], self.place(index, phrase)
            tokens = list(self._tokens.finditer(text))
            first, last = tokens[place[0]], tokens[place[-1]]
            begins = not place[0] or tokens[place[0] - 1][0] in _SENTENCE_ENDS
            head = self._usual[self._spelt[first[0]]] if begins else first[0]
            found[" ".join((head + text[first.end() : last.end()]).split())] += 1
        return found

    def dictionary_form(self, phrase: Phrase, indexes: Iterable[int]) -> str:
        """How a glossary would write the phrase that these texts have."""
        ending = phrase[-1]
        if len(phrase) == 1:
            return self._usual.get(ending, ending)
        writings = self.writings(phrase, indexes)
        lasts = {writing: self._tokens.findall(writing)[-1] for writing in writings}
        if self._language == "tr":
            # A compound keeps its possessive: `kalp yetmezliği`.
            bases = Counter(
                base for one in writings.elements() for base in self._noun_bases(lasts[one], True)
            )
            usual = (base for base in bases if base != ending and 2 * bases[base] > writings.total())
            possessed = (base for base in usual if base[-1] in "ıiuü" and ending in self._noun_bases(base))
            ending = min(possessed, key=lambda base: (base not in self._usual, len(base)), default=ending)
        bare = [one for one in writings.elements() if self._spelt[lasts[one]] == ending]
        best = Counter(bare or writings).most_common(1)[0][0]
        if bare or self._language != "tr":
            return best
        return best.removesuffix(lasts[best]) + self._usual.get(ending, ending)

    def _noun_bases(self, word: str, in_phrase: bool = False) -> list[str]:
        return [base for base, verbal in base_forms(word, self._language, in_phrase).items() if not verbal]

    def _usual_writings(self) -> dict[str, str]:
        inside = Counter(
            word for words in self.words for before, word in pairwise(words) if before not in _SENTENCE_ENDS
        )
        usual: dict[str, str] = {}
        for word, _ in inside.most_common():
            usual.setdefault(self._spelt[word], word)
        for word, spelt in self._spelt.items():
            keeps_capital = self._language == "de" or not word.istitle()
            usual.setdefault(spelt, word if keeps_capital else spelt[0] + word[1:])
        return usual

    def _lemmas(self) -> dict[str, str]:
        bases = {word: self._noun_bases(word) for word in self._spelt}
        forms = {spelt: bases[word] for word, spelt in self._spelt.items()}
        explained = Counter(base for own in forms.values() for base in own)

        is_turkish = self._language == "tr"

        def rank(base: str) -> tuple[int, ...]:
            seen = base in self._usual
            # A Turkish root may never occur bare. If it does not, it ends in no softened consonant.
            possible = seen or (is_turkish and len(base) > 3 and base[-1] not in "bcdgğ")
            possible = possible and not is_function_word(base, self._language)
            suffixed = is_turkish and bool(_TURKISH_SUFFIX.search(base))
            return possible, explained[base], not suffixed, seen, not _HALF_A_SUFFIX.search(base), len(base)

        return {
            word: max(own, key=rank) if self.bears_meaning(word) else self._spelt[word]
            for word, own in bases.items()
        }


def parts(phrase: Phrase) -> list[Phrase]:
    """Every run of its words, itself included."""
    return [phrase[start:end] for end in range(len(phrase) + 1) for start in range(end)]
