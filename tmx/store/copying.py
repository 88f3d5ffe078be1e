"""Copying all rows from one database to another, of either kind."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import (
    Column,
    Connection,
    Table,
    column,
    delete,
    func,
    insert,
    inspect,
    literal,
    select,
    table,
)

from tmx.errors import Conflict, StorageError
from tmx.store.database import CHUNK_ROWS, Store
from tmx.store.schema import all_tables, upgrade
from tmx.store.sqlite import SqliteStore
from tmx.store.tables import visible_entries

_WORK = ("memories", "users")
_SQLITE_SEQUENCES = table("sqlite_sequence", column("name"), column("seq"))


def snapshot(store: Store, path: Path, progress: Callable[[int, int], object]) -> None:
    """Write the database, as it is at one moment, to a new SQLite file. Writers go on meanwhile."""
    if isinstance(store, SqliteStore):
        store.copy_to(path)
    else:
        with closing(SqliteStore(path)) as copy:
            upgrade(copy)
            copy_rows(store, copy, progress)


def read_through(store: Store) -> None:
    """Fails where `copy_rows` would fail to read it, before anything is written."""
    with store.reading() as connection:
        for one in all_tables().values():
            deque(connection.execute(select(one).execution_options(yield_per=_rows_at_once(one))), maxlen=0)
            if one.autoincrement_column is not None:
                _last_id(connection, one.autoincrement_column)


def holds_work(connection: Connection) -> bool:
    tables = all_tables()
    return any(connection.scalar(select(literal(1)).select_from(tables[name]).limit(1)) for name in _WORK)


def refuse_if_in_use(store: Store, connection: Connection) -> None:
    if holds_work(connection):
        raise Conflict(
            f"{store.name} already holds memories or users; restore into an empty database, "
            "such as that of a new TASHIH_HOME"
        )


def entry_count(store: Store) -> int:
    with store.reading() as connection:
        return connection.execute(select(func.count()).select_from(visible_entries)).scalar_one()


def copy_rows(source: Store, target: Store, progress: Callable[[int, int], object]) -> None:
    """All or nothing. Both have the current schema."""
    tables = list(all_tables().values())
    with source.reading() as reading, target.writing() as writing:
        refuse_if_in_use(target, writing)
        if unknown := set(inspect(reading).get_table_names()) - {*all_tables(), "alembic_version"}:
            raise StorageError(f"{source.name} has tables that would not be copied: {', '.join(unknown)}")
        # Such as the owner's session, from a look at the empty pages.
        for one in reversed(tables):
            writing.execute(delete(one))
        for done, one in enumerate(tables):
            progress(done, len(tables))
            rows = select(one).order_by(*one.primary_key).execution_options(yield_per=_rows_at_once(one))
            for part in reading.execute(rows).partitions():
                writing.execute(insert(one), [row._asdict() for row in part])
            key = one.autoincrement_column
            if key is not None and (last := _last_id(reading, key)):
                _go_on_after(writing, key, last)


def _rows_at_once(one: Table) -> int:
    """Such a column holds a whole uploaded file."""
    return 1 if "content" in one.c else CHUNK_ROWS


def _last_id(connection: Connection, key: Column[int]) -> int:
    """It may be that of a forgotten row, which a tombstone still names."""
    if connection.dialect.name == "sqlite":
        given = select(_SQLITE_SEQUENCES.c.seq).where(_SQLITE_SEQUENCES.c.name == key.table.name)
    else:
        given = select(func.pg_sequence_last_value(func.pg_get_serial_sequence(key.table.name, key.name)))
    return int(connection.scalar(given) or connection.scalar(select(func.max(key))) or 0)


def _go_on_after(connection: Connection, key: Column[int], last: int) -> None:
    name = key.table.name
    if connection.dialect.name == "sqlite":
        connection.execute(delete(_SQLITE_SEQUENCES).where(_SQLITE_SEQUENCES.c.name == name))
        connection.execute(insert(_SQLITE_SEQUENCES).values(name=name, seq=last))
    else:
        connection.execute(select(func.setval(func.pg_get_serial_sequence(name, key.name), last)))
