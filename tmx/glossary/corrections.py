"""The corrections that translators keep making, and the source term behind each.

A phrase that post-editors keep bringing in is paired with the source phrase that goes with it most closely
in all the segments, edited or not. The closest pairs claim their words first.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Indel

from lang.codes import Pair
from lang.inflection import is_conjugated
from lang.terms import uses_term
from tmx.glossary.phrases import Phrase, Texts, parts

_OFTEN = 5
"""Segments. Fewer corrections could be chance, so more is asked of them."""
_LEAST_DICE, _LEAST_DICE_IF_OFTEN = 0.6, 0.4
_WORD_BONUS = 0.1
"""Added to Dice's coefficient, so that `blood pressure` is listed rather than `pressure`."""
_SHOWN_MT = 3


class Edit(NamedTuple):
    source: str
    mt: str
    target: str


class Correction(NamedTuple):
    source: str
    target: str
    mt: str
    """What it replaced, the commonest first: `entries; entrances`."""
    corrected: int
    """In this many segments."""
    segments: int
    """That have the source term."""


class _Candidate(NamedTuple):
    dice: float
    source: Phrase
    target: Phrase
    corrected: set[int]
    kept: list[str]
    """The target's words of meaning that the MT mostly had too."""


def recurring_corrections(edits: Sequence[Edit], pair: Pair, least: int) -> list[Correction]:
    """Those made in at least `least` segments, the commonest first."""
    return sorted(_Edits(edits, pair, least).corrections(), key=lambda one: (-one.corrected, one.source))


