"""The database as one SQLite file, with lock files beside it."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event

from tmx.errors import StorageError
from tmx.store.database import LOCK_WAIT_SECONDS, Fault, Store, Taken

_NEARLY_FULL_BYTES = 1 << 20
_BYTES_IN_USE = (
    "SELECT (page_count - freelist_count) * page_size "
    "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)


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

    def exclusive(self, task: str, wait: bool = True) -> AbstractContextManager[object]:
        try:
            return FileLock(self._path.with_name(f"{task}.lock")).acquire(blocking=wait)
        except Timeout:
            raise Taken from None

    @contextmanager
    def erasing(self) -> Iterator[Connection]:
        with self.writing() as connection:
            connection.exec_driver_sql(f"PRAGMA user_version = {self._erasures(connection) + 1}")
            yield connection

    def owes_scrub(self) -> bool:
        with self.reading() as connection:
            return self._erasures(connection) > 0

    @staticmethod
    def _erasures(connection: Connection) -> int:
        """Since the last scrub. The file's header has room for one number, which commits with the rows."""
        return connection.exec_driver_sql("PRAGMA user_version").scalar_one()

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
            erasures = self._erasures(connection)
            size = connection.exec_driver_sql(_BYTES_IN_USE).scalar_one()
            # Without room it would hold up all writers, and then leave the disk full.
            if shutil.disk_usage(self._path.parent).free < size:
                raise StorageError(
                    f"{self.name}: forgotten, but traces of the text stay in the file until its disk has "
                    f"{size // 10**6 + 1:,} MB free; then a worker wipes them, as does forgetting it again"
                )
            # secure_delete misses the copies that a row leaves behind when pages are rebalanced.
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StorageError(
                    f"{self.name}: forgotten, but another program is reading the database, "
                    "so the text stays in its -wal file until every program has closed it"
                )
        with self.writing() as connection:
            if self._erasures(connection) == erasures:
                connection.exec_driver_sql("PRAGMA user_version = 0")

    def _cause(self, error: BaseException) -> str:
        # SQLite may call this an I/O error, or a file that it cannot open.
        with suppress(OSError):
            if shutil.disk_usage(self._path.parent).free < _NEARLY_FULL_BYTES:
                return f"its disk is full ({error}); make room, and try again"
        return super()._cause(error)
