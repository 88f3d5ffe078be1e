"""Whether one system really does better than another on the same segments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

LEVEL = 0.05
_RESAMPLES = 2000


class Comparison(NamedTuple):
    """Of a rate of which less is better."""

    old: float
    new: float
    chance_not_lower: float
    chance_not_higher: float

    @property
    def lower(self) -> bool:
        return self.chance_not_lower < LEVEL

    @property
    def higher(self) -> bool:
        return self.chance_not_higher < LEVEL


def paired_bootstrap(old: Sequence[float], new: Sequence[float], lengths: Sequence[float]) -> Comparison:
    """Each segment's cost under both systems, and its length. A rate is all costs over all lengths."""
    change = np.subtract(new, old)
    totals = change[np.random.default_rng(0).integers(len(change), size=(_RESAMPLES, len(change)))].sum(1)
    length = max(sum(lengths), 1e-9)
    return Comparison(
        sum(old) / length, sum(new) / length, float((totals >= 0).mean()), float((totals <= 0).mean())
    )
