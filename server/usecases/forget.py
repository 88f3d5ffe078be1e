"""Forgetting text, in the database and in the tuned models that have learned it."""

from collections.abc import Sequence
from dataclasses import dataclass

from server.usecases.versions import sweep_models
from server.workspace import Workspace
from tmx.errors import StorageError
from tmx.segment import Segment
from tmx.store.forgetting import (
    forget_import,
    forget_memory,
    forget_models,
    forget_sources,
    versions_lost_with,
)
from tmx.store.memories import Memory
from tmx.store.versions import Version


@dataclass(frozen=True)
class Forgetting:
    """Of some sources, of one import or, with neither, of the whole memory."""

    workspace: Workspace
    memory: Memory
    sources: Sequence[Segment] = ()
    import_id: int | None = None

    def versions_lost(self) -> list[Version]:
        return versions_lost_with(self.workspace.store, self.memory, self.sources, self.import_id)

    def carry_out(self) -> int:
        """Gives the number of entries."""
        store = self.workspace.store
        try:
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
        finally:
            sweep_models(self.workspace)
