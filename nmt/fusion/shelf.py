"""What the decoder made of examples, kept on disk so that no later process has to read them again.

It is only a cache: whatever is missing, damaged or cannot be written is read again.
"""

import shutil
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from nmt.models.checksums import checked, with_checksum

MOST_RECORDS = 50_000
"""About 400 MB. Those that were written first make way."""
_LEFT_FREE_BYTES = 1 << 30
"""The last of a disk is for post-edits."""
_LOCK_SECONDS = 0.5
_FILE = "readings.db"
_RECORD_OF_KEY = "SELECT CAST(record AS BLOB) FROM readings WHERE key = ?"


class Shelf(NamedTuple):
    folder: Path
    """It is never made here, so deleting it also stops the processes that are using it from writing."""
    tuning: str = ""
    """Tells a tuned model from its base and from others."""

    def take(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}
        with suppress(OSError), self._opened() as database:
            for key in keys:
                for (stored,) in database.execute(_RECORD_OF_KEY, [key]):
                    if stored and (record := checked(stored)) and record.startswith(key):
                        found[key] = record.removeprefix(key)
        return found

    def put(self, records: Mapping[bytes, bytes]) -> None:
        with suppress(OSError):
            if records and shutil.disk_usage(self.folder).free > _LEFT_FREE_BYTES:
                with self._opened() as database:
                    rows = ((key, with_checksum(key + record)) for key, record in records.items())
                    database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?)", rows)
                    database.execute(
                        "DELETE FROM readings WHERE rowid <= (SELECT max(rowid) FROM readings) - ?",
                        [MOST_RECORDS],
                    )

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """Each time anew, since Windows cannot delete a file that is open."""
        try:
            with closing(sqlite3.connect(self.folder / _FILE, _LOCK_SECONDS)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS readings (key BLOB PRIMARY KEY, record BLOB)")
                yield database
        # The message about a damaged table quotes its bytes, which need not be UTF-8.
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                (self.folder / _FILE).unlink()
            raise OSError from error
