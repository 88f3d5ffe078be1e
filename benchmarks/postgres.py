"""A PostgreSQL server of our own, on loopback, that is thrown away."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

INSTALLED = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
_USER = "postgres" if INSTALLED and os.geteuid() == 0 else None  # It refuses to run as root.


class Postgres:
    def __init__(self, folder: Path) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._folder, self._port = folder, probe.getsockname()[1]
        (folder / "password").write_text(password := secrets.token_hex())
        if _USER:
            shutil.chown(folder, _USER)
        self._address = f"postgresql://tashih:{password}@127.0.0.1:{self._port}"
        self._run(
            "initdb", "-U", "tashih", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "-N"
        )

    def start(self) -> None:
        self._run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {self._port} -k '' -F", "start")

    def stop(self, mode: str = "immediate") -> None:
        self._run("pg_ctl", "-m", mode, "stop")

    def new_database(self, copy_of: str = "template1") -> str:
        """Gives its URL."""
        name = f"test_{secrets.token_hex(4)}"
        # Without the checkpoint a crash would set the copied sequences back, as it does no others.
        self._execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}", "CHECKPOINT")
        return f"{self._address}/{name}"

    def drop(self, url: str) -> None:
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, *statements: str) -> None:
        import psycopg

        with psycopg.connect(f"{self._address}/postgres", autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def _run(self, program: str, *arguments: str) -> None:
        command = [INSTALLED[-1] / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=_USER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def own_postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
