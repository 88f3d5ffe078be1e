"""Answering a client's request for suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lang.codes import Pair
from nmt.engine.turns import Rank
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
from tmx.store.memories import Memory, resolve_memory

_SHORT_CHARACTERS = 1000
"""About the most that the engine takes for a short request."""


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
            return self._translate(requests, prefetch, record)

    def _translate(self, requests: Sequence[SegmentRequest], prefetch: bool, record: bool) -> Translated:
        """A completion is never recorded: it is partly the translator's own text."""
        workspace, memory = self.workspace, self.memory
        system = replace(self.system, background=prefetch)
        # Taken first, so that an edit which arrives meanwhile counts as newer.
        stamp = self.knowledge.stamp
        recalled = recall(workspace, memory, requests) if memory else [Recalled() for _ in requests]
        offers = suggest(system, requests, recalled)
        if memory and any(offer.suggestion.origin == "mt" for offer in offers):
            read_ahead(workspace, system, memory)
        if memory and record:
            whole = [index for index, request in enumerate(requests) if not request.prefix]
            record_offers(workspace, memory, [requests[i] for i in whole], [offers[i] for i in whole])
        return Translated(system.name, stamp, offers)


def desk_for(
    workspace: Workspace, models: Models, pair: Pair, memory_name: str | None, plain: bool = False
) -> Desk:
    if plain:
        return Desk(workspace, System(models, pair))
    memory = resolve_memory(workspace.store, pair, memory_name)
    return Desk(workspace, system_of(workspace, models, memory), memory)
