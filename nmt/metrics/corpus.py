"""All four scores of a set of translations, each with the settings that produced it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics import BLEU, CHRF

from nmt.metrics.meteor import Meteor, MeteorCounts
from nmt.metrics.ter import TER_SETTINGS, TERCOM_SETTINGS, TerCounts, count_edits

_LINES_AT_ONCE = 100


@dataclass(frozen=True)
class CorpusScores:
    scores: dict[str, float]
    """`bleu`, `chrf`, `ter` and `meteor`, 0-100."""
    settings: dict[str, str]
    segments: list[tuple[TerCounts, MeteorCounts]]


def score_corpus(
    candidates: Sequence[str], references: Sequence[str], meteor: Meteor, tercom: bool = False
) -> CorpusScores:
    """Score at least one line of text without tags. Counts are added up, never rates."""
    candidates, references = (
        [unicodedata.normalize("NFC", line) for line in side] for side in (candidates, references)
    )
    segments = [
        (count_edits(*pair, tercom=tercom), meteor.count(*pair))
        for pair in zip(candidates, references, strict=True)
    ]
    # `force` only silences the warning about text that is already tokenised.
    bleu, chrf = BLEU(force=tercom), CHRF()
    scores = {
        "bleu": bleu.corpus_score(candidates, [references]).score,
        "chrf": _chrf_score(chrf, candidates, references),
        "ter": sum((counts for counts, _ in segments), TerCounts(0, 0)).rate,
        "meteor": sum((counts for _, counts in segments), MeteorCounts()).score,
    }
    settings = {
        "bleu": str(bleu.get_signature()),
        "chrf": str(chrf.get_signature()),
        "ter": TERCOM_SETTINGS if tercom else TER_SETTINGS,
        "meteor": f"case:lc|tok:13a|lang:{meteor.language}|stages:{'+'.join(meteor.stages)}",
    }
    return CorpusScores(scores, settings, segments)


def _chrf_score(metric: CHRF, candidates: Sequence[str], references: Sequence[str]) -> float:
    """As `metric.corpus_score`, which holds the n-grams of all references at once."""
    counts = []
    for start in range(0, len(candidates), _LINES_AT_ONCE):
        some = slice(start, start + _LINES_AT_ONCE)
        counts += metric._extract_corpus_statistics(candidates[some], [references[some]])
    return metric._aggregate_and_compute(counts).score
