"""Storing post-edited documents and whole translation memories."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeAlias

from nmt.progress import Progress
from server.usecases.learning.documents import EditedDocument
from server.usecases.learning.folders import files_in
from server.usecases.learning.originals import Original
from server.usecases.learning.screening import SetAside, screened
from server.usecases.post_edits import score_if_quick, score_pending
from server.workspace import Workspace
from tmx.documents.reading import BILINGUAL_ENDINGS, MANUSCRIPT_ENDINGS
from tmx.errors import InputError, StorageError
from tmx.exchange import tables
from tmx.exchange.languages import Languages, OtherLanguages
from tmx.exchange.tmx_reading import TmxFile
from tmx.store.database import CHUNK_ROWS, Store
from tmx.store.entry import Entry, Skip
from tmx.store.imports import Import, Staging, importing
from tmx.store.memories import resolve_memory
from tmx.store.novelty import Provenance

_DOCUMENT_ENDINGS = tuple(sorted(BILINGUAL_ENDINGS))
ENDINGS = (*_DOCUMENT_ENDINGS, ".tmx", *tables.ENDINGS)

_File: TypeAlias = TmxFile | tables.TableFile | EditedDocument


@dataclass(frozen=True)
class LearnOptions:
    before: Path | None = None
    """The documents as they were before editing: a file, or a folder of them."""
    teach: bool = True
    any_language: bool = False
    """Whether to keep pairs that seem to be in the wrong language."""


_AS_USUAL = LearnOptions()


@dataclass
class Learned:
    path: Path
    stored: Import
    skipped: Counter[Skip] = field(default_factory=Counter)
    dropped_characters: int = 0
    set_aside: list[SetAside] = field(default_factory=list)


def learn_files(
    workspace: Workspace,
    paths: Sequence[Path],
    languages: Languages | None = None,
    memory_name: str | None = None,
    progress: Progress | None = None,
    options: LearnOptions = _AS_USUAL,
    passed_over: Callable[[str], object] = lambda reason: None,
) -> list[Learned]:
    """All of the files or none. Each is read through before the database is opened.

    A folder's files that are in other languages than those wanted are `passed_over`.
    """
    files = _open_all(paths, languages, options.before, passed_over)
    store = workspace.store
    results = []
    for path, file in files:
        if isinstance(file, EditedDocument):
            memory = file.memory(store, memory_name)
        else:
            memory = resolve_memory(store, file.pair, memory_name)
        results.append(
            Learned(path, Import(memory, path.name, options.teach, remeasures=bool(options.before)))
        )
    now = datetime.now(UTC)
    with importing(store, score_if_quick) as staging:
        for (_, file), result in zip(files, results, strict=True):
            _stage(store, staging, file, result, options, now, progress)
    for result in results:
        result.skipped += Counter({Skip.KNOWN: result.stored.offered - result.stored.added})
    # The files are stored, so this is no failure of theirs; a report scores whatever is left.
    with suppress(StorageError):
        for memory in {result.stored.memory for result in results}:
            score_pending(store, memory)
    return results


def _open_all(
    paths: Sequence[Path],
    languages: Languages | None,
    before: Path | None,
    passed_over: Callable[[str], object],
) -> list[tuple[Path, _File]]:
    originals = [Original(path, languages) for path in files_in(before, _DOCUMENT_ENDINGS)] if before else []
    files: list[tuple[Path, _File]] = []
    for given in paths:
        refusals = []
        members = files_in(given, ENDINGS)
        for path in members:
            try:
                files.append((path, _open(path, languages, originals)))
            except OtherLanguages as refusal:
                refusals.append(refusal)
        if len(refusals) == len(members):
            raise refusals[0]
        for reason in map(str, refusals):
            passed_over(reason)
    return files


def _open(path: Path, languages: Languages | None, originals: Sequence[Original]) -> _File:
    name = path.name.lower()
    if name.endswith(_DOCUMENT_ENDINGS):
        return EditedDocument(path, languages, originals)
    if name.endswith(MANUSCRIPT_ENDINGS):
        raise InputError(
            f"{path}: a manuscript has only one language; learn the XLIFF from `tashih extract`, "
            "or pair it with its translation by `tashih corpus align`"
        )
    if not name.endswith(ENDINGS):
        raise InputError(f"{path}: unknown format; the files that can be learned end in {', '.join(ENDINGS)}")
    if originals:
        raise InputError(
            f"{path}: --before is for XLIFF and PO; a table holds its starting texts in the column mt"
        )
    if name.endswith(".tmx"):
        return TmxFile(path, languages)
    if languages is None:
        raise InputError(f"{path}: a table does not name its languages; give them with --pair, such as tr-en")
    return tables.TableFile(path, languages)


def _stage(
    store: Store,
    staging: Staging,
    file: _File,
    result: Learned,
    options: LearnOptions,
    now: datetime,
    progress: Progress | None,
) -> None:
    placed: Iterable[tuple[str, Entry | Skip]]
    if isinstance(file, EditedDocument):
        judged, provenance = file.judge(store, result.stored.memory, now), file.provenance
        result.stored.hand_back = judged.hand_back
        if judged.changes_the_bill:
            staging.begin(result.stored)
        placed = judged.verdicts
    else:
        placed, provenance = file.with_places(), Provenance.MEMORY_FILE
        result.dropped_characters = file.dropped_characters
    if options.teach and not options.any_language:
        verdicts = screened(placed, file.pair, isinstance(file, EditedDocument), result.set_aside)
    else:
        verdicts = (verdict for _, verdict in placed)
    staging.add(result.stored, _learnable(verdicts, result, file.size, progress), provenance)


def _learnable(
    judged: Iterable[Entry | Skip], result: Learned, size: int, progress: Progress | None
) -> Iterator[Entry]:
    for done, verdict in enumerate(judged, 1):
        if progress and done % CHUNK_ROWS == 0:
            progress("Learning", done, size)
        if isinstance(verdict, Skip):
            result.skipped[verdict] += 1
        elif verdict.start is None and not result.stored.teaches:
            result.skipped[Skip.NOTHING_TO_MEASURE] += 1
        else:
            yield verdict
