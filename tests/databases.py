"""A workspace on each database. Load with `pytest_plugins = ["tests.databases"]`."""

from contextlib import closing

import pytest

from benchmarks.postgres import INSTALLED, own_postgres
from server.settings import Settings
from server.workspace import Workspace


@pytest.fixture(scope="session")
def postgresql():
    pytest.importorskip("psycopg")
    if not INSTALLED:
        pytest.skip("PostgreSQL is not installed (apt-get install postgresql)")
    with own_postgres() as server:
        yield server


@pytest.fixture
def new_database(postgresql):
    """Makes an empty PostgreSQL database, and gives its URL."""
    return postgresql.new_database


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
