"""Pre-translating a file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast
from uuid import uuid4

from server.models import Models
from server.system import System
from server.usecases.starting_texts import Replace, is_filled_anew, is_replaceable, to_record
from server.usecases.systems import system_of
from server.usecases.translate import Offer, Recalled, SegmentRequest, recall, suggest
from server.workspace import Workspace
from tmx.documents.document import BilingualDocument, Document, Status, Unit
from tmx.documents.identity import file_key
from tmx.exchange.languages import Languages
from tmx.store.memories import Memory, resolve_memory
from tmx.store.suggestions import Shown, Start, record_suggestions, starts_in_file


@dataclass(frozen=True)
class FileJob:
    document: Document
    name: str
    languages: Languages
    memory_name: str | None = None
    plain: bool = False
    """The base model alone, without the memory."""
    replace: Replace | None = None
    """Which targets to redo, beside filling the empty segments."""
    notes: bool = True
    """Whether the file keeps each suggestion and its warnings."""


@dataclass(frozen=True)
class Translated:
    model: str
    filled: list[tuple[Unit, Offer]]
    left: Counter[Status]


def translate_document(
    workspace: Workspace,
    models: Models,
    job: FileJob,
    deliver: Callable[[bytes], object],
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Translated:
    """Fill the segments and deliver the file. The starting texts are recorded only if that succeeds."""
    document, pair = job.document, job.languages.pair
    comes_back = document.is_bilingual
    memory = resolve_memory(workspace.store, pair, job.memory_name) if comes_back or not job.plain else None
    key = file_key(document.units) if comes_back else 0
    recorded: Sequence[Sequence[Start]] = [()] * len(document.units)
    if memory and comes_back:
        known = starts_in_file(workspace.store, memory, key, document.units)
        # Both options are also for edited files, whose work must not be replaced or taken for a start.
        may_be_new = job.notes and not job.replace
        recorded = recorded if may_be_new and is_filled_anew(document.units, known) else known
    units: list[Unit] = []
    left: Counter[Status] = Counter()
    for unit, starts in zip(document.units, recorded, strict=True):
        if unit.status is Status.EMPTY or (job.replace and is_replaceable(unit, starts, job.replace)):
            units.append(unit)
        else:
            left[unit.status] += 1
    model, offers = _offers(workspace, models, None if job.plain else memory, job, units, progress)
    if comes_back and not job.notes:
        cast(BilingualDocument, document).without_notes()
    for unit, offer in zip(units, offers, strict=True):
        suggestion = offer.suggestion
        document.fill(
            unit, replace(suggestion, notes=tuple(offer.warnings)) if offer.warnings else suggestion
        )
    deliver(document.to_bytes(job.languages.target))
    filled = list(zip(units, offers, strict=True))
    if memory and comes_back:
        record_suggestions(workspace.store, memory, _starting_texts(job, recorded, filled), key)
    return Translated(model, filled, left)


def _offers(
    workspace: Workspace,
    models: Models,
    memory: Memory | None,
    job: FileJob,
    units: Sequence[Unit],
    progress: Callable[[int, int], object],
) -> tuple[str, list[Offer]]:
    """With the name of the model."""
    free_tags, from_program = not job.document.is_bilingual, job.document.has_placeholders
    requests = [
        SegmentRequest(
            unit.source,
            document=unit.document or job.name,
            place=unit.place,
            free_tags=free_tags,
            from_program=from_program,
        )
        for unit in units
    ]
    if memory:
        system = system_of(workspace, models, memory)
        recalled = recall(workspace, memory, requests, similar_always=False)
    else:
        system, recalled = System(models, job.languages.pair), [Recalled()] * len(units)
    return system.name, suggest(system, requests, recalled, progress)


def _starting_texts(
    job: FileJob, recorded: Iterable[Sequence[Start]], filled: Iterable[tuple[Unit, Offer]]
) -> Iterator[Shown]:
    """What the file came with, and then what has been put in its place."""
    for unit, starts in zip(job.document.units, recorded, strict=True):
        if unit.status is not Status.EMPTY and (found := to_record(unit, starts, is_finished=not job.notes)):
            yield Shown(str(uuid4()), unit.source, found, unit.document or job.name, unit.place, unit.status)
    for unit, offer in filled:
        yield Shown(offer.id, unit.source, offer.suggestion, unit.document or job.name, unit.place)
