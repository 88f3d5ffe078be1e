"""Reading uploaded documents and filling them with suggestions, beside the requests."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from lang.codes import LanguageError
from nmt.errors import EngineBusy, ModelError
from server.jobs.repeating import repeating
from server.models import Models
from server.preparation import Preparation
from server.usecases.translation.request import desk_for
from server.usecases.web_editor.suggestions import Suggester
from server.usecases.web_editor.uploads import read_the_rest
from server.workspace import Workspace
from tmx.errors import NotFound, StorageError
from tmx.store.web_editor.documents import StoredDocument, find_document, note_on_document
from tmx.store.web_editor.queue import documents_to_fill, documents_to_read

_log = logging.getLogger(__name__)

_POLL_SECONDS, _RETRY_SECONDS = 0.25, 30
_HEAD_START = timedelta(seconds=2)
"""For the page that opens after an upload, which this work would slow."""
_LOCKS = 16


class Filler:
    """All that it has to do is in the database. Servers that share one take turns at a document."""

    def __init__(
        self,
        workspace: Workspace,
        models: Models,
        preparation: Preparation,
        head_start: timedelta = _HEAD_START,
    ) -> None:
        self._workspace, self._models, self._preparation = workspace, models, preparation
        self._head_start = head_start
        self._retry_at: dict[int, float] = {}

    def read(self, _stop: threading.Event) -> None:
        store = self._workspace.store
        for waiting in documents_to_read(store, datetime.now(UTC) - self._head_start):
            with store.exclusive("reading"), self._noting_failure(waiting, "fault"):
                if (document := find_document(store, waiting.id)).is_being_read:
                    read_the_rest(self._workspace, document)

    def fill(self, stop: threading.Event) -> None:
        """Until nothing is due. The documents get a batch each in turn."""
        while waiting := self._to_fill():
            for document in waiting:
                if stop.is_set():
                    return
                with self._noting_failure(document, "notice"):
                    self._fill_some(document, stop)

    def _fill_some(self, document: StoredDocument, stop: threading.Event) -> None:
        desk = desk_for(self._workspace, self._models, document.memory.pair, document.memory.name)
        suggester = Suggester(desk, document)
        stage = suggester.model_stage(self._preparation)
        self._note(document, "notice", stage)
        if stage is None:
            try:
                with self._workspace.store.exclusive(f"filling-{document.id % _LOCKS}"):
                    suggester.fill_some()
            except EngineBusy:
                stop.wait(_POLL_SECONDS)

    def _to_fill(self) -> list[StoredDocument]:
        due = documents_to_fill(self._workspace.store, datetime.now(UTC) - self._head_start)
        return [document for document in due if self._retry_at.get(document.id, 0) <= time.monotonic()]

    @contextmanager
    def _noting_failure(self, document: StoredDocument, column: str) -> Iterator[None]:
        """One document's trouble is shown on its page, and does not hold up the others."""
        try:
            with suppress(NotFound):  # It has been forgotten meanwhile.
                yield
            return
        except StorageError:
            raise
        except (ModelError, LanguageError) as error:
            message = f"No suggestions can be made: {error}"
        except Exception:
            _log.exception("Document %s failed", document.id)
            message = "The server failed on this document; its log says where."
        self._retry_at[document.id] = time.monotonic() + _RETRY_SECONDS
        self._note(document, column, message)

    def _note(self, document: StoredDocument, column: str, message: str | None) -> None:
        if getattr(document, column) != message:
            note_on_document(self._workspace.store, document.id, **{column: message})


@contextmanager
def filling(workspace: Workspace, models: Models, preparation: Preparation) -> Iterator[None]:
    filler = Filler(workspace, models, preparation)
    with repeating("reader", filler.read, _POLL_SECONDS), repeating("filler", filler.fill, _POLL_SECONDS):
        yield
