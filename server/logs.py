"""The log of a server or a worker, which holds no text of a segment."""

import logging
import threading
import traceback
from typing import Any

from nmt.errors import ModelError
from tmx.errors import StorageError


class _Discreet(logging.Formatter):
    """An exception's own words can quote a segment, so only its type and its frames are logged."""

    def formatException(self, ei: Any) -> str:
        kind, error, trace = ei
        words = f": {error}" if isinstance(error, ModelError | StorageError | OSError) else ""
        return f"{''.join(traceback.format_tb(trace))}{kind.__name__}{words}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    threading.excepthook = _log_failed_thread


def _log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    logging.error("A thread failed", exc_info=failure.exc_value)
