"""A sentence as the model should read it, and the way back from what the model writes."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat

from lang.codes import Pair
from lang.folding import upper
from lang.numbers import Number, find_numbers, localising
from lang.rewriting import Edit, Rewritten, Span, blanked
from lang.typography import plain
from lang.verbatim import Verbatim, find_verbatim, without_verbatim
from nmt.engine.vocabulary import Vocabulary
from nmt.text.capitals import end_of_capitals, end_of_label, in_capitals, in_sentence_case
from nmt.text.stand_ins import StandIn, choose_stand_ins, straightened, touches_words

_STRAY_PLACEHOLDER = re.compile(r"%(?:\d+\$)?[hlz]*[a-zA-Z](?!\w)")


class Prepared:
    """One source sentence: in plain typography and ordinary case, with stand-ins."""

    def __init__(
        self, text: str, pair: Pair, source: Vocabulary, target: Vocabulary, from_program: bool = False
    ) -> None:
        self.pair, self.from_program, self._vocabularies = pair, from_program, (source, target)
        tidy = plain(text)
        self.plain = tidy.text
        tidy = tidy._replace(text=straightened(tidy.text, self._is_legible))
        words = without_verbatim(tidy.text, pair.source, from_program)
        end = end_of_capitals(words)
        recased = list(in_sentence_case(words[:end], pair.source, source.has_word))
        self._capitals, self._label_only = bool(recased), end < len(words)
        tidy = tidy.edited(recased)
        self.verbatim = find_verbatim(tidy.text, pair.source, from_program)
        chosen = choose_stand_ins(tidy.text, self.verbatim, self._is_legible)
        self._chosen = [stand_in for _, stand_in in chosen]
        self.stand_ins = {stand_in.word: stand_in for stand_in in self._chosen}
        self.source = _masked(tidy, chosen)
        """What the model reads."""

    @cached_property
    def numbers(self) -> list[Number]:
        """With spans in `source`."""
        return find_numbers(self.without_literals(self.source.text), self.pair)

    @cached_property
    def placeholders(self) -> list[Verbatim]:
        """Those that the model reads as they are, with spans in `source`."""
        return find_verbatim(self.source.text, self.pair.source, self.from_program) if self.verbatim else []

    def without_literals(self, text: str) -> str:
        """The model's text, of either side, with stand-ins and placeholders blanked out."""
        spans = [
            found.span() for one in self.stand_ins.values() if not one.is_name for found in one.find(text)
        ]
        return blanked(text, [*spans, *(span for span, _ in self.placeholders_in(text))])

    def placeholders_in(self, text: str) -> list[tuple[Span, str]]:
        """The source's own, and any other that a program would try to fill. `%5` and `50 %ige` are not."""
        own = {item.text for item in self.verbatim}
        if not own and "%" not in text:
            return []
        return [
            (item.span, item.text)
            for item in find_verbatim(text, self.pair.target, from_program=True)
            if item.text in own or _STRAY_PLACEHOLDER.match(text, item.span[0])
        ]

    def target(self, text: str) -> Rewritten:
        """A translation of this sentence, or the beginning of one, as the model would write it."""
        found = plain(text)
        if self._capitals:
            language, has_word = self.pair.target, self._vocabularies[1].has_word
            words = without_verbatim(found.text, language, self.from_program)
            found = found.edited(in_sentence_case(words[: end_of_capitals(words)], language, has_word))
        return self._with_stand_ins(found)

    def completed(self, prefix: str) -> str:
        """A prefix that ends inside something that has a stand-in, with the rest of that."""
        for stand_in in self.stand_ins.values() if prefix else ():
            original = stand_in.original
            for typed in range(len(original) - 1, 0, -1) if original not in prefix else ():
                # A few plain letters could begin any word.
                telling = typed > 3 or not (original[:typed].isascii() and original[:typed].isalnum())
                if telling and prefix.endswith(original[:typed]):
                    return prefix + original[typed:]
        return prefix

    def term(self, text: str) -> str:
        """A target term as the model can write it. Any stand-in that it needs is put back with the rest."""
        knows = self._vocabularies[1].knows
        found = self._with_stand_ins(plain(text))
        found = found._replace(text=straightened(found.text, knows))
        chosen = choose_stand_ins(found.text, [], knows, " ".join([self.source.text, *self.stand_ins]))
        self.stand_ins |= {stand_in.word: stand_in._replace(required=False) for _, stand_in in chosen}
        return _masked(found, chosen).text.strip()

    def restored(self, output: str, typed: int = 0) -> Rewritten:
        """The model's text as the user should have it, without its first `typed` characters."""
        words, language = self.without_literals(output), self.pair.target
        edits = [*localising(self.numbers, words, language), *self._originals(output)]
        if self._capitals:
            end = end_of_label(words) if self._label_only else len(words)
            names = {one.original for one in self.stand_ins.values() if one.is_name}
            edits = [(s, upper(new, language) if new in names and s[1] <= end else new) for s, new in edits]
            edits += in_capitals(blanked(words, [(0, typed), *(span for span, _ in edits)])[:end], language)
        return Rewritten.of(output).edited([((0, typed), ""), *(e for e in edits if e[0][0] >= typed)])

    def _with_stand_ins(self, found: Rewritten) -> Rewritten:
        for stand_in in sorted(self.stand_ins.values(), key=lambda one: -len(one.original)):
            pattern = r"(?<!\w)" * stand_in.is_name + re.escape(stand_in.original)
            found = _masked(found, [(copy.span(), stand_in) for copy in re.finditer(pattern, found.text)])
        return found

    def _originals(self, output: str) -> Iterator[Edit]:
        for word, last in self.stand_ins.items():
            # Each is spaced as its counterpart in the source was.
            alike = chain((one for one in self._chosen if one.word == word), repeat(last))
            for found, stand_in in zip(last.find(output), alike, strict=False):
                start, end = found.span()
                if stand_in.joins_left and re.fullmatch(r"\w ", output[max(0, start - 2) : start]):
                    yield (start - 1, start), ""
                yield (start, end), stand_in.original
                # Models often leave a space between a strange word and the full stop.
                stray = re.fullmatch(r" [.,]\s?", output[end : end + 3])
                if stray or (stand_in.joins_right and re.fullmatch(r" \w", output[end : end + 2])):
                    yield (end, end + 1), ""

    def _is_legible(self, character: str) -> bool:
        """A letter need only be read, since its word is translated. Anything else must be written too."""
        source, target = self._vocabularies
        return source.knows(character) and (character.isalpha() or target.knows(character))


def _masked(found: Rewritten, chosen: Sequence[tuple[Span, StandIn]]) -> Rewritten:
    """A numbered stand-in is parted from any word that its original touches."""

    def spaced(start: int, end: int, stand_in: StandIn) -> str:
        left, right = (
            not stand_in.is_name and touches for touches in touches_words(found.text, (start, end))
        )
        return " " * left + stand_in.word + " " * right

    return found.edited((span, spaced(*span, stand_in)) for span, stand_in in chosen)
