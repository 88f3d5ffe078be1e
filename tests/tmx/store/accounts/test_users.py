from contextlib import closing
from datetime import datetime

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, insert

from tests.memory_helpers import PAIR
from tests.visitors import user_with
from tmx.store.accounts.rights import Grant, Right, grants_by_user
from tmx.store.memories import Memory
from tmx.store.postgresql import PostgresStore
from tmx.store.sqlite import SqliteStore

pytest_plugins = ["tests.databases"]


def test_memories_from_before_there_were_users_can_be_granted(each_database):
    settings, old = each_database.settings, MetaData()
    url, same = settings.database_url, {"revision": 1, "created_at": datetime(2024, 3, 4)}
    store = PostgresStore(url) if url else SqliteStore(settings.home / "tashih.db")
    with closing(store), store.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "tashih_migrations:.")
        command.upgrade(config, "0004")
        old.reflect(connection, only=["memories", "memory_references"])
        rows = [{"source_lang": "tr", "target_lang": "en", "name": name, **same} for name in ("new", "old")]
        connection.execute(insert(old.tables["memories"]), rows)
        reference = {"memory_id": 1, "position": 0, "reference_id": 2}
        connection.execute(insert(old.tables["memory_references"]), reference)

    user = user_with(each_database.store, "Ayşe", {Memory(PAIR, "new"): Right.WRITE})
    assert grants_by_user(each_database.store) == {user.id: {Memory(PAIR, "new"): Grant(Right.WRITE, False)}}