class _Edits:
    def __init__(self, edits: Sequence[Edit], pair: Pair, least: int) -> None:
        self._edits, self._pair, self._least = edits, pair, least
        self._sources = Texts([edit.source for edit in edits], pair.source)
        # One body of text, so that both have the same lemmas. An edit's MT is at its index plus `_mt`.
        self._targets = Texts([edit.target for edit in edits] + [edit.mt for edit in edits], pair.target)
        self._mt = len(edits)
        self._edited = set(range(len(edits)))

    def corrections(self) -> Iterator[Correction]:
        claimed: set[tuple[int, tuple[bool, str]]] = set()
        for _, source, target, corrected, _kept in sorted(_general(self._candidates()), key=self._rank):
            lemmas = [(True, lemma) for lemma in source] + [(False, lemma) for lemma in target]
            words = {index: {(index, lemma) for lemma in lemmas} for index in corrected}
            free = [index for index in sorted(corrected) if claimed.isdisjoint(words[index])]
            if len(free) >= max(self._least, len(corrected) / 2):
                claimed.update(*words.values())
                if correction := self._described(source, target, corrected):
                    yield correction

    def _candidates(self) -> Iterator[_Candidate]:
        brought_in: defaultdict[Phrase, set[int]] = defaultdict(set)
        for index in range(len(self._edits)):
            for phrase, _ in self._new_phrases(index, index + self._mt):
                brought_in[phrase].add(index)
        for target, indexes in brought_in.items():
            if len(indexes) < self._least:
                continue
            in_mt = Counter(lemma for i in indexes for lemma in set(self._targets.lemmas[i + self._mt]))
            kept = [one for one in target if 2 * in_mt[one] > len(indexes) and self._targets.size((one,))]
            near = Counter(phrase for i in indexes for phrase in {one for one, _ in self._sources.phrases(i)})
            for source, count in near.items():
                if count < max(self._least, len(indexes) / 4) or not self._could_be_term(source):
                    continue
                dice = self._dice(source, target)
                if dice < (_LEAST_DICE_IF_OFTEN if count >= _OFTEN else _LEAST_DICE):
                    continue
                if any(self._is_copied(lemma, indexes) for lemma in source if lemma not in target):
                    continue
                # `konjestif` goes with `congestive heart failure`, but only for the word that nobody changed.
                is_shorter = self._sources.size(source) < self._targets.size(target)
                if not (is_shorter and any(self._dice(source, (one,)) > dice - _WORD_BONUS for one in kept)):
                    yield _Candidate(dice, source, target, indexes & self._sources.containing(source), kept)

    def _is_copied(self, lemma: str, indexes: set[int]) -> bool:
        """A name that stands in the translations as it is has been accounted for."""
        return indexes <= self._targets.containing((lemma,))

    def _dice(self, source: Phrase, target: Phrase) -> float:
        """Dice's coefficient of their segments: 1 if they always come together."""
        with_source = self._sources.containing(source)
        with_target = self._targets.containing(target) & self._edited
        return 2 * len(with_source & with_target) / (len(with_source) + len(with_target))

    def _new_phrases(self, index: int, other: int) -> Iterator[tuple[Phrase, range]]:
        """Those with a word of meaning that the other text lacks, not just moved or inflected."""
        texts = self._targets
        old = set(texts.lemmas[other])
        words = zip(texts.words[index], texts.lemmas[index], strict=True)
        if new := {lemma for word, lemma in words if lemma not in old and texts.bears_meaning(word)}:
            yield from (
                (phrase, place) for phrase, place in texts.phrases(index) if not new.isdisjoint(phrase)
            )

    def _ends_in_verb(self, source: Phrase) -> bool:
        return is_conjugated(source[-1], self._pair.source)

    def _could_be_term(self, source: Phrase) -> bool:
        """One form of a verb can be forced only on English, which hardly conjugates."""
        return not self._ends_in_verb(source) or (len(source) == 1 and self._pair.target == "en")

    def _rank(self, candidate: _Candidate) -> tuple[float | Phrase, ...]:
        """Where the counts cannot tell: nouns, all that was changed, the longest phrases, the nearest."""
        dice, source, target, corrected, kept = candidate
        distance = sum(
            abs(_centre(self._sources, index, source) - _centre(self._targets, index, target))
            for index in corrected
        )
        sizes = self._sources.size(source), self._targets.size(target)
        is_loose = not self._sources.is_compact(source, min(corrected))
        shape = self._ends_in_verb(source), len(kept) - sizes[1], is_loose, -sum(sizes)
        closeness = dice + _WORD_BONUS * (1 if is_loose else min(sizes))
        return -closeness, -len(corrected), *shape, distance, source, target

    def _described(self, source: Phrase, target: Phrase, indexes: set[int]) -> Correction | None:
        """None unless something else stood there: a term that was only left out needs no glossary."""
        wanted = self._targets.dictionary_form(target, indexes)
        corrected = [
            i for i in sorted(indexes) if not uses_term(self._edits[i].mt, wanted, self._pair.target)
        ]
        with_source = self._sources.containing(source)
        removed = {index: dict(self._new_phrases(index + self._mt, index)) for index in corrected}
        often = Counter(phrase for phrases in removed.values() for phrase in phrases)
        said: defaultdict[Phrase, list[int]] = defaultdict(list)
        for index in corrected:
            if phrase := self._replaced(index, target, removed[index], often, len(corrected)):
                said[phrase].append(index + self._mt)
        commonest = sorted(said, key=lambda phrase: -len(said[phrase]))[:_SHOWN_MT]
        repeats = len(said[commonest[0]]) if commonest else 0
        # The MT makes one mistake again and again, or else is mostly wrong in some way.
        same_mistake = repeats >= max(2, len(corrected) / 3, min(len(with_source) / 4, _OFTEN))
        mostly_wrong = 2 * sum(map(len, said.values())) > len(with_source)
        if len(corrected) < self._least or not (same_mistake or mostly_wrong):
            return None
        commonest = [phrase for phrase in commonest if 4 * len(said[phrase]) >= repeats]
        term = self._sources.dictionary_form(source, with_source)
        mt = "; ".join(
            self._targets.writings(phrase, said[phrase]).most_common(1)[0][0] for phrase in commonest
        )
        return Correction(term, wanted, mt, len(corrected), len(with_source))

    def _replaced(
        self, index: int, target: Phrase, removed: dict[Phrase, range], often: Counter[Phrase], edits: int
    ) -> Phrase | None:
        """The MT's own words for the term: those in its place, or else those that often go."""
        place = self._targets.place(index, target)
        start, end = 0, len(self._targets.lemmas[index + self._mt])
        for kept in Indel.opcodes(self._targets.lemmas[index], self._targets.lemmas[index + self._mt]):
            shift = kept.dest_start - kept.src_start
            if kept.tag == "equal" and kept.src_start < place.start:
                start = min(kept.src_end, place.start) + shift
            if kept.tag == "equal" and kept.src_end > place.stop:
                end = min(end, max(kept.src_start, place.stop) + shift)
        in_place = [phrase for phrase, at in removed.items() if start <= at.start and at.stop <= end]
        if in_place and end - start <= len(target) + 2:
            likely = in_place
        else:
            likely = [phrase for phrase in removed if often[phrase] > max(1, edits / 3)]
        most = max((often[phrase] for phrase in likely), default=0)
        usual = [phrase for phrase in likely if 3 * often[phrase] >= 2 * most]

        def rank(phrase: Phrase) -> tuple[bool, int]:
            is_whole = phrase in in_place and most > 1
            return phrase in in_place, len(phrase) if is_whole else -abs(len(phrase) - len(target))

        return max(usual, key=rank, default=None)


def _general(candidates: Iterable[_Candidate]) -> list[_Candidate]:
    """Without special cases of a far commoner correction: `aortic valve` beside `valve`."""
    found = list(candidates)
    by_source: defaultdict[Phrase, list[set[int]]] = defaultdict(list)
    by_target: defaultdict[Phrase, list[set[int]]] = defaultdict(list)
    for one in found:
        by_source[one.source].append(one.corrected)
        by_target[one.target].append(one.corrected)

    def is_special(one: _Candidate) -> bool:
        related = [by_source[part] for part in parts(one.source)] + [
            by_target[part] for part in parts(one.target)
        ]
        return any(
            2 * len(other) > 3 * len(one.corrected) and one.corrected <= other for other in chain(*related)
        )

    return [one for one in found if not is_special(one)]


def _centre(texts: Texts, index: int, phrase: Phrase) -> float:
    place = texts.place(index, phrase)
    return (place.start + place.stop) / 2 / len(texts.lemmas[index])
