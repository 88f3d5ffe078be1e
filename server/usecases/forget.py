"""Forgetting text, in the database and in the tuned models that have learned it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from server.readings import erase_readings
from server.usecases.tuned_folders import sweep_models
from server.usecases.uploads import clear_abandoned_uploads
from server.workspace import Workspace
from tmx.atomic import clear_abandoned
from tmx.errors import InputError, StorageError
from tmx.segment import Segment
from tmx.store.entry import source_key
from tmx.store.erasure import finish_erasing
from tmx.store.forgetting import (
    forget_import,
    forget_memory,
    forget_models,
    forget_sources,
    versions_lost_with,
)
from tmx.store.memories import Memory
from tmx.store.retraining.versions import Version
from tmx.store.web_editor.documents import StoredDocument, documents_of, documents_with_sources
from tmx.store.web_editor.forgetting import forget_document


@dataclass(frozen=True)
class Forgetting:
    """Of some sources, of one import or, with neither, of the whole memory."""

    workspace: Workspace
    memory: Memory
    sources: Sequence[Segment] = ()
    import_id: int | None = None

    def versions_lost(self) -> list[Version]:
        return versions_lost_with(self.workspace.store, self.memory, self.sources, self.import_id)

    def documents_holding(self) -> list[StoredDocument]:
        """The uploads that go with the memory, or that lose a source's translation and keep the source."""
        store = self.workspace.store
        if self.sources:
            return documents_with_sources(store, self.memory, set(map(source_key, self.sources)))
        return documents_of(store, [self.memory]) if self.import_id is None else []

    def carry_out(self) -> int:
        """Gives the number of entries."""
        store = self.workspace.store
        with _clearing_files(self.workspace):
            if self.import_id is not None:
                return forget_import(store, self.memory, self.import_id)
            if self.sources:
                return forget_sources(store, self.memory, self.sources)
            # First, since the memory takes the record of their folders with it.
            forget_models(store, self.memory)
            if not sweep_models(self.workspace):
                raise StorageError(
                    f"the tuned models of {self.memory} are retired, but their files are still open, "
                    "so the memory is not erased yet; try again in a minute"
                )
            return forget_memory(store, self.memory)


def erase_document(workspace: Workspace, document: StoredDocument) -> int:
    """Gives the number of entries that went with it."""
    with _clearing_files(workspace):
        return forget_document(workspace.store, document)


def finish_interrupted(workspace: Workspace) -> None:
    """Clear away the text that a kill or a full disk has left outside the memories."""
    if workspace.store.owes_scrub():
        erase_readings(workspace.settings)
    _clear_files(workspace)
    finish_erasing(workspace.store)


@contextmanager
def perhaps_repeated(workspace: Workspace) -> Iterator[None]:
    """Where there is nothing to forget, an earlier attempt may have been cut short before its last steps."""
    try:
        yield
    except InputError:
        finish_interrupted(workspace)
        raise


@contextmanager
def _clearing_files(workspace: Workspace) -> Iterator[None]:
    # The readings go before, in case the block is killed, and after, for what was read meanwhile.
    erase_readings(workspace.settings)
    try:
        yield
    finally:
        erase_readings(workspace.settings)
        _clear_files(workspace)


def _clear_files(workspace: Workspace) -> None:
    clear_abandoned(workspace.settings.home)
    clear_abandoned_uploads(workspace)
    sweep_models(workspace)
