"""How one model wants one language pair spelled out."""

from collections.abc import Sequence
from dataclasses import dataclass

from lang.codes import Pair
from lang.rewriting import Rewritten
from nmt.engine.search import Task
from nmt.engine.vocabulary import WORD_START, Encoded, Vocabulary
from nmt.text.preparation import Prepared


@dataclass(frozen=True)
class Dialect:
    pair: Pair
    source: Vocabulary
    target: Vocabulary
    instruction: Sequence[int]
    """Before each sentence: T5's prompt, or the `>>pan<<` of a Marian model with several targets."""
    start: int
    end: int
    max_length: int
    """Of either side, in tokens."""

    def prepare(self, sentence: str, from_program: bool = False) -> Prepared:
        return Prepared(sentence, self.pair, self.source, self.target, from_program)

    def encode_pair(self, source: str, target: str) -> tuple[Encoded, Encoded]:
        """What the model should read and write for a sentence and its translation, prepared as a new
        source would be. Spans count in the given texts."""
        prepared = self.prepare(source)
        return _encoded(self.source, prepared.source), _encoded(self.target, prepared.target(target))

    def translating(self, source: Sequence[int], prefix: str = "", heads: Sequence[int] = ()) -> Task | None:
        """None if the prefix leaves no room for more."""
        forced, letters = self._split(prefix)
        longest = min(3 * len(source) + 10 + len(letters), self.max_length - len(forced) - 1)
        return self._task(source, forced, longest, heads, letters) if longest > 0 else None

    def reading(self, source: Sequence[int], target: Sequence[int], heads: Sequence[int]) -> Task | None:
        """A task that only reads a given translation, for its attention. None if a side does not fit."""
        room = self.max_length - len(self.instruction) - 2
        return (
            self._task(source, target, 1, heads)
            if 0 < len(source) <= room and 0 < len(target) <= room
            else None
        )

    def _task(
        self,
        source: Sequence[int],
        forced: Sequence[int],
        longest: int,
        heads: Sequence[int],
        letters: str = "",
    ) -> Task:
        return Task(
            source=[*self.instruction, *source, self.end],
            forced=[self.start, *forced],
            end=self.end,
            target=self.target,
            max_length=longest,
            min_length=0 if forced or letters else 1,
            letters=letters,
            heads=heads,
        )

    def _split(self, prefix: str) -> tuple[list[int], str]:
        """The prefix as tokens, but for its last word: that may be unfinished, and a whole word is often
        cut into other pieces than its beginning would be."""
        ids = self.target.encode(prefix).ids
        if ids and prefix[-1].isspace():
            return ids, WORD_START
        cut = len(ids)
        while cut and ids[cut - 1] != self.target.unknown:
            cut -= 1
            if self.target.piece(ids[cut]).startswith(WORD_START):
                break
        return ids[:cut], "".join(map(self.target.piece, ids[cut:]))


def _encoded(vocabulary: Vocabulary, rewritten: Rewritten) -> Encoded:
    ids, spans = vocabulary.encode(rewritten.text)
    return Encoded(ids, list(map(rewritten.origin, spans)))
