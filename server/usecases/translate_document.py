"""Pre-translating a file."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from server.models import Models
from server.system import System
from server.usecases.systems import system_of
from server.usecases.translate import Offer, Recalled, SegmentRequest, recall, record_offers, suggest
from server.workspace import Workspace
from tmx.documents.document import Document, Status, Unit
from tmx.documents.placeholders import keeps_placeholders, placeholders_as_tags, placeholders_as_text
from tmx.exchange.languages import Languages
from tmx.store.memories import resolve_memory


@dataclass(frozen=True)
class FileJob:
    document: Document
    name: str
    languages: Languages
    memory_name: str | None = None
    plain: bool = False
    """The base model alone, without the memory."""


def translate_document(
    workspace: Workspace,
    models: Models,
    job: FileJob,
    deliver: Callable[[bytes], object],
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[tuple[Unit, Offer]]:
    """Fill the empty segments and deliver the file. What was shown is recorded only if that succeeds."""
    document, pair = job.document, job.languages.pair
    comes_back = document.is_bilingual
    memory = resolve_memory(workspace.store, pair, job.memory_name) if comes_back or not job.plain else None
    units = [unit for unit in document.units if unit.status is Status.EMPTY]
    requests = [
        SegmentRequest(
            unit.source, document=unit.document or job.name, place=unit.place, free_tags=not comes_back
        )
        for unit in units
    ]
    if memory and not job.plain:
        system, recalled = system_of(workspace, models, memory), recall(workspace, memory, requests)
    else:
        system, recalled = System(models, pair), [Recalled()] * len(units)
    offers = suggest(system, requests, recalled, progress)
    if document.has_placeholders:
        _mend_placeholders(system, requests, offers)
    for unit, offer in zip(units, offers, strict=True):
        document.fill(unit, offer.suggestion)
    deliver(document.to_bytes(job.languages.target))
    if memory and comes_back:
        record_offers(workspace, memory, requests, offers)
    return list(zip(units, offers, strict=True))


def _mend_placeholders(system: System, requests: list[SegmentRequest], offers: list[Offer]) -> None:
    """The model does best when it reads them as text, so they become tags only where it spoils one."""
    spoiled = [
        index
        for index, (request, offer) in enumerate(zip(requests, offers, strict=True))
        if offer.suggestion.origin == "mt" and not keeps_placeholders(request.source, offer.suggestion.target)
    ]
    again = [SegmentRequest(placeholders_as_tags(requests[index].source)) for index in spoiled]
    for index, offer in zip(spoiled, suggest(system, again, [Recalled()] * len(again)), strict=True):
        mended = replace(offer.suggestion, target=placeholders_as_text(offer.suggestion.target))
        offers[index] = Offer(
            mended, [*offer.warnings, "The placeholders were put back; check their places."]
        )
