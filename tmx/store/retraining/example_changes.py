"""A retraining's example changes. They are kept apart from its report, so that they can be forgotten."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from tmx.store.database import Store
from tmx.store.memories import readers_of
from tmx.store.retraining.tables import example_changes, jobs
from tmx.store.tables import batches, entries


class Change(NamedTuple):
    entry_id: int
    before: str
    after: str
    edits_before: int
    edits_after: int


def add_examples(connection: Connection, job_id: int, changes: Sequence[Change]) -> None:
    if changes:
        connection.execute(insert(example_changes).values(job_id=job_id), [one._asdict() for one in changes])


def examples_of(store: Store, folder: str) -> list[dict[str, Any]]:
    """Of the job, or the version, with that folder. The greatest gain comes first."""
    change = example_changes.c
    texts = entries.c.source, change.before, change.after, entries.c.target.label("reference")
    query = (
        select(*texts, change.edits_before, change.edits_after)
        .select_from(example_changes.join(entries).join(jobs, jobs.c.id == change.job_id))
        .where(jobs.c.folder == folder)
        .order_by(change.edits_after - change.edits_before, change.entry_id)
    )
    with store.reading() as connection:
        return list(map(dict, connection.execute(query).mappings()))


def erase_examples(connection: Connection, memory_id: int, doomed: ColumnElement[bool]) -> None:
    """All that were made while such an entry could be read, since either model may have taken its words."""
    stored = select(func.min(batches.c.stored_at)).join_from(entries, batches)
    since = stored.where(entries.c.memory_id == memory_id, doomed).scalar_subquery()
    could_read = (jobs.c.memory_id == memory_id) | jobs.c.memory_id.in_(readers_of(memory_id))
    tainted = select(jobs.c.id).where(could_read, jobs.c.ended_at >= since)
    connection.execute(delete(example_changes).where(example_changes.c.job_id.in_(tainted)))
