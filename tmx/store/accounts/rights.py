"""What each user may do with each memory."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from sqlalchemy import FromClause, Select, delete, insert, select

from tmx.store.accounts.tables import rights, users
from tmx.store.accounts.users import User, existing_id
from tmx.store.database import Store
from tmx.store.memories import NAMING, Memory, id_for_writing, id_of, memory_of
from tmx.store.tables import memories, memory_references


class Right(IntEnum):
    """Each includes those before it."""

    READ = 1
    WRITE = 2
    REVIEW = 3

    def __str__(self) -> str:
        return self.name.lower()


class Grant(NamedTuple):
    right: Right
    in_force: bool
    """False while the memory has a reference that the user may not read, whose text it would suggest."""


def with_grants(query: Select[Any], of_users: FromClause) -> Select[Any]:
    """Adds to a query of users the rows that `grants_in` reads."""
    joined = (
        of_users.outerjoin(rights)
        .outerjoin(memories)
        .outerjoin(memory_references, memory_references.c.memory_id == memories.c.id)
    )
    return (
        query.add_columns(*NAMING, rights.c.memory_id, rights.c.level, memory_references.c.reference_id)
        .select_from(joined)
        .order_by(memories.c.source_lang, memories.c.target_lang, memories.c.id)
    )


def grants_in(rows: Sequence[Any]) -> dict[Memory, Grant]:
    """From the rows of one user."""
    held = {row.memory_id: row for row in rows if row.level}
    barred = {row.memory_id for row in rows if row.reference_id and row.reference_id not in held}
    return {memory_of(row): Grant(Right(row.level), key not in barred) for key, row in held.items()}


def grants_by_user(store: Store) -> Mapping[int, dict[Memory, Grant]]:
    rows = defaultdict(list)
    with store.reading() as connection:
        for row in connection.execute(with_grants(select(users.c.id), users)):
            rows[row.id].append(row)
    return defaultdict(dict, {user_id: grants_in(own) for user_id, own in rows.items()})


def set_rights(store: Store, user: User, wanted: Mapping[Memory, Right | None]) -> None:
    """None takes a right away. Memories that are not named stay as they are."""
    with store.writing() as connection:
        user_id = existing_id(connection, user)
        for memory, right in wanted.items():
            connection.execute(
                delete(rights).where(rights.c.user_id == user_id, rights.c.memory_id == id_of(memory))
            )
            if right:
                row = {
                    "user_id": user_id,
                    "memory_id": id_for_writing(connection, memory),
                    "level": right.value,
                }
                connection.execute(insert(rights), row)
