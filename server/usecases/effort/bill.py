"""The bill for one pass over a file: how much each segment changed, and the totals by band."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from typing import Any, Literal, Self, TypeAlias

from rapidfuzz.distance import Levenshtein

from nmt.metrics.ter import TER_SETTINGS, TerCounts, count_edits
from server.usecases.post_edits import score_pending
from tmx.documents.document import VOUCHED_FOR
from tmx.errors import InputError
from tmx.store.database import Store
from tmx.store.entry import Effort, Skip, folded
from tmx.store.hand_backs import HandBack, KnownFile, Returned, efforts_in

Measure: TypeAlias = Literal["ter", "characters"]

UNMEASURED, REPETITIONS, LOCKED, UNFINISHED = "no starting text", "repetitions", "locked", "unfinished"
APART = (REPETITIONS, LOCKED, UNFINISHED)
"""Listed, but in no band and not in the total."""
TOTAL = "total"

FIGURES = (
    "source_words",
    "character_edits",
    "characters",
    "character_change",
    "edits",
    "reference_length",
    "ter",
)
SEGMENT_FIELDS = (
    *("number", "document", "place", "source", "mt", "target", "origin", "engine", "state", "translator"),
    *("band", *FIGURES),
)


@dataclass(frozen=True)
class Bands:
    limits: tuple[Decimal, ...]
    """Each band includes its upper limit, and a last one takes all above."""
    measure: Measure

    @classmethod
    def parse(cls, text: str, measure: Measure) -> Self:
        try:
            limits = tuple(Decimal(limit.strip("% ")) for limit in text.replace(";", ",").split(","))
            if limits[0] >= 0 and limits[-1] < 10_000 and all(low < high for low, high in pairwise(limits)):
                return cls(limits, measure)
        except InvalidOperation:
            pass
        raise InputError(f"--bands {text}: give rising upper limits in per cent, such as 0,10,25,50")

    @property
    def names(self) -> list[str]:
        """Never figures alone, which a spreadsheet would take for dates."""
        first, last = self.limits[0], self.limits[-1]
        middle = (f">{low}-{high}" for low, high in pairwise(self.limits))
        pattern = "TER {}" if self.measure == "ter" else "characters {}%"
        return [pattern.format(span) for span in (f"0-{first}" if first else "0", *middle, f">{last}")]

    def index(self, segment: dict[str, Any]) -> int:
        counts = ("edits", "reference_length") if self.measure == "ter" else ("character_edits", "characters")
        changed, length = (segment[count] for count in counts)
        return sum(100 * changed > limit * length for limit in self.limits)


def bill_of(store: Store, file: KnownFile, hand_back: HandBack, bands: Bands) -> dict[str, Any]:
    """`segments` have the SEGMENT_FIELDS; the whole, its `bands` and those `apart` have the FIGURES."""
    score_pending(store, file.memory)
    segments = list(_segments(hand_back.segments, efforts_in(store, file), bands))
    groups: dict[str, list[dict[str, Any]]] = {name: [] for name in (*bands.names, UNMEASURED, *APART)}
    for segment in segments:
        groups[segment["band"]].append(segment)
    billed = [segment for segment in segments if segment["band"] not in APART]
    totals = [{"band": name, **_totals(members)} for name, members in groups.items()]
    return {
        "file": hand_back.file_name,
        "pair": str(file.memory.pair),
        "memory": file.memory.name,
        "pass": hand_back.pass_number,
        "handed_back_at": hand_back.stored_at.isoformat(),
        **_totals(billed),
        "untouched": sum(segment["state"] == Skip.UNTOUCHED for segment in billed),
        "ter_settings": TER_SETTINGS,
        "bands": [row for row in totals if row["band"] not in APART],
        "apart": [row for row in totals if row["band"] in APART],
        "segments": segments,
    }


def _segments(
    rows: Iterable[Returned], efforts: dict[tuple[str, str], Effort | None], bands: Bands
) -> Iterator[dict[str, Any]]:
    names, seen = bands.names, set()
    for number, row in enumerate(rows, 1):
        segment = {
            "number": number,
            "document": row.document or None,
            "place": row.place,
            "source": row.source.text,
            "mt": row.start and row.start.target.text,
            "target": row.target.text,
            "origin": row.start and row.start.origin,
            "engine": (row.start and row.start.engine) or None,
            "state": _state(row),
            "translator": row.author,
            "band": UNMEASURED,
            **_measures(row, efforts),
        }
        if row.skip not in (None, Skip.UNTOUCHED):
            segment["band"] = LOCKED if row.skip is Skip.LOCKED else UNFINISHED
        elif (source := folded(row.source)) in seen:
            segment["band"] = REPETITIONS
        else:
            seen.add(source)
            if segment["ter"] is not None:
                segment["band"] = names[bands.index(segment)]
        yield segment


def _state(row: Returned) -> str:
    return row.skip or (row.status if row.status in VOUCHED_FOR else "edited" if row.start else "unmarked")


def _measures(row: Returned, efforts: dict[tuple[str, str], Effort | None]) -> dict[str, Any]:
    words = len(row.source.text.split())
    if row.start is None or not (final := folded(row.target)):
        return dict.fromkeys(FIGURES) | {"source_words": words}
    texts, start = (row.start.target.text, row.target.text), folded(row.start.target)
    counts = efforts.get(texts) or count_edits(*texts)
    distance = Levenshtein.distance(start, final)
    return _figures(words, distance, max(len(start), len(final)), counts.edits, counts.reference_length)


def _totals(segments: Sequence[dict[str, Any]]) -> dict[str, Any]:
    counts = ("source_words", "character_edits", "characters", "edits", "reference_length")
    sums = (sum(segment[count] or 0 for segment in segments) for count in counts)
    return {"count": len(segments), **_figures(*sums)}


def _figures(words: int, distance: int, characters: int, edits: int, length: int) -> dict[str, Any]:
    change, ter = (100 * distance / characters, TerCounts(edits, length).rate) if characters else (None, None)
    return dict(zip(FIGURES, (words, distance, characters, change, edits, length, ter), strict=True))
