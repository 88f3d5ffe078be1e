"""Finding the system that serves a memory, and getting it ready."""

from concurrent.futures import Future

from server.models import Models
from server.system import System
from server.workspace import Workspace
from tmx.placement import model_text
from tmx.store.memories import Memory, language_model_of


def system_of(workspace: Workspace, models: Models, memory: Memory) -> System:
    return System(models, memory.pair, models.chosen_lm or language_model_of(workspace.store, memory))


def read_ahead(workspace: Workspace, system: System, memory: Memory) -> Future[None]:
    """Load the model, and have it read the memory's newest entries in the background."""

    def newest(count: int) -> list[tuple[str, str]]:
        return [(model_text(old), model_text(new)) for old, new in workspace.matcher.newest(memory, count)]

    return system.models.read_ahead.start(system.fusion, memory, newest)
