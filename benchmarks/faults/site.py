"""One round's home and database, and what must hold of them at its end."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, select

from benchmarks.faults.victim import Victim
from benchmarks.postgres import Postgres
from lang.codes import Pair
from nmt.models.tuned import ADAPTER_FILE
from server.settings import Settings
from server.tokens import owner_token
from server.usecases.effort.dashboard import figures
from server.usecases.effort.report import summarise
from server.workspace import DATABASE_FILE, Workspace
from tmx.store.dashboard.reading import Period, reading_tally, total
from tmx.store.dashboard.tally import catch_up
from tmx.store.memories import Memory
from tmx.store.postgresql import PostgresStore
from tmx.store.retraining.jobs import active_jobs
from tmx.store.retraining.versions import folders_in_use
from tmx.store.sqlite import SqliteStore
from tmx.store.tables import batches, entries, visible_entries

MEMORY = Memory(Pair("en", "de"), "default")
LANGUAGES = {"source_lang": "en", "target_lang": "de"}
WEIGHTS = bytes(range(256)) * 1024
GIVEN = "given"
"""The folder of a round's input."""

_LASTING = f"{GIVEN}/*", "backups/*.zip", "home/token", "home/tashih.db*", "home/*.lock", "models/*/*"
_SUMS = "ter", "stored", "scored", "source_words", "edits", "reference_length", "seconds"


def simulated(thing: str, count: int) -> list[dict[str, str]]:
    """Post-edits, each with a source of its own."""
    return [
        {
            "source": f"Anna checks the {thing} number {number} before she leaves.",
            "mt": f"Anna kontrolliert das {thing} Nummer {number}, bevor sie geht.",
            "target": f"Anna prüft den {thing} Nummer {number}, bevor sie geht.",
        }
        for number in range(count)
    ]


class Site:
    def __init__(self, folder: Path, postgres: Postgres | None, copy_of: "Site | None" = None) -> None:
        self.folder, self.home, self.given = folder, folder / "home", folder / GIVEN
        if copy_of:
            shutil.copytree(copy_of.folder, folder)
        self.given.mkdir(parents=True, exist_ok=True)
        url = postgres and postgres.new_database(*([copy_of.settings.database_url] if copy_of else []))
        self.settings = Settings(self.home, folder / "cache", url)
        self._postgres = postgres
        self._started: list[Victim] = []

    def start(self, *arguments: str, **options: Any) -> Victim:
        environment = self.settings.as_environment() | {"HF_HUB_OFFLINE": "1"}
        self._started.append(victim := Victim(self.folder, environment, list(arguments), **options))
        return victim

    def serve(self, **options: Any) -> Victim:
        return self.start("serve", "--port", "0", "--no-worker", **options)

    def ask(self, server: Victim, method: str, route: str, body: object = None) -> Any:
        """None where the plugin would send it again. It would give up on any other failure."""
        headers = {"Authorization": f"Bearer {owner_token(self.home)}", "Content-Type": "application/json"}
        content = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        try:
            with closing(HTTPConnection(server.address(), timeout=300)) as connection:
                connection.request(method, f"/api/v1/{route}", content, headers)
                reply = connection.getresponse()
                answer = json.loads(reply.read())
        except (OSError, HTTPException):
            return None
        if reply.status == 503 and reply.getheader("Retry-After"):
            return None
        assert reply.status in (200, 201), f"{route}: {reply.status} {answer}\n{server.printed}"
        return answer

    def opened(self) -> closing[Workspace]:
        return closing(Workspace(self.settings))

    @contextmanager
    def as_it_is(self) -> Iterator[Connection]:
        """Not upgraded. As a writer, so that PostgreSQL has finished a dead process's last commit."""
        url = self.settings.database_url
        store = PostgresStore(url) if url else SqliteStore(self.home / DATABASE_FILE)
        with closing(store), store.writing() as connection:
            yield connection

    def stored(self) -> list[tuple[str, str]]:
        with self.as_it_is() as connection:
            query = select(entries.c.source, entries.c.target).select_from(visible_entries)
            return sorted(map(tuple, connection.execute(query)))

    def check(self, server: Victim | None) -> None:
        """A server takes a post-edit, the database is sound, and nothing is left lying about."""
        server = server if server and server.status is None else self.serve()
        edit = {"id": str(uuid4()), **simulated("door", 1)[0]}
        assert self.ask(server, "POST", "post-edits", LANGUAGES | {"edits": [edit]}), server.printed
        assert server.stop() == 0, server.printed
        with self.opened() as workspace:
            self._check_database(workspace)
            assert not active_jobs(workspace.store)
            kept = {
                folder.name: (folder / ADAPTER_FILE).read_bytes() for folder in self.home.glob("models/*")
            }
            assert kept == dict.fromkeys(folders_in_use(workspace.store), WEIGHTS), "tuned models differ"
        files = (path for path in self.folder.rglob("*") if path.is_file() or path.name.startswith("."))
        left = [path for path in files if path.name.startswith(".") or not any(map(path.match, _LASTING))]
        assert not left, f"left behind: {left}"

    def _check_database(self, workspace: Workspace) -> None:
        store = workspace.store
        with store.reading() as connection:
            assert not connection.execute(select(batches).where(batches.c.revision.is_(None))).all()
            if connection.dialect.name == "sqlite":
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
                assert not connection.exec_driver_sql("PRAGMA foreign_key_check").all()
        assert catch_up(store)
        with reading_tally(store, [MEMORY], Period()) as tally:
            sums, log = figures(total(tally.by_day().values())), summarise(workspace, [MEMORY])
        assert [sums[name] for name in _SUMS] == [log[name] for name in _SUMS], "the dashboard is wrong"

    def close(self) -> None:
        for victim in self._started:
            victim.kill()
        shutil.rmtree(self.folder)
        if self._postgres:
            self._postgres.drop(self.settings.database_url)
