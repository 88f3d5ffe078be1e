"""Connections, transactions and locks, as SQLite and PostgreSQL both have to give them."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine, Table, exc

from tmx.errors import StorageError

T = TypeVar("T")

LOCK_WAIT_SECONDS = 15
CHUNK_ROWS = 250
"""Few enough for one statement, and for a transaction that a post-edit may have to wait for."""


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, CHUNK_ROWS)):
        yield chunk


def upsert(dialect: str, table: Table) -> Any:
    """An insert that can be told what to do on a conflict."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


def patiently(action: Callable[[], T], seconds: float, stop: threading.Event | None = None) -> T:
    """Try again each second while the database is away or full."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except StorageError:
            if time.monotonic() >= deadline or (stop or threading.Event()).wait(1):
                raise


class Taken(Exception):
    """Somebody else is doing that task."""


class Fault(NamedTuple):
    what: str
    fix: str


class Store(ABC):
    """A database that threads and processes share. Writers take turns; readers never wait."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self.name = name
        self.patience_seconds = 0.0
        """How long to go on trying to connect. A request's client can wait better than its thread."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """One unchanging view of the database."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """One transaction, on disk when the block ends."""

    @abstractmethod
    def exclusive(self, task: str, wait: bool = True) -> AbstractContextManager[object]:
        """Wait until nobody else does `task`, or else raise `Taken`. A process that dies lets go."""

    def erasing(self) -> AbstractContextManager[Connection]:
        """A transaction after which the database `owes_scrub`, until one has run to its end."""
        return self.writing()

    def owes_scrub(self) -> bool:
        return False

    @abstractmethod
    def scrub(self) -> None:
        """Rid the database's files of rows that have been deleted."""

    @abstractmethod
    def fault(self) -> Fault | None:
        """What endangers the stored text. It may read all of it."""

    def give_way(self) -> None:
        """Between the transactions of a long job: a writer that polls needs a gap to get its turn."""
        time.sleep(0.01)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with self._naming_failure(), patiently(self._connect, self.patience_seconds) as connection:
            yield connection
            connection.commit()

    def _connect(self) -> Connection:
        with self._naming_failure():
            return self._engine.connect()

    @contextmanager
    def _naming_failure(self) -> Iterator[None]:
        try:
            yield
        except (exc.IntegrityError, exc.DataError):
            raise  # A fault of ours, not of the storage.
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise StorageError(f"{self.name}: {self._cause(getattr(error, 'orig', error))}") from error

    def _cause(self, error: BaseException) -> str:
        return str(error).partition("\n")[0]
