"""The log of a server or a worker, which holds no text of a segment."""

import logging
import threading
import traceback
from typing import Any

from nmt.errors import ModelError
from tmx.errors import StorageError


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return without_its_words(ei[1])


def without_its_words(error: BaseException) -> str:
    """Its frames and its type. An exception's own words can quote a segment, unless it is of these kinds."""
    words = f": {error}" if isinstance(error, ModelError | StorageError | OSError) else ""
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}{words}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    threading.excepthook = _log_failed_thread


def _log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    logging.error("A thread failed", exc_info=failure.exc_value)
