"""Random secrets that stand for a user or for the owner. Only their digests are kept."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, insert, select

from tmx.errors import InputError, NotFound
from tmx.store.accounts.rights import Grant, grants_in, with_grants
from tmx.store.accounts.tables import credentials, users
from tmx.store.accounts.users import OWNER_NAME, User, existing_id
from tmx.store.database import Store
from tmx.store.memories import Memory

LONGEST_LABEL = 100


class Kind(StrEnum):
    TOKEN = "token"
    SESSION = "session"
    LINK = "link"
    """Signs in once."""
    BROWSER = "browser"
    """Opens nothing. It marks a browser in which the user has given the right password before."""


LIFETIMES = {
    Kind.SESSION: timedelta(days=14),
    Kind.LINK: timedelta(hours=1),
    Kind.BROWSER: timedelta(days=365),
}


@dataclass(frozen=True, slots=True)
class Visitor:
    name: str
    is_admin: bool
    user_id: int | None = None
    """None for the owner."""
    grants: Mapping[Memory, Grant] = field(default_factory=dict)


OWNER = Visitor(OWNER_NAME, is_admin=True)


class Token(NamedTuple):
    id: int
    label: str
    created_at: datetime


# Built once, since every request begins with it.
_HOLDER = with_grants(
    select(credentials.c.user_id, users.c.name.label("user_name"), users.c.is_admin),
    credentials.outerjoin(users),
).where(
    credentials.c.digest == bindparam("digest"),
    credentials.c.kind == bindparam("kind"),
    credentials.c.expires_at.is_(None) | (credentials.c.expires_at > bindparam("now")),
    users.c.disabled.is_not(True),
)


def new_secret() -> str:
    return secrets.token_hex(32)


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def holder_of(store: Store, kind: Kind, secret: str) -> Visitor | None:
    with store.reading() as connection:
        asked = {"digest": digest_of(secret), "kind": kind, "now": datetime.now(UTC)}
        rows = connection.execute(_HOLDER, asked).all()
    if not rows:
        return None
    user = rows[0]
    return Visitor(user.user_name, user.is_admin, user.user_id, grants_in(rows)) if user.user_id else OWNER


def issue(store: Store, kind: Kind, user: User | None, label: str = "") -> str:
    """For the owner where there is no user. The secret cannot be had again."""
    label = " ".join(label.split())
    if len(label) > LONGEST_LABEL or not label.isprintable():
        raise InputError(f"a token's label is at most {LONGEST_LABEL} printable characters")
    secret, now = new_secret(), datetime.now(UTC)
    with store.writing() as connection:
        connection.execute(delete(credentials).where(credentials.c.expires_at <= now))
        added = insert(credentials).values(
            user_id=user and existing_id(connection, user),
            kind=kind,
            digest=digest_of(secret),
            label=label,
            created_at=now,
            expires_at=now + LIFETIMES[kind] if kind in LIFETIMES else None,
        )
        connection.execute(added)
    return secret


def withdraw(store: Store, kind: Kind, secret: str) -> bool:
    """Of several who withdraw one secret at once, only one is told True."""
    return _delete(store, credentials.c.kind == kind, credentials.c.digest == digest_of(secret))


def end_sessions(store: Store, user_id: int | None) -> None:
    _delete(store, credentials.c.kind.in_([Kind.SESSION, Kind.LINK]), credentials.c.user_id == user_id)


def tokens_of(store: Store, user: User) -> list[Token]:
    query = select(*(credentials.c[name] for name in Token._fields)).order_by(credentials.c.id)
    with store.reading() as connection:
        own = query.where(credentials.c.user_id == user.id, credentials.c.kind == Kind.TOKEN)
        return [Token(*row) for row in connection.execute(own)]


def revoke_token(store: Store, user: User, token_id: int) -> None:
    if token_id not in (token.id for token in tokens_of(store, user)):
        raise NotFound(f"{user.name} has no token {token_id}")
    _delete(store, credentials.c.id == token_id)


def _delete(store: Store, *which: ColumnElement[bool]) -> bool:
    with store.writing() as connection:
        return bool(connection.execute(delete(credentials).where(*which)).rowcount)
