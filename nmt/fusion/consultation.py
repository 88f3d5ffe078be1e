"""Choosing a sentence's examples, and setting up its experts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lang.stems import stems
from nmt.engine.dialect import Dialect
from nmt.engine.translator import Job
from nmt.fusion.evidence import Experts
from nmt.fusion.examples import Example, ReadExample, by_sentence
from nmt.fusion.lm_expert import LmExpert
from nmt.fusion.memory_expert import MemoryExpert
from nmt.fusion.stale import NewSource

MAX_EXAMPLES = 20


@dataclass
class Consultation:
    job: Job
    dialect: Dialect
    read: Mapping[Example, ReadExample]
    """Holds this sentence's examples by the time that its experts are wanted."""
    lm: LmExpert | None = None

    @cached_property
    def source(self) -> NewSource:
        return NewSource(self.job.text, self.dialect)

    @cached_property
    def examples(self) -> list[Example]:
        """Newest first. A paragraph brings many, and each sentence takes those with its rarer words."""
        pool = [part for pair in self.job.examples for part in by_sentence(Example(*pair), self.dialect.pair)]
        return _most_useful(list(filter(_plausible, dict.fromkeys(pool))), self.job.text)

    def experts(self) -> Experts:
        read = [self.read[example] for example in self.examples if example in self.read]
        dialect, ids = self.dialect, self.dialect.target.ids
        pieces = map(dialect.source.piece, self.job.task.source[len(dialect.instruction) : -1])
        memory = MemoryExpert(self.source, read, dialect.start) if read else None
        return Experts({ids[piece] for piece in pieces if piece in ids}, memory, self.lm)


def _plausible(example: Example) -> bool:
    """Memories hold rows that are cut short or belong to another source, and those would be imitated."""
    shorter, longer = sorted(map(len, example))
    return any(map(str.isalpha, example.target)) and longer <= 4 * shorter + 10


def _most_useful(pool: Sequence[Example], text: str) -> list[Example]:
    wanted = set(stems(text))
    shared = {example: wanted.intersection(stems(example.source)) for example in pool}
    holders = Counter(stem for found in shared.values() for stem in found)
    worth = {
        example: sum(1 / holders[stem] for stem in sorted(found))
        for example, found in shared.items()
        if found
    }
    chosen = set(sorted(worth, key=lambda example: -worth[example])[:MAX_EXAMPLES])
    return [example for example in pool if example in chosen]
