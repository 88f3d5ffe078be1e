"""Choosing what a retraining learns from, and what it is judged by."""

import random
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from nmt.corpus.filters import fault_of_size
from nmt.corpus.synthetic import Synthetic, without_leaks
from nmt.engine.dialect import Dialect
from nmt.engine.translator import Request, Translator
from nmt.fusion.examples import Example, by_sentence
from nmt.metrics.ter import count_edits, is_quick
from nmt.training.batches import Sample
from nmt.training.general_text import GeneralText
from nmt.training.recipe import weight_for
from nmt.training.screening import EDITED, Fault, screen
from nmt.training.splitting import split
from tmx.placement import model_text
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.memories import Memory
from tmx.store.retraining.training_data import current_ids
from tmx.store.retraining.versions import Learned
from tmx.store.searching import pairs_by_id

MOST_NEW = 2000
"""Of a larger memory, each run takes the newest that are still to be learned."""
_NEW_FOR_EACH_OLD, _NEW_FOR_EACH_GENERAL = 3, 6
_SYNTHETIC_WEIGHT = 0.5


class Translated(NamedTuple):
    id: int
    source: Segment
    target: Segment

    @property
    def example(self) -> Example:
        return Example(model_text(self.source), model_text(self.target))


@dataclass(frozen=True)
class Stock:
    """A memory's current translations, oldest first."""

    new: list[Translated]
    learned: list[Translated]
    """All that the model in service or its gate was trained on, also what has been corrected since."""
    worth_rehearsing: Set[int]
    synthetic: Sequence[Synthetic] = ()
    """From elsewhere than the memory, the best first."""


@dataclass(frozen=True)
class Material:
    set_aside: dict[int, Fault]
    training: list[Translated]
    gate: list[Translated]
    held_out: list[Translated]
    rehearsed: int
    """How many old pairs are gone over again."""
    general: int
    synthetic: int
    samples: list[Sample]
    checks: list[Sample]
    plain_ter: float
    """The mean of the training pairs'."""


def take_stock(store: Store, memory: Memory, known: Learned, synthetic: Sequence[Synthetic] = ()) -> Stock:
    def read(ids: Sequence[int]) -> list[Translated]:
        pairs = pairs_by_id(store, ids)
        return [Translated(entry_id, *pairs[entry_id]) for entry_id in ids if entry_id in pairs]

    current = current_ids(store, memory)
    new = read([entry_id for entry_id in current if entry_id not in known.trained_on][-2 * MOST_NEW :])
    learned = read(sorted(known.trained_on | known.gate_fitted_on))
    worded = [pair for pair in new if not fault_of_size(*pair.example, EDITED)]
    return Stock(worded[-MOST_NEW:], learned, known.trained_on & set(current), synthetic)


def choose(
    stock: Stock, general: GeneralText, plain: Translator, progress: Callable[[int, int], object]
) -> Material:
    """`plain` is the base model alone."""
    sources, targets = zip(*(pair.example for pair in stock.new), strict=True)
    everyday = general.rehearsed[: len(sources) // _NEW_FOR_EACH_GENERAL]
    asked = [*sources, *(sentence.source for sentence in everyday if sentence.reference is None)]
    drafts = dict(
        zip(asked, (t.text for t in plain.translate(list(map(Request, asked)), progress)), strict=True)
    )

    faults = screen(sources, targets, [drafts[source] for source in sources], plain.dialect.pair)
    usable = [pair for pair, fault in zip(stock.new, faults, strict=True) if not fault]
    learned = [sentence for pair in stock.learned for sentence in _sentences(pair, plain.dialect)]
    parts = split([_sentences(pair, plain.dialect) for pair in usable], learned)
    training, gate, held_out = ([usable[index] for index in part] for part in parts)

    distances = [_distance(drafts[pair.example.source], pair.example.target) for pair in training]
    weights = list(map(weight_for, distances))
    usual = fmean(weights or [1])
    old = [pair for pair in stock.learned if pair.id in stock.worth_rehearsing]
    old = random.Random(len(old)).sample(old, min(len(old), len(training) // _NEW_FOR_EACH_OLD))
    weighted = [(pair.example, weight / usual) for pair, weight in zip(training, weights, strict=True)]
    weighted += [(pair.example, 1.0) for pair in old]
    weighted += [(Example(source, reference or drafts[source]), 1.0) for source, reference in everyday]
    synthetic = _harmless(stock.synthetic, gate + held_out, general, plain.dialect)[: len(training)]
    weighted += [(Example(pair.source, pair.target), _SYNTHETIC_WEIGHT) for pair in synthetic]
    set_aside = {pair.id: fault for pair, fault in zip(stock.new, faults, strict=True) if fault}
    checks = samples_of(((pair.example, 1.0) for pair in gate), plain.dialect)
    return Material(
        set_aside,
        training,
        gate,
        held_out,
        len(old),
        len(everyday),
        len(synthetic),
        samples_of(weighted, plain.dialect),
        checks,
        fmean(distances or [0]),
    )


def _harmless(
    synthetic: Sequence[Synthetic], judged: Sequence[Translated], general: GeneralText, dialect: Dialect
) -> list[Synthetic]:
    """Those that give away nothing on which the new model is tried."""
    secrets = [text for pair in judged for text in (pair.example, *by_sentence(pair.example, dialect.pair))]
    secrets += [Example(source, reference or source) for source, reference in general.tested]
    return without_leaks(synthetic, secrets)


def samples_of(weighted: Iterable[tuple[Example, float]], dialect: Dialect) -> list[Sample]:
    """Sentence by sentence, as the model translates, without those too long for it."""
    samples = []
    for example, weight in weighted:
        for sentence in by_sentence(example, dialect.pair):
            source, target = dialect.encode_pair(*sentence)
            if task := dialect.reading(source.ids, target.ids, ()):
                samples.append(Sample(task.source, [*task.forced, dialect.end], weight))
    return samples


def _sentences(pair: Translated, dialect: Dialect) -> list[str]:
    return [sentence.source for sentence in by_sentence(pair.example, dialect.pair)]


def _distance(draft: str, target: str) -> float:
    """TER, but for a text so long that scoring it would take longer than learning it."""
    return min(count_edits(draft, target).rate, 100) if is_quick(draft, target) else 50
