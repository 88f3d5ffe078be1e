"""Answering a client's request for suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass

from lang.codes import Pair
from server.models import Models
from server.usecases.systems import read_ahead, system_of
from server.usecases.translate import Offer, SegmentRequest, recall, record_offers, suggest
from server.workspace import Workspace
from tmx.store.memories import resolve_memory


@dataclass(frozen=True)
class Translated:
    model: str
    segments: list[Offer]


def translate_segments(
    workspace: Workspace,
    models: Models,
    pair: Pair,
    memory_name: str | None,
    requests: Sequence[SegmentRequest],
) -> Translated:
    memory = resolve_memory(workspace.store, pair, memory_name)
    system = system_of(workspace, models, memory)
    offers = suggest(system, requests, recall(workspace, memory, requests))
    if any(offer.suggestion.origin == "mt" for offer in offers):
        read_ahead(workspace, system, memory)
    record_offers(workspace, memory, requests, offers)
    return Translated(system.name, offers)
