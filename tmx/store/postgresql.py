"""The database on a PostgreSQL server, whose advisory locks hold across machines."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, create_engine, exc, func, make_url, select

from tmx.errors import StorageError
from tmx.store.database import LOCK_WAIT_SECONDS, Fault, Store, Taken


class _Held(threading.local):
    """The connections by which a thread holds exclusive tasks."""

    def __init__(self) -> None:
        self.connections: list[Connection] = []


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
        self._held = _Held()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connected() as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._connected() as connection:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'")
            connection.execute(select(func.pg_advisory_xact_lock(self._key("writing"))))
            self._refuse_without_locks()
            yield connection

    @contextmanager
    def exclusive(self, task: str, wait: bool = True) -> Iterator[None]:
        lock = func.pg_advisory_xact_lock if wait else func.pg_try_advisory_xact_lock
        with self._connected() as connection:
            if connection.scalar(select(lock(self._key(task)))) is False:
                raise Taken
            self._held.connections.append(connection)
            try:
                yield
            finally:
                self._held.connections.remove(connection)
                # Work that is done stays done, even if the lock has gone since.
                with suppress(exc.DBAPIError):
                    connection.rollback()

    def _refuse_without_locks(self) -> None:
        """A restart frees all locks, and whoever takes one next clears away its task's unfinished work."""
        for connection in self._held.connections:
            with suppress(exc.DBAPIError, exc.PendingRollbackError):
                connection.exec_driver_sql("SELECT 1")
                continue
            raise StorageError(f"{self.name}: the connection was lost in the middle of the work; try again")

    @staticmethod
    def _key(task: str) -> int:
        return zlib.crc32(f"tashih {task}".encode())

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
