"""The settings and the database that every use case works with."""

import threading

from server.settings import Settings
from tmx.fuzzy.matcher import Matcher
from tmx.store.database import Store
from tmx.store.postgresql import PostgresStore
from tmx.store.schema import upgrade
from tmx.store.sqlite import SqliteStore

DATABASE_FILE = "tashih.db"


class Workspace:
    """Safe to share between threads."""

    def __init__(self, settings: Settings, patience_seconds: float = 0) -> None:
        """`patience_seconds` is how long to wait for a database that is away."""
        self.settings, self._patience_seconds = settings, patience_seconds
        self._store: Store | None = None
        self._matcher: Matcher | None = None
        self._opening = threading.Lock()

    @property
    def store(self) -> Store:
        """Opened, and created or upgraded, at first use."""
        with self._opening:
            if self._store is None:
                url = self.settings.database_url
                store = PostgresStore(url) if url else SqliteStore(self.settings.home / DATABASE_FILE)
                store.patience_seconds = self._patience_seconds
                try:
                    upgrade(store)
                except BaseException:
                    store.close()
                    raise
                self._store = store
            return self._store

    @property
    def matcher(self) -> Matcher:
        store = self.store
        with self._opening:
            if self._matcher is None:
                self._matcher = Matcher(store)
            return self._matcher

    def close(self) -> None:
        with self._opening:
            if self._store is not None:
                self._store.close()
                self._store = self._matcher = None
