"""A workspace on each database. Load with `pytest_plugins = ["tests.databases"]`."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from server.settings import Settings
from server.workspace import Workspace


@pytest.fixture(scope="session")
def postgresql():
    """The address of a server of our own, on loopback."""
    pytest.importorskip("psycopg")
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not installed:
        pytest.skip("PostgreSQL is not installed (apt-get install postgresql)")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        password = secrets.token_hex()
        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [installed[-1] / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb", "-U", "tashih", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "-N"
        )
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
        yield f"postgresql://tashih:{password}@127.0.0.1:{port}"
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def new_database(postgresql):
    """Makes an empty PostgreSQL database, and gives its URL."""

    def make():
        name = f"test_{secrets.token_hex(4)}"
        with pytest.importorskip("psycopg").connect(f"{postgresql}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{postgresql}/{name}"

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, home, monkeypatch):
    """An empty database, which commands that the test runs use too."""
    if request.param == "postgresql":
        monkeypatch.setenv("TASHIH_DATABASE_URL", request.getfixturevalue("new_database")())
    with closing(Workspace(Settings.from_environment())) as workspace:
        yield workspace


@pytest.fixture
def sqlite(home):
    with closing(Workspace(Settings.from_environment())) as workspace:
        yield workspace
