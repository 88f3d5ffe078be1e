"""Answering a client's request for suggestions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lang.codes import Pair
from nmt.engine.turns import TURNS, Rank
from server.admission import Admission
from server.models import Models
from server.system import System
from server.usecases.translation.staleness import Knowledge
from server.usecases.translation.suggest import (
    Offer,
    Recalled,
    SegmentRequest,
    recall,
    record_offers,
    suggest,
)
from server.usecases.translation.systems import read_ahead, system_of
from server.workspace import Workspace
from tmx.errors import StorageError
from tmx.store.memories import Memory, resolve_memory

_SHORT_CHARACTERS = 1000
"""About the most that the engine takes for a short request."""
_PART, _PART_BESIDE_TRANSLATORS, _RECALLED_AT_ONCE = 500, 32, 16


@dataclass(frozen=True)
class Translated:
    model: str
    stamp: str
    segments: list[Offer]


@dataclass(frozen=True)
class Desk:
    """What answers one request: a memory with its system, or the plain model alone."""

    workspace: Workspace
    system: System
    memory: Memory | None = None
    admission: Admission = field(default_factory=Admission)

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.workspace.store, self.system, self.memory)

    def prepare(self) -> None:
        """Load the model, which at its first use is fetched and compiled."""
        if self.memory:
            read_ahead(self.workspace, self.system, self.memory)
        else:
            _ = self.system.engine

    def translate(
        self, requests: Sequence[SegmentRequest], prefetch: bool = False, record: bool = True
    ) -> Translated:
        """Raises Overloaded before any work is done."""
        is_short = sum(len(request.source.text) for request in requests) <= _SHORT_CHARACTERS
        rank = (Rank.AHEAD if prefetch else Rank.AWAITED) if is_short else Rank.BULK
        with self.admission.admitting(self.system.name, rank):
            # Taken first, so that an edit which arrives meanwhile counts as newer.
            stamp, system = self.knowledge.stamp, replace(self.system, background=rank is not Rank.AWAITED)
            if rank is Rank.AWAITED:
                with TURNS.urgently():
                    recalled = self._recall(requests)
                offers = suggest(system, requests, recalled)
            else:
                offers = self._giving_way(system, requests)
            if self.memory:
                self._follow_up(self.memory, requests, offers, record)
            return Translated(system.name, stamp, offers)

    def _recall(self, requests: Sequence[SegmentRequest]) -> list[Recalled]:
        return (
            recall(self.workspace, self.memory, requests) if self.memory else [Recalled() for _ in requests]
        )

    def _giving_way(self, system: System, requests: Sequence[SegmentRequest]) -> list[Offer]:
        """The work before and after the engine holds the interpreter's lock, so it is done in small parts."""
        offers: dict[int, Offer] = {}
        left = sorted(range(len(requests)), key=lambda index: len(requests[index].source.text))
        while left:
            size = _PART_BESIDE_TRANSLATORS if TURNS.translators_are_about else _PART
            part, left = left[:size], left[size:]
            asked, recalled = [requests[index] for index in part], []
            for first in range(0, len(asked), _RECALLED_AT_ONCE):
                TURNS.give_way()
                recalled += self._recall(asked[first : first + _RECALLED_AT_ONCE])
            TURNS.give_way()
            made = suggest(system, asked, recalled, progress=lambda *_: TURNS.give_way())
            offers.update(zip(part, made, strict=True))
        return [offers[index] for index in range(len(requests))]

    def _follow_up(
        self, memory: Memory, requests: Sequence[SegmentRequest], offers: Sequence[Offer], record: bool
    ) -> None:
        if any(offer.suggestion.origin == "mt" for offer in offers):
            read_ahead(self.workspace, self.system, memory)
        if record:
            # A completion is never recorded: it is partly the translator's own text.
            whole = [index for index, request in enumerate(requests) if not request.prefix]
            # On a full disk translators can still work, and an edit's `mt` says what it began with.
            with suppress(StorageError):
                record_offers(
                    self.workspace, memory, [requests[i] for i in whole], [offers[i] for i in whole]
                )


def desk_for(
    workspace: Workspace, models: Models, pair: Pair, memory_name: str | None, plain: bool = False
) -> Desk:
    if plain:
        return Desk(workspace, System(models, pair))
    memory = resolve_memory(workspace.store, pair, memory_name)
    return Desk(workspace, system_of(workspace, models, memory), memory)
