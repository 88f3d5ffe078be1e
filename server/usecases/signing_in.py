"""Passwords, and the links that sign the owner in."""

from tmx.store.credentials import Kind, holder_of, issue, withdraw
from tmx.store.database import Store

LINK_PATH = "/sign-in/link"


def owner_link(store: Store, address: str) -> str:
    return f"{address.rstrip('/')}{LINK_PATH}?code={issue(store, Kind.LINK, None)}"


def redeem_link(store: Store, code: str) -> bool:
    return holder_of(store, Kind.LINK, code) is not None and withdraw(store, Kind.LINK, code)
