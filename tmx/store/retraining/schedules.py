"""When each memory is to be retrained, and the counts that decide whether it is time."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime, time

from sqlalchemy import delete, func, insert, select

from tmx.store.database import Store
from tmx.store.memories import Memory, id_for_writing, id_of
from tmx.store.retraining.tables import schedules
from tmx.store.tables import batches, entries, suggestions, teaching_entries


@dataclass(frozen=True)
class Schedule:
    """Any one of these starts a retraining."""

    after_edits: int | None = None
    daily_at: time | None = None
    """By the worker's clock."""
    ter_rise: float | None = None
    """In points."""


DEFAULT_SCHEDULE = Schedule(after_edits=200)


def schedule_of(store: Store, memory: Memory) -> tuple[Schedule, datetime | None]:
    """With the time at which it was set."""
    with store.reading() as connection:
        row = connection.execute(select(schedules).where(schedules.c.memory_id == id_of(memory))).first()
    if row is None:
        return DEFAULT_SCHEDULE, None
    return Schedule(row.after_edits, row.daily_at, row.ter_rise), row.set_at


def set_schedule(store: Store, memory: Memory, schedule: Schedule) -> None:
    with store.writing() as connection:
        memory_id = id_for_writing(connection, memory)
        connection.execute(delete(schedules).where(schedules.c.memory_id == memory_id))
        row = {"memory_id": memory_id, "set_at": datetime.now(UTC), **asdict(schedule)}
        connection.execute(insert(schedules), row)


def entries_since(store: Store, memory: Memory, revision: int, most: int) -> int:
    newer = select(entries.c.id).select_from(teaching_entries)
    newer = newer.where(batches.c.memory_id == id_of(memory), batches.c.revision > revision).limit(most)
    with store.reading() as connection:
        return connection.execute(select(func.count()).select_from(newer.subquery())).scalar_one()


def newest_efforts(store: Store, memory: Memory, count: int) -> list[tuple[int, int]]:
    """The edits and reference lengths of post-edits of MT, newest first."""
    scored = select(entries.c.ter_edits, entries.c.ter_length).select_from(teaching_entries)
    scored = scored.where(
        batches.c.memory_id == id_of(memory), entries.c.ter_edits.is_not(None), entries.c.start_origin == "mt"
    ).where(~entries.c.continued)
    with store.reading() as connection:
        return [
            (edits, length)
            for edits, length in connection.execute(scored.order_by(entries.c.id.desc()).limit(count))
        ]


def last_activity(store: Store) -> datetime | None:
    """When any process last showed a suggestion or stored an entry."""
    with store.reading() as connection:
        times = [
            connection.scalar(select(when).order_by(when.table.c.id.desc()).limit(1))
            for when in (suggestions.c.shown_at, batches.c.stored_at)
        ]
    return max(filter(None, times), default=None)
