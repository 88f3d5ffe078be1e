"""Connections, transactions and locks: all that differs between SQLite and PostgreSQL."""

import sqlite3
import threading
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, func, make_url, select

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


class Fault(NamedTuple):
    what: str
    fix: str


class Store(ABC):
    """A database that threads and processes share. Writers take turns; readers never wait."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self.name = name

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """One unchanging view of the database."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Connection]:
        """One transaction, on disk when the block ends."""

    @abstractmethod
    def exclusive(self, task: str) -> AbstractContextManager[object]:
        """Wait until nobody else does `task`. A process that dies lets go."""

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
        try:
            with self._engine.connect() as connection:
                yield connection
                connection.commit()
        except (exc.IntegrityError, exc.DataError):
            raise  # A fault of ours, not of the storage.
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StorageError(f"{self.name}: {cause}") from error


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder may be one that others can enter. SQLite gives its log the mode of this file.
        if not path.exists():
            path.touch(mode=0o600)
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(engine, "connect", self._configure)
        super().__init__(engine, str(path))
        self._path = path
        # Threads queue here, since SQLite makes them poll and the unlucky starve.
        self._turn = threading.Lock()

    @staticmethod
    def _configure(connection: sqlite3.Connection, _record: object) -> None:
        for setting in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "fullfsync=ON",  # On macOS a plain fsync stops short of the disk.
            "secure_delete=ON",
            "foreign_keys=ON",
        ):
            connection.execute(f"PRAGMA {setting}")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connected() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        if not self._turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise StorageError(f"{self.name}: database is locked")
        try:
            with self._connected() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        finally:
            self._turn.release()

    def exclusive(self, task: str) -> AbstractContextManager[object]:
        return FileLock(self._path.with_name(f"{task}.lock"))

    def fault(self) -> Fault | None:
        with self.reading() as connection:
            verdict = " ".join(str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()).split())
        fix = "Stop Tashih, move TASHIH_HOME aside, and run `tashih restore` on the latest backup."
        return None if verdict == "ok" else Fault(f"it is damaged ({verdict})", fix)

    def copy_to(self, path: Path) -> None:
        """A new file, without the free pages."""
        with self._connected() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(path),))

    def scrub(self) -> None:
        with self._turn, self._connected() as connection:
            # secure_delete misses the copies that a row leaves behind when pages are rebalanced.
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StorageError(
                    f"{self.name}: forgotten, but another program is reading the database, "
                    "so the text stays in its -wal file until every program has closed it"
                )


class PostgresStore(Store):
    def __init__(self, address: str) -> None:
        try:
            url = make_url(address)
        except (exc.ArgumentError, ValueError):
            url = None
        if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
            raise StorageError("TASHIH_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE")
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={
                    "connect_timeout": LOCK_WAIT_SECONDS,
                    "client_encoding": "utf8",
                    # A plan prepared while a table was empty would scan all of it during an import.
                    "prepare_threshold": None,
                },
                pool_pre_ping=True,
                hide_parameters=True,
            )
        except ImportError as error:
            raise StorageError(
                "PostgreSQL needs its driver: install Tashih with the extra [postgresql]"
            ) from error
        super().__init__(engine, f"PostgreSQL database {url.database}")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connected() as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._connected() as connection:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'")
            self._lock(connection, "writing")
            yield connection

    @contextmanager
    def exclusive(self, task: str) -> Iterator[None]:
        with self._connected() as connection:
            self._lock(connection, task)
            yield

    @staticmethod
    def _lock(connection: Connection, task: str) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(f"tashih {task}".encode()))))

    def fault(self) -> Fault | None:
        with self.reading() as connection:
            for setting in ("fsync", "synchronous_commit"):
                if connection.scalar(select(func.current_setting(setting))) == "off":
                    what = f"{setting} is off, so a crash can lose acknowledged post-edits"
                    return Fault(what, f"Set {setting} = on in postgresql.conf, and reload PostgreSQL.")
        return None

    def scrub(self) -> None:
        with self._connected() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM")
