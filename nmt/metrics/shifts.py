"""sacrebleu's search for block shifts, with rapidfuzz pricing the candidates.

sacrebleu prices every candidate with an edit distance that is written in Python and kept within a
band around the diagonal. The true distance is never larger, and takes microseconds.
"""

from collections import Counter

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import _BEAM_WIDTH, _MAX_SHIFT_CANDIDATES, BeamEditDistance, _shift

from nmt.metrics.banded import banded_distance

MAX_SHIFTED_TOKENS = 1000
"""Past this no shift is tried: the search grows with the square of the length, and mostly gives up anyway."""
_MAX_BANDED_ROWS = 60_000
"""A dropped paragraph puts every candidate outside the band. Stored scores depend on this number."""


def count_shifts_and_edits(words: list[str], goal: list[str]) -> int:
    if max(len(words), len(goal)) > MAX_SHIFTED_TOKENS or set(words).isdisjoint(goal):
        return Levenshtein.distance(words, goal)
    distance = _Distance(goal)
    # No reordering can mend the words that only one side has.
    floor = max(len(words), len(goal)) - (Counter(words) & Counter(goal)).total()
    shifts = checked = 0
    # A shift costs one edit, so within one of the floor it can save nothing.
    while (edits := distance.begin_round(words)) > floor + 1:
        gain, words, checked = _shift(words, goal, distance, checked)
        if gain <= 0 or checked >= _MAX_SHIFT_CANDIDATES:
            break
        shifts += 1
    return shifts + edits


class _Distance:
    """Stands in for BeamEditDistance. Exact for every candidate that can win its round, while time lasts."""

    def __init__(self, goal: list[str]) -> None:
        self._goal = goal
        self._banded = BeamEditDistance(goal)
        self._current: list[str] = []
        self._best = 0
        self._banded_rows = 0

    def begin_round(self, words: list[str]) -> int:
        self._current = words
        self._best = self._exact(words, Levenshtein.distance(words, self._goal))
        return self._best

    def __call__(self, words: list[str]) -> tuple[int, str]:
        """The distance and, for the unshifted words alone, the trace of edits."""
        if words is self._current:
            return self._banded(words)
        edits = Levenshtein.distance(words, self._goal)
        if self._banded_rows > _MAX_BANDED_ROWS:
            return len(words) + len(self._goal), ""
        if edits <= self._best:
            edits = self._exact(words, edits)
            self._best = min(self._best, edits)
        return edits, ""

    def _exact(self, words: list[str], true_distance: int) -> int:
        """The band changes nothing when a cheapest path stays inside it."""
        slope = len(self._goal) / len(words)
        path = Levenshtein.opcodes(words, self._goal)
        inside = all(abs(step.dest_end - slope * step.src_end) < _BEAM_WIDTH - 1 for step in path)
        if inside:
            return true_distance
        self._banded_rows += len(words)
        return banded_distance(words, self._goal)
