"""METEOR's alignment: as many matched words as possible, in as few chunks as possible.

Call two matches *linked* when they are neighbours in both texts. Chunks are matches less links, so
the search finds the most links first, and then adds every match that still fits.
"""

import heapq
from bisect import bisect
from collections import deque
from collections.abc import Sequence
from functools import cache

BEAM = 128
"""Fewest chunks is NP-hard. The search is exact while its states fit in this many."""
STARTS = 16
"""A word with more places at which to start a chunk tries those nearest to its own."""

Options = Sequence[frozenset[int]]
"""For each word of the candidate, the places in the reference that it may match."""
_Trail = tuple[int, int, "_Trail"] | None


def align(options: Options) -> dict[int, int]:
    """Places in the reference, mapped to the places in the candidate that match them."""
    alignment = _most_links(options)
    matched = set(alignment.values())
    dead_ends: set[int] = set()
    for word in range(len(options)):
        if word not in matched:
            _add_match(word, options, alignment, dead_ends)
    return alignment


def count_chunks(alignment: dict[int, int]) -> int:
    return sum(alignment.get(place - 1) != word - 1 for place, word in alignment.items())


def _most_links(options: Options) -> dict[int, int]:
    """Beam search from left to right. A state is the places taken, and the place of the last word."""
    following = [*options[1:], frozenset()]
    # A model in a loop writes one word a thousand times, and what follows from it is worked out once.
    as_bits, chunk_starts = cache(_as_bits), cache(_chunk_starts)
    # States that differ only in places that no later word can take are the same state.
    wanted_after = [0] * len(options)
    for word in reversed(range(len(options) - 1)):
        wanted_after[word] = wanted_after[word + 1] | as_bits(options[word + 1])

    states: dict[tuple[int, int | None], tuple[int, _Trail]] = {(0, None): (0, None)}
    for word, wanted in enumerate(wanted_after):
        starts = _nearest(chunk_starts(options[word], following[word]), word)
        grown: dict[tuple[int, int | None], tuple[int, _Trail]] = {}
        for (taken, last), (links, trail) in states.items():
            moves: list[tuple[int, int | None, int, _Trail]] = []
            for at in starts if last is None else [last + 1, *starts]:
                if not taken >> at & 1:
                    goes_on = at + 1 in following[word] and not taken >> at + 1 & 1
                    gained = links + (at - 1 == last)
                    moves.append((taken | 1 << at, at if goes_on else None, gained, (at, word, trail)))
            for now_taken, now_last, now_links, now_trail in [(taken, None, links, trail), *moves]:
                state = (now_taken & wanted, now_last)
                if state not in grown or now_links > grown[state][0]:
                    grown[state] = (now_links, now_trail)
        states = dict(heapq.nlargest(BEAM, grown.items(), key=_promise))

    _, trail = max(states.values(), key=lambda found: found[0])
    alignment = {}
    while trail:
        at, word, trail = trail
        alignment[at] = word
    return alignment


def _as_bits(places: frozenset[int]) -> int:
    return sum(1 << at for at in places)


def _chunk_starts(places: frozenset[int], of_next_word: frozenset[int]) -> list[int]:
    return sorted(at for at in places if at + 1 in of_next_word)


def _nearest(places: list[int], word: int) -> list[int]:
    middle = bisect(places, word)
    return sorted(places[max(middle - STARTS, 0) : middle + STARTS], key=lambda at: abs(at - word))[:STARTS]


def _promise(item: tuple[tuple[int, int | None], tuple[int, _Trail]]) -> tuple[int, int]:
    """Links, with the one that an open chunk is sure of; then the fewest places taken from later words."""
    (taken, last), (links, _) = item
    return links + (last is not None), -taken.bit_count()


def _add_match(word: int, options: Options, alignment: dict[int, int], dead_ends: set[int]) -> None:
    """Match `word` by the shortest augmenting path. Only synonyms can make it move other matches."""
    reached_from: dict[int, int | None] = {}
    queue: deque[tuple[int, int | None]] = deque([(word, None)])
    while queue:
        mover, leaves = queue.popleft()
        for at in sorted(options[mover].difference(dead_ends, reached_from)):
            reached_from[at] = leaves
            if at not in alignment:
                while (previous := reached_from[at]) is not None:
                    alignment[at], at = alignment[previous], previous
                alignment[at] = word
                return
            queue.append((alignment[at], at))
    dead_ends.update(reached_from)
