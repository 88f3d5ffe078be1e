"""Trying a whole system on post-edits that it has never seen, and deciding between two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sacrebleu import CHRF

from nmt.engine.translator import Request
from nmt.fusion.examples import by_sentence
from nmt.metrics.significance import Comparison, paired_bootstrap
from nmt.metrics.ter import TerCounts, count_edits
from nmt.training.general_text import ALLOWED_LOSS, GeneralText
from server.retraining.hindsight import Case
from server.system import System
from server.usecases.translation.suggest import SegmentRequest, suggest

_WORST_LOG_PROB = -10
"""The engine ranks few tokens, so it cannot tell how unlikely the others are."""


class Trial(NamedTuple):
    """By segment."""

    counts: list[TerCounts]
    losses: list[float]
    tokens: list[int]
    texts: Sequence[str] = ()


class GeneralScores(NamedTuple):
    """chrF."""

    base: float
    new: float
    allowed_fall: float

    @property
    def has_suffered(self) -> bool:
        return self.base - self.new > self.allowed_fall


@dataclass(frozen=True)
class Verdict:
    loss: Comparison
    ter: Comparison
    general: GeneralScores | None

    @property
    def scores(self) -> dict[str, Any]:
        def described(change: Comparison) -> dict[str, Any]:
            return change._asdict() | {
                "significant": "lower" if change.lower else "higher" if change.higher else None
            }

        return {
            "loss": described(self.loss),
            "ter": described(self.ter),
            "general": self.general and self.general._asdict(),
        }

    @property
    def objections(self) -> list[str]:
        found = []
        if not self.loss.lower:
            found.append("its loss on the held-out post-edits is not significantly lower")
        if self.ter.higher:
            found.append("its TER on them is significantly worse")
        if self.general and self.general.has_suffered:
            found.append("its translation of general text has suffered")
        return found


def edits_needed(
    system: System, cases: Sequence[Case], progress: Callable[[int, int], object]
) -> list[TerCounts]:
    return _edits(_translations(system, cases, progress), cases)


def _translations(system: System, cases: Sequence[Case], progress: Callable[[int, int], object]) -> list[str]:
    requests = [SegmentRequest(case.pair.source) for case in cases]
    offers = suggest(system, requests, [case.recalled for case in cases], progress)
    return [offer.suggestion.target.text for offer in offers]


def _edits(texts: Sequence[str], cases: Sequence[Case]) -> list[TerCounts]:
    return [count_edits(text, case.pair.target.text) for text, case in zip(texts, cases, strict=True)]


def try_system(system: System, cases: Sequence[Case], progress: Callable[[int, int], object]) -> Trial:
    parts = [by_sentence(case.pair.example, system.pair) for case in cases]
    read = system.fusion.reader.read(
        (sentence for sentences in parts for sentence in sentences), urgent=False
    )
    log_probs = [
        [
            max(value, _WORST_LOG_PROB)
            for one in sentences
            if one in read
            for value in read[one].log_probs.tolist()
        ]
        for sentences in parts
    ]
    losses = [-sum(values) for values in log_probs]
    texts = _translations(system, cases, progress)
    return Trial(_edits(texts, cases), losses, list(map(len, log_probs)), texts)


def compare_ter(old: Sequence[TerCounts], new: Sequence[TerCounts]) -> Comparison:
    old_edits, new_edits = ([counts.edits for counts in side] for side in (old, new))
    return paired_bootstrap(old_edits, new_edits, [counts.reference_length / 100 for counts in old])


def translate_general(system: System, general: GeneralText) -> list[str]:
    return [done.text for done in system.engine.translate([Request(s.source) for s in general.tested])]


def judge(
    old: Trial, new: Trial, general: GeneralText, by_base: Sequence[str], by_new: Sequence[str]
) -> Verdict:
    """Post-edits lean toward the text that was shown, so TER favours the old model, and loss decides."""

    def scored(references: Sequence[str], allowed_fall: float) -> GeneralScores:
        base, tuned = (CHRF().corpus_score(list(texts), [references]).score for texts in (by_base, by_new))
        return GeneralScores(base, tuned, allowed_fall)

    references = [sentence.reference or text for sentence, text in zip(general.tested, by_base, strict=True)]
    scores = scored(references, general.allowed_fall) if references else None
    # A model that is unsure of itself rewords much after any tuning, for better as often as for worse.
    if scores and scores.has_suffered and general.counterparts:
        scores = scored(general.counterparts, ALLOWED_LOSS)
    return Verdict(
        paired_bootstrap(old.losses, new.losses, old.tokens), compare_ter(old.counts, new.counts), scores
    )
