"""Letting go of the models that are idle, out of service or damaged."""

import logging
import threading
from contextlib import AbstractContextManager
from pathlib import Path

from nmt.models.cache import traces_in
from nmt.models.checksums import Trace
from server.jobs.repeating import repeating
from server.models import Models
from server.workspace import Workspace
from tmx.store.retraining.versions import folders_in_service

_log = logging.getLogger(__name__)
_UNLOAD_SECONDS = 10


class Unloader:
    """Also when compiled files change under a loaded model, so that its next use checks and mends them."""

    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace, self._models = workspace, models
        cache = workspace.settings.cache
        self._traces: dict[Path, set[Trace]] = {cache: traces_in(cache)}

    def step(self, _stop: threading.Event) -> None:
        settings = self._workspace.settings
        in_service = {settings.tuned_models / name for name in folders_in_service(self._workspace.store)}
        before, self._traces = self._traces, {one: traces_in(one) for one in (settings.cache, *in_service)}
        if any(before.get(folder, set()) - traces for folder, traces in self._traces.items()):
            _log.warning("A compiled model has been changed or deleted, so the models are loaded again")
            self._models.unload(idle_seconds=0)
        self._models.unload(in_service)


def unloading(workspace: Workspace, models: Models) -> AbstractContextManager[None]:
    return repeating("unloading", Unloader(workspace, models).step, _UNLOAD_SECONDS)
