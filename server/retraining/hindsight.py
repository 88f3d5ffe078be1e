"""What a memory had to say of its newest segments before each was stored."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from server.retraining.material import Stock, Translated
from server.usecases.throwaway import throwaway
from server.usecases.translation.suggest import Recalled, SegmentRequest, recall
from server.workspace import Workspace
from tmx.store.entry import folded
from tmx.store.memories import Memory


class Case(NamedTuple):
    pair: Translated
    recalled: Recalled


def as_it_stood(
    workspace: Workspace, memory: Memory, stock: Stock, wanted: Sequence[Translated], scratch: Path
) -> dict[int, Case]:
    """By entry. The memory is rebuilt in order from the first of them on. Of all that came before, and of
    its references, only what resembles them is needed, so the cost does not grow with the memory.
    The glossary is today's."""
    ids = {pair.id for pair in wanted}
    since = stock.new[next(at for at, pair in enumerate(stock.new) if pair.id in ids) :]
    later = {folded(pair.source) for pair in since}
    found = recall(workspace, memory, [SegmentRequest(pair.source) for pair in wanted])
    terms = {pair.id: today.terms for pair, today in zip(wanted, found, strict=True)}
    earlier = {
        (match.source, match.target): match.precedence
        for today in found
        for match in today.matches
        if match.memory != memory.name or folded(match.source) not in later
    }
    cases = {}
    with throwaway(sorted(earlier, key=earlier.__getitem__), memory.pair, scratch) as past:
        for pair in since:
            if pair.id in ids:
                cases[pair.id] = Case(pair, replace(past.recall([pair.source])[0], terms=terms[pair.id]))
            past.learn([(pair.source, pair.target)])
    return cases
