"""How well a confidence finds the words that get edited."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import LCSseq

from nmt.engine.translator import Translation, Translator
from nmt.fusion.examples import UNRANKED
from server.usecases.translation.confidence import word_confidences
from server.usecases.translation.suggest import Offer
from tmx.segment import Segment


def areas_under_curve(
    translator: Translator, offers: Sequence[Offer], pairs: Sequence[tuple[Segment, Segment]]
) -> tuple[float, float]:
    """Of the offers' own confidence, and of the plain decoder's probability of the same words. A word is
    kept if it is in the longest common subsequence with the reference."""
    dialect, kept, fused, own = translator.dialect, [], [], []
    cases = [(o, source, target) for o, (source, target) in zip(offers, pairs, strict=True) if o.words]
    encoded = [dialect.target.encode(offer.suggestion.target.text) for offer, *_ in cases]
    tasks = [
        dialect.reading(dialect.source.encode(c[1].text).ids, e.ids, ())
        for c, e in zip(cases, encoded, strict=True)
    ]
    for index, reading in translator.scheduler.read(tasks, urgent=False):
        (offer, _, reference), (ids, spans), ranked = cases[index], encoded[index], reading.predictions
        written, text = offer.suggestion.target, offer.suggestion.target.text
        log_probs = np.where(
            ranked.tokens[:-1] == np.array(ids)[:, None], ranked.log_probs[:-1], UNRANKED
        ).max(1)
        plain = Translation(text, tokens=list(zip(spans, log_probs.tolist(), strict=True)))
        flags = [False] * len(offer.words)
        for block in LCSseq.editops(_words(text), _words(reference.text)).as_matching_blocks():
            flags[block.a : block.a + block.size] = [True] * block.size
        kept += flags
        fused += [word.confidence for word in offer.words]
        own += [word.confidence for word in word_confidences(plain, written)]
    return _area(kept, fused), _area(kept, own)


def _words(text: str) -> list[str]:
    return [re.sub(r"^\W+|\W+$", "", word) or word for word in text.split()]


def _area(kept: Sequence[bool], confidences: Sequence[float]) -> float:
    """The chance that a kept word has a higher confidence than an edited one."""
    flags, values = np.array(kept), np.array(confidences)
    edited = np.sort(values[~flags])
    below = edited.searchsorted(values[flags], "left") + edited.searchsorted(values[flags], "right")
    return float(below.mean() / 2 / len(edited))
