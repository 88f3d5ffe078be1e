"""The entries of a memory and of its references that help to translate a text."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz import fuzz, process

from tmx.fuzzy.coverage import Hit, covering
from tmx.fuzzy.features import comparable, signature_of
from tmx.fuzzy.index import Index
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.memories import Memory, Readable, readable_from
from tmx.store.searching import changes_since, pairs_by_id

FUZZY_MATCHES = 8
WORD_MATCHES = 12
MOST_MATCHES = 60
LOWEST_FUZZY_SCORE = 40
CLOSE_SCORE, MOST_CLOSE = 75, 100
SENTENCE_WORDS = 40
"""A longer text gets more matches, in proportion."""
SHORTLIST = 500


@dataclass(frozen=True, slots=True)
class Match:
    source: Segment
    target: Segment
    score: float
    """0 to 100: rapidfuzz's ratio on folded text."""
    memory: str
    """The name of the memory that holds it."""
    precedence: tuple[int, ...]
    """Higher for own entries than for references', then for newer than for older."""
    spare: bool = False
    """Close enough to show to a person, but not among the few that the model needs."""


@dataclass(frozen=True, slots=True)
class _View:
    """A memory at one revision."""

    name: str = ""
    revision: int = 0
    index: Index = field(default_factory=Index)


@dataclass(slots=True)
class _Follower:
    view: _View = field(default_factory=_View)
    catching_up: threading.Lock = field(default_factory=threading.Lock)


class Matcher:
    """Safe to share between threads. Each call sees all that any process has stored before it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._followers: dict[Memory, tuple[int, _Follower]] = {}
        self._lock = threading.Lock()

    def find(self, memory: Memory, texts: Sequence[str]) -> list[list[Match]]:
        """For each text without tags, the closest entries and those with its rarer words. Best first."""
        views = self._views(memory)
        if not views:
            return [[] for _ in texts]
        folded = [comparable(text) for text in texts]
        hits = [self._search(views, text) if text else {} for text in folded]
        ids = {hit: int(views[hit.tier].index.ids[hit.row]) for found in hits for hit in found}
        pairs = pairs_by_id(self._store, set(ids.values()))

        def match(text: str, hit: Hit, spare: bool) -> Match:
            source, target = pairs[ids[hit]]
            score = fuzz.ratio(text, comparable(source.text))
            return Match(source, target, score, views[hit.tier].name, _precedence(views, hit), spare)

        return [
            sorted(
                # An entry may have been forgotten during the search.
                (match(text, hit, spare) for hit, spare in found.items() if ids[hit] in pairs),
                key=lambda one: (one.score, one.precedence),
                reverse=True,
            )
            for text, found in zip(folded, hits, strict=True)
        ]

    def newest(self, memory: Memory, count: int) -> list[tuple[Segment, Segment]]:
        """Current pairs in the order of their precedence, so references only fill what room is left."""
        ids: list[int] = []
        keys: list[int] = []
        for view in self._views(memory):
            if len(ids) < count:
                index = view.index
                rows = np.flatnonzero(index.current & ~np.isin(index.keys[: index.size], keys))
                rows = index.newest(rows, count - len(ids))
                ids += index.ids[rows].tolist()
                keys += index.keys[rows].tolist()
        pairs = pairs_by_id(self._store, ids)
        return [pairs[entry_id] for entry_id in ids if entry_id in pairs]

    def _views(self, memory: Memory) -> list[_View]:
        views = [self._caught_up(readable) for readable in readable_from(self._store, memory)]
        return [view for view in views if view.index.size]

    def _caught_up(self, readable: Readable) -> _View:
        with self._lock:
            memory_id, follower = self._followers.get(readable.memory, (None, _Follower()))
            if memory_id != readable.id:  # New here, or forgotten and created again.
                follower = _Follower()
                self._followers[readable.memory] = readable.id, follower
        with follower.catching_up:
            if follower.view.revision < readable.revision:
                with changes_since(self._store, readable.id, follower.view.revision) as changes:
                    if changes.from_start:
                        follower.view = _View()
                    index = follower.view.index.extended(changes.rows)
                follower.view = _View(readable.memory.name, changes.revision, index)
            return follower.view

    def _search(self, views: Sequence[_View], folded: str) -> dict[Hit, bool]:
        """Each hit, and whether it is spare."""
        scale = min(
            max(1, len(folded.split()) / SENTENCE_WORDS), MOST_MATCHES / (FUZZY_MATCHES + WORD_MATCHES)
        )
        scored = self._closest(views, folded, MOST_CLOSE)
        closest = [hit for _, hit in scored[: round(FUZZY_MATCHES * scale)]]
        by_words = covering([view.index for view in views], folded, closest, round(WORD_MATCHES * scale))
        return {hit: True for score, hit in scored if score >= CLOSE_SCORE} | dict.fromkeys(
            closest + by_words, False
        )

    def _closest(self, views: Sequence[_View], folded: str, count: int) -> list[tuple[float, Hit]]:
        signature = signature_of(folded)
        scored: list[tuple[float, Hit]] = []
        for tier, view in enumerate(views):
            index = view.index
            rows = index.resembling(signature, SHORTLIST)
            sources = index.folded_sources(rows)
            [scores] = process.cdist([folded], sources, score_cutoff=LOWEST_FUZZY_SCORE, dtype=np.float64)
            ranked = np.lexsort((index.ids[rows], index.dates[rows], scores))[::-1]
            # Twice as many, for those whose source an earlier memory has too.
            best = [place for place in ranked[: 2 * count].tolist() if scores[place]]
            keys = index.keys[rows[best]].tolist()
            overruled = {key for earlier in views[:tier] for key in earlier.index.held(keys)}
            scored += [
                (scores[place], Hit(tier, int(rows[place])))
                for place, key in zip(best, keys, strict=True)
                if key not in overruled
            ]
        # The sort is stable, so equal scores stay in the order of their precedence.
        return sorted(scored, key=lambda one: -one[0])[:count]


def _precedence(views: Sequence[_View], hit: Hit) -> tuple[int, ...]:
    index = views[hit.tier].index
    return -hit.tier, int(index.dates[hit.row]), int(index.ids[hit.row])
