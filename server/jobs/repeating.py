"""Repeating a step in a thread of its own, for as long as a server or a worker runs."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)


@contextmanager
def repeating(name: str, step: Callable[[threading.Event], object], seconds: float) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        failure = None
        while not stop.wait(seconds):
            try:
                step(stop)
                failure = None
            except Exception as error:
                # Not each time, which during an outage would fill the log.
                if repr(error) != failure:
                    _log.exception("The %s failed, and will try again", name)
                failure = repr(error)

    thread = threading.Thread(target=repeat, name=name)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
