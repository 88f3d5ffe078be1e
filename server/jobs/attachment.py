"""A server that lives as long as the program that started it, and then does the retraining that is due."""

import _thread
import threading
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime

import psutil

from server.jobs.repeating import repeating
from server.jobs.schedule import IDLE_AFTER, cause_to_retrain
from tmx.store.database import Store
from tmx.store.memories import stored_memories
from tmx.store.retraining.jobs import active_jobs

_POLL_SECONDS = 1


def starter() -> psutil.Process | None:
    """The nearest ancestor with other arguments: on Windows, a launcher with the same ones stands between."""
    own = psutil.Process()
    for ancestor in own.parents():
        with suppress(psutil.Error):
            if ancestor.cmdline()[1:] != own.cmdline()[1:]:
                # One of these has adopted the server, so its starter has ended already.
                return None if ancestor.name() in ("systemd", "init", "launchd") else ancestor
    return None


def attached(to: psutil.Process | None, store: Store, retrains: bool) -> AbstractContextManager[None]:
    """Stops the server as Ctrl+C does."""

    def look(stop: threading.Event) -> None:
        if not (_is_alive(to) or (retrains and has_retraining_ahead(store))):
            stop.set()
            _thread.interrupt_main()

    return repeating("attachment", look, _POLL_SECONDS)


def has_retraining_ahead(store: Store) -> bool:
    once_idle = datetime.now(UTC) + IDLE_AFTER
    # In this order, since a job that is queued meanwhile makes its memory no longer due.
    is_due = any(cause_to_retrain(store, memory, once_idle) for memory in stored_memories(store))
    return is_due or bool(active_jobs(store))


def _is_alive(process: psutil.Process | None) -> bool:
    try:
        return process is not None and process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
