"""Adding, finding, changing and removing users."""

import unicodedata
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from lang.folding import fold_case
from tmx.errors import Conflict, InputError, NotFound
from tmx.store.accounts.tables import credentials, users
from tmx.store.database import Store

OWNER_NAME = "owner"
"""Whoever can read `TASHIH_HOME`. The owner is an admin, and has no row."""
LONGEST_NAME = 100


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    is_admin: bool
    disabled: bool
    password_hash: str | None = field(repr=False)


def name_key(name: str) -> str:
    return " ".join(fold_case(unicodedata.normalize("NFKC", name)).split())


def add_user(store: Store, name: str, password_hash: str | None, is_admin: bool = False) -> User:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(f"a user's name is 1 to {LONGEST_NAME} printable characters")
    if name_key(name) == OWNER_NAME:
        raise InputError(f"the name {OWNER_NAME} is kept for whoever runs the server; choose another")
    with store.writing() as connection:
        if taken := _users(connection, users.c.name_key == name_key(name)):
            raise Conflict(f"the user {taken[0].name} already exists")
        added = insert(users).values(
            name=name,
            name_key=name_key(name),
            is_admin=is_admin,
            disabled=False,
            password_hash=password_hash,
            created_at=datetime.now(UTC),
        )
        return _users(connection, users.c.id == connection.scalar(added.returning(users.c.id)))[0]


def all_users(store: Store) -> list[User]:
    with store.reading() as connection:
        return _users(connection)


def user_named(store: Store, name: str) -> User | None:
    with store.reading() as connection:
        return next(iter(_users(connection, users.c.name_key == name_key(name))), None)


def find_user(store: Store, name: str) -> User:
    if user := user_named(store, name):
        return user
    raise NotFound(f"there is no user {name!r}; see `tashih user list`")


def change_user(store: Store, user: User, is_admin: bool | None = None, disabled: bool | None = None) -> None:
    """What is None stays as it is."""
    with store.writing() as connection:
        own = update(users).where(users.c.id == existing_id(connection, user))
        if is_admin is not None:
            connection.execute(own.values(is_admin=is_admin))
        if disabled is not None:
            connection.execute(own.values(disabled=disabled))
        if disabled:
            _sign_out(connection, user)


def set_password_hash(store: Store, user: User, password_hash: str) -> None:
    """Whoever knew the old password is signed out."""
    with store.writing() as connection:
        own = update(users).where(users.c.id == existing_id(connection, user))
        connection.execute(own.values(password_hash=password_hash))
        _sign_out(connection, user)


def remove_user(store: Store, user: User) -> None:
    """Their post-edits stay, under their name."""
    with store.writing() as connection:
        connection.execute(delete(users).where(users.c.id == user.id))


def existing_id(connection: Connection, user: User) -> int:
    if not _users(connection, users.c.id == user.id):
        raise NotFound(f"the user {user.name} has been removed")
    return user.id


def _sign_out(connection: Connection, user: User) -> None:
    """Of all credentials, only tokens never expire."""
    of_browsers = credentials.c.expires_at.is_not(None)
    connection.execute(delete(credentials).where(credentials.c.user_id == user.id, of_browsers))


def _users(connection: Connection, *which: ColumnElement[bool]) -> list[User]:
    query = select(*(users.c[one.name] for one in fields(User))).where(*which).order_by(users.c.name_key)
    return [User(*row) for row in connection.execute(query)]
