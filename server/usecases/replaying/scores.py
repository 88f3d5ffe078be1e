"""A replay's scores: by segment, in all, by fuzzy band and along the stream."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from nmt.metrics.ter import TerCounts, count_edits
from tmx.segment import Segment

SYSTEMS = ("plain", "fuzzy", "adaptive")
BANDS = {"100": 100, "95-99": 95, "85-94": 85, "75-84": 75, "50-74": 50, "0-49": 0}
"""Each with its lowest score."""
CURVE_POINTS = 10


@dataclass(frozen=True)
class Turn:
    learned: int
    """How many segments came before this one."""
    source: Segment
    target: Segment
    match: float
    """The best fuzzy score, or 0."""
    outputs: Mapping[str, Segment]
    """By system, as are the counts."""
    counts: Mapping[str, TerCounts]


def score_turn(
    learned: int, source: Segment, target: Segment, match: float, outputs: Mapping[str, Segment]
) -> Turn:
    by_text = {text: count_edits(text, target.text) for text in {output.text for output in outputs.values()}}
    counts = {system: by_text[output.text] for system, output in outputs.items()}
    return Turn(learned, source, target, match, outputs, counts)


def ter_by_system(turns: Sequence[Turn]) -> dict[str, float]:
    return {system: sum((turn.counts[system] for turn in turns), TerCounts(0, 0)).rate for system in SYSTEMS}


def by_band(turns: Sequence[Turn]) -> dict[str, list[Turn]]:
    """Best first, without the bands that no segment falls in."""
    bands: dict[str, list[Turn]] = {band: [] for band in BANDS}
    for turn in turns:
        bands[next(band for band, lowest in BANDS.items() if turn.match >= lowest)].append(turn)
    return {band: members for band, members in bands.items() if members}


def stretches(turns: Sequence[Turn]) -> list[Sequence[Turn]]:
    """The stream in consecutive parts of even length, one for each point of the curve."""
    ends = sorted({len(turns) * point // CURVE_POINTS for point in range(CURVE_POINTS + 1)})
    return [turns[start:end] for start, end in pairwise(ends)]
