"""Storing post-edited documents and whole translation memories."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from nmt.models.cache import Progress
from server.usecases.learn_documents import EditedDocument
from server.usecases.post_edits import score_if_quick, score_pending
from server.workspace import Workspace
from tmx.documents.reading import BILINGUAL_ENDINGS
from tmx.errors import InputError, StorageError
from tmx.exchange import tables
from tmx.exchange.languages import Languages
from tmx.exchange.tmx_reading import TmxFile
from tmx.store.database import CHUNK_ROWS
from tmx.store.entry import Entry, Skip
from tmx.store.imports import Import, importing
from tmx.store.memories import resolve_memory
from tmx.store.novelty import Provenance


@dataclass
class Learned:
    path: Path
    stored: Import
    skipped: Counter[Skip] = field(default_factory=Counter)


def learn_files(
    workspace: Workspace,
    paths: Sequence[Path],
    languages: Languages | None = None,
    memory_name: str | None = None,
    progress: Progress | None = None,
) -> list[Learned]:
    """All of the files or none. Each is read through before the database is opened."""
    files = [_open(path, languages) for path in paths]
    store = workspace.store
    results = [
        Learned(path, Import(resolve_memory(store, file.pair, memory_name), path.name))
        for path, file in zip(paths, files, strict=True)
    ]
    now = datetime.now(UTC)
    with importing(store, score_if_quick) as staging:
        for file, result in zip(files, results, strict=True):
            if isinstance(file, EditedDocument):
                judged, provenance = file.judge(store, result.stored.memory, now), file.provenance
            else:
                judged, provenance = iter(file), Provenance.MEMORY_FILE
            staging.add(result.stored, _learnable(judged, result, file.size, progress), provenance)
    for result in results:
        result.skipped += Counter({Skip.KNOWN: result.stored.offered - result.stored.added})
    # The files are stored, so this is no failure of theirs; a report scores whatever is left.
    with suppress(StorageError):
        for memory in {result.stored.memory for result in results}:
            score_pending(store, memory)
    return results


def _open(path: Path, languages: Languages | None) -> TmxFile | tables.TableFile | EditedDocument:
    name = path.name.lower()
    if name.endswith(".tmx"):
        return TmxFile(path, languages)
    if name.endswith(tuple(BILINGUAL_ENDINGS)):
        return EditedDocument(path, languages)
    if not name.endswith(tables.ENDINGS):
        endings = ", ".join([*sorted(BILINGUAL_ENDINGS), ".tmx", *tables.ENDINGS])
        raise InputError(f"{path}: unknown format; the files that can be learned end in {endings}")
    if languages is None:
        raise InputError(f"{path}: a table does not name its languages; give them with --pair, such as tr-en")
    return tables.TableFile(path, languages)


def _learnable(
    judged: Iterable[Entry | Skip], result: Learned, size: int, progress: Progress | None
) -> Iterator[Entry]:
    for done, verdict in enumerate(judged, 1):
        if progress and done % CHUNK_ROWS == 0:
            progress("Learning", done, size)
        if isinstance(verdict, Skip):
            result.skipped[verdict] += 1
        else:
            yield verdict
