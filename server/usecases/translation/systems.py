"""Finding the system that serves a memory, and getting it ready."""

import logging
from concurrent.futures import Future
from functools import cache

from server.models import Models
from server.readings import readings_folder
from server.system import System, Tuning
from server.usecases.tuned_folders import has_whole_weights
from server.workspace import Workspace
from tmx.placement import model_text
from tmx.store.memories import Memory, language_model_of
from tmx.store.retraining.versions import Version, versions_in_service


def system_of(workspace: Workspace, models: Models, memory: Memory) -> System:
    """Asked at each request, so that a promotion or a rollback reaches every process at once."""
    version, lm = version_serving(workspace, models, memory), language_model_of(workspace.store, memory)
    lm = lm_to_serve(lm, version.lm) if version else lm
    tuning = Tuning(version.number, workspace.settings.tuned_models / version.folder) if version else None
    return System(
        models, memory.pair, models.choices.lm or lm, tuning, readings=readings_folder(workspace.settings)
    )


def lm_to_serve(setting: str | None, earned: str | None) -> str | None:
    """Beside a tuned model: the memory's own choice, or else what the retraining found."""
    return earned if setting in (None, "auto") else setting


def version_serving(workspace: Workspace, models: Models, memory: Memory) -> Version | None:
    """The one in service that was tuned from this base model, unless its weights are missing or damaged."""
    for version in versions_in_service(workspace.store, memory):
        if not has_whole_weights(workspace.settings.tuned_models, version):
            _warn_once(memory, version.number)
        elif version.base_fingerprint == models.fingerprint(memory.pair):
            return version
    return None


@cache
def _warn_once(memory: Memory, number: int) -> None:
    logging.getLogger(__name__).warning(
        "Version %s of %s is not used, since its weights are missing or damaged; see `tashih doctor`",
        number,
        memory,
    )


def read_ahead(workspace: Workspace, system: System, memory: Memory) -> Future[None]:
    """Load the model, and have it read the memory's newest entries in the background."""

    def newest(count: int) -> list[tuple[str, str]]:
        return [(model_text(old), model_text(new)) for old, new in workspace.matcher.newest(memory, count)]

    return system.models.read_ahead.start(system.fusion, (memory, system.tuning), newest, system.shelf)
