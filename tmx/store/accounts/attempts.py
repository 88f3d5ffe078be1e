"""Counting tries of passwords, in the database so that the limits hold across servers and restarts."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from math import ceil

from sqlalchemy import Connection, delete, insert, select

from tmx.store.accounts.tables import sign_in_attempts as attempts
from tmx.store.database import Store

WINDOW = timedelta(minutes=15)


class TooManyAttempts(Exception):
    def __init__(self, seconds: int) -> None:
        minutes = ceil(seconds / 60)
        super().__init__(f"Too many wrong passwords. Try again in {minutes} minute{'s' * (minutes > 1)}.")
        self.seconds = seconds


def count_attempt(store: Store, limits: Mapping[str, int]) -> list[int]:
    """Before the password is checked, so that guesses sent at once all count. Gives the rows' ids.

    `limits` has the most that each counter may reach within the window.
    """
    now = datetime.now(UTC)
    # First without the lock, which a flood of refused guesses would keep from the editors.
    with store.reading() as connection:
        _refuse_past(connection, limits, now)
    with store.writing() as connection:
        _refuse_past(connection, limits, now)
        connection.execute(delete(attempts).where(attempts.c.expires_at <= now))
        rows = [{"counter": counter, "expires_at": now + WINDOW} for counter in limits]
        return list(connection.scalars(insert(attempts).returning(attempts.c.id), rows))


def pardon(store: Store, ids: Sequence[int], counter: str) -> None:
    """Takes back one attempt, and all that one counter holds."""
    with store.writing() as connection:
        connection.execute(delete(attempts).where(attempts.c.id.in_(ids) | (attempts.c.counter == counter)))


def _refuse_past(connection: Connection, limits: Mapping[str, int], now: datetime) -> None:
    newest = select(attempts.c.expires_at).order_by(attempts.c.expires_at.desc()).limit(1)
    free_at = max(
        connection.scalar(newest.where(attempts.c.counter == counter).offset(most - 1)) or now
        for counter, most in limits.items()
    )
    if free_at > now:
        raise TooManyAttempts(ceil((free_at - now).total_seconds()))
