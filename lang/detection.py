"""Naming the language of a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lang.identification import identifier, label_of

_JUDGED_CHARACTERS = 2000


class Detected(NamedTuple):
    language: str
    confidence: float
    """0-100, against all the languages that are known."""


def detect_language(text: str, among: Sequence[str] = ()) -> Detected:
    labels, scores = zip(*identifier().rank(text[:_JUDGED_CHARACTERS]), strict=True)
    odds = np.exp(np.array(scores) - scores[0])
    shares = dict(zip(labels, (100 * odds / odds.sum()).tolist(), strict=True))
    if among:
        shares = {language: shares.get(label_of(language), 0) for language in among}
    best = max(shares, key=shares.__getitem__)
    return Detected(best, round(shares[best], 1))
