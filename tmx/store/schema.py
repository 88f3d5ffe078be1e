"""Brings a database up to the tables that this version expects."""

from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, Table, inspect

from tmx.errors import StorageError
from tmx.store.database import Store
from tmx.store.tables import SCHEMA_REVISION, metadata


def all_tables() -> dict[str, Table]:
    """Each after those that it refers to. They are defined in the modules named `tables`."""
    for module in Path(__file__).parent.glob("*/tables.py"):
        import_module(f"tmx.store.{module.parent.name}.tables")
    return {table.name: table for table in metadata.sorted_tables}


def upgrade(store: Store) -> None:
    with store.exclusive("schema"):
        with store.reading() as connection:
            found = _revision(connection)
        if found != SCHEMA_REVISION:
            _migrate(store, found)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(store: Store, found: str | None) -> None:
    # Imported here, since it takes longer than a short command.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", "tashih_migrations:.")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if found is not None and found not in known:
        raise StorageError(f"{store.name} was written by a newer Tashih (schema {found}); upgrade Tashih")
    with store.writing() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
