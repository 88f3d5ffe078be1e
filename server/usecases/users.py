"""Describing users to an admin."""

from collections.abc import Mapping
from typing import Any

from tmx.store.accounts.credentials import tokens_of
from tmx.store.accounts.rights import Grant, grants_by_user
from tmx.store.accounts.users import User, all_users
from tmx.store.database import Store
from tmx.store.memories import Memory, references_of


def described_users(store: Store) -> list[dict[str, Any]]:
    grants = grants_by_user(store)
    return [
        {
            "id": user.id,
            "name": user.name,
            "admin": user.is_admin,
            "disabled": user.disabled,
            "rights": [
                {
                    "pair": str(memory.pair),
                    "memory": memory.name,
                    "right": str(grant.right),
                    "in_force": grant.in_force,
                }
                for memory, grant in grants[user.id].items()
            ],
            "tokens": described_tokens(store, user),
        }
        for user in all_users(store)
    ]


def described_tokens(store: Store, user: User) -> list[dict[str, Any]]:
    return [
        token._asdict() | {"created_at": token.created_at.isoformat()} for token in tokens_of(store, user)
    ]


def references_lacking(store: Store, grants: Mapping[Memory, Grant]) -> dict[Memory, list[str]]:
    """For each right that is not in force, the references that the user must be allowed to read first."""
    return {
        memory: [name for name in references_of(store, memory) if Memory(memory.pair, name) not in grants]
        for memory, grant in grants.items()
        if not grant.in_force
    }


def who_is_shut_out(store: Store, memory: Memory) -> str | None:
    """A sentence about those whose right to the memory is not in force, if there are any."""
    grants = grants_by_user(store)
    names = [
        user.name
        for user in all_users(store)
        if not user.is_admin and (grant := grants[user.id].get(memory)) and not grant.in_force
    ]
    if not names:
        return None
    return f"{memory} is closed to {', '.join(names)} until they are given the right to read its references."
