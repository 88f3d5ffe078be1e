"""Pre-translating a file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import cast
from uuid import uuid4

from server.models import Models
from server.system import System
from server.usecases.starting_texts import Replace, is_filled_anew, is_replaceable, to_record
from server.usecases.translation.suggest import Recalled, SegmentRequest, recall, suggest
from server.usecases.translation.systems import system_of
from server.workspace import Workspace
from tmx.documents.document import BilingualDocument, Document, Status, Suggestion, Unit
from tmx.documents.identity import file_key
from tmx.exchange.languages import Languages
from tmx.segment import Segment
from tmx.store.memories import Memory, resolve_memory
from tmx.store.suggestions import Shown, Start, record_suggestions, starts_in_file

_SEGMENTS_AT_ONCE = 5000
"""Enough to fill the engine's batches. More would only hold more memory."""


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
class FilledFile:
    model: str
    filled: list[tuple[Unit, Suggestion]]
    """Each suggestion has its warnings as its notes."""
    left: Counter[Status]


def translate_document(
    workspace: Workspace,
    models: Models,
    job: FileJob,
    deliver: Callable[[bytes], object],
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> FilledFile:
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
    consulted = None if job.plain else memory
    system = system_of(workspace, models, consulted) if consulted else System(models, pair)
    filled = _suggestions(workspace, system, consulted, job, units, progress)
    if comes_back and not job.notes:
        cast(BilingualDocument, document).without_notes()
    for unit, suggestion in filled:
        document.fill(unit, suggestion)
    deliver(document.to_bytes(job.languages.target))
    if memory and comes_back:
        record_suggestions(workspace.store, memory, _starting_texts(job, recorded, filled), key)
    return FilledFile(system.name, filled, left)


def _suggestions(
    workspace: Workspace,
    system: System,
    memory: Memory | None,
    job: FileJob,
    units: Sequence[Unit],
    progress: Callable[[int, int], object],
) -> list[tuple[Unit, Suggestion]]:
    # Repetitions go to the engine together, which translates them once.
    first: dict[Segment, int] = {}
    order = sorted(range(len(units)), key=lambda index: first.setdefault(units[index].source, index))
    found: dict[int, Suggestion] = {}
    for start in range(0, len(order), _SEGMENTS_AT_ONCE):
        some = order[start : start + _SEGMENTS_AT_ONCE]
        requests = [_request(job, units[index]) for index in some]
        recalled = (
            recall(workspace, memory, requests, similar_always=False) if memory else [Recalled()] * len(some)
        )

        def report(done: int, total: int, start: int = start, size: int = len(some)) -> None:
            progress(start + size * done // max(total, 1), len(units))

        for index, offer in zip(
            some, suggest(system, requests, recalled, report, with_words=False), strict=True
        ):
            made = offer.suggestion
            found[index] = replace(made, notes=tuple(offer.warnings)) if offer.warnings else made
    return [(unit, found[index]) for index, unit in enumerate(units)]


def _request(job: FileJob, unit: Unit) -> SegmentRequest:
    return SegmentRequest(
        unit.source,
        document=unit.document or job.name,
        place=unit.place,
        free_tags=not job.document.is_bilingual,
        from_program=job.document.has_placeholders,
    )


def _starting_texts(
    job: FileJob, recorded: Iterable[Sequence[Start]], filled: Iterable[tuple[Unit, Suggestion]]
) -> Iterator[Shown]:
    """What the file came with, and then what has been put in its place."""
    # Nobody asks for these by id, and an index takes similar ones fastest.
    ids = map(f"{uuid4()}/{{}}".format, count())
    for unit, starts in zip(job.document.units, recorded, strict=True):
        if unit.status is not Status.EMPTY and (found := to_record(unit, starts, is_finished=not job.notes)):
            yield Shown(next(ids), unit.source, found, unit.document or job.name, unit.place, unit.status)
    for unit, suggestion in filled:
        yield Shown(next(ids), unit.source, suggestion, unit.document or job.name, unit.place)
