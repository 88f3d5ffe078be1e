import os
import pkgutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

import tmx.store
from server.settings import Settings
from server.workspace import Workspace
from tests.memory_helpers import dump, learn, log, send, table
from tmx.errors import StorageError
from tmx.store import database
from tmx.store.tables import SCHEMA_REVISION, metadata

pytest_plugins = ["tests.databases"]

OPEN = "from server.workspace import *; Workspace(Settings.from_environment()).store"


def test_migrations_make_the_defined_tables(each_database):
    for module in pkgutil.walk_packages(tmx.store.__path__, "tmx.store."):
        import_module(module.name)
    with each_database.store.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == SCHEMA_REVISION


def test_processes_may_start_at_once(each_database):
    processes = [subprocess.Popen([sys.executable, "-c", OPEN]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_a_current_database_opens_without_alembic_or_the_orm(sqlite):
    send(sqlite, "bir", "one")
    check = "; import sys; sys.exit('alembic' in sys.modules or 'sqlalchemy.orm' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", OPEN + check]).returncode == 0


def test_a_newer_database_is_refused(each_database):
    with each_database.store.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    each_database.close()
    with pytest.raises(StorageError, match="newer Tashih"):
        _ = each_database.store


def test_sqlite_is_durable_and_private(sqlite, home):
    send(sqlite, "bir", "one")
    with sqlite.store.reading() as connection:
        names = ("journal_mode", "synchronous", "secure_delete")
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names] == ["wal", 2, 1]
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in [home, *home.glob("tashih.db*")])


def test_threads_lose_no_edit_and_no_revision(each_database):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: send(each_database, f"cümle {number}", "sentence"), range(40)))
    assert len(log(each_database)) == 40
    assert sorted(batch.revision for batch in dump(each_database)["batches"]) == list(range(1, 41))


def test_a_lock_held_too_long_is_a_storage_error(sqlite, home, monkeypatch):
    monkeypatch.setattr("tmx.store.sqlite.LOCK_WAIT_SECONDS", 0.05)
    send(sqlite, "bir", "one")
    with closing(sqlite3.connect(home / "tashih.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            send(sqlite, "iki", "two")
    send(sqlite, "iki", "two")
    assert len(log(sqlite)) == 2


def test_a_full_disk_leaves_no_part_of_an_import(sqlite, tmp_path):
    send(sqlite, "bir", "one")
    before = dump(sqlite)
    event.listen(sqlite.store._engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count = 70"))
    with pytest.raises(StorageError, match="full"):
        learn(sqlite, tmp_path / "a.tsv", table(*((f"cümle {n}", "sentence") for n in range(5000))))
    assert dump(sqlite) == before


def test_a_file_that_is_no_database_is_left_alone(sqlite, home):
    home.mkdir()
    (home / "tashih.db").write_text("something else, long enough to be read as a header")
    with pytest.raises(StorageError, match="not a database"):
        _ = sqlite.store
    assert (home / "tashih.db").read_text().startswith("something else")


@pytest.mark.parametrize("url", ["no address", "mysql://user:secret@host/name"])
def test_another_kind_of_url_is_refused_without_repeating_it(home, url):
    with pytest.raises(StorageError, match="must look like postgresql://") as raised:
        _ = Workspace(Settings(home, home, url)).store
    assert "secret" not in str(raised.value)


def test_a_task_that_is_taken_can_be_left_alone(each_database):
    store = each_database.store
    with store.exclusive("task"), pytest.raises(database.Taken), store.exclusive("task", wait=False):
        pass
    with store.exclusive("task", wait=False), store.writing():
        pass


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_work_stops_when_a_restart_has_freed_its_lock(each_database, postgresql):
    store = each_database.store
    with store.exclusive("import"):
        postgresql.stop("fast")
        postgresql.start()
        for _ in range(2):
            with pytest.raises(StorageError, match="connection was lost"), store.writing():
                pass
    send(each_database, "bir", "one")
    assert len(log(each_database)) == 1


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_a_patient_store_waits_for_postgresql(each_database, postgresql):
    send(each_database, "bir", "one")
    postgresql.stop()
    with closing(Workspace(each_database.settings, 600)) as patient, ThreadPoolExecutor(1) as job:
        try:
            with pytest.raises(StorageError, match="PostgreSQL database"):
                log(each_database)
            reading = job.submit(log, patient)
        finally:
            postgresql.start()
        assert len(reading.result()) == 1
