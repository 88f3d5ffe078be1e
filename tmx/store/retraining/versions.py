"""A memory's tuned models, and which is in service. For each base model, at most one is."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from tmx.errors import InputError, NotFound
from tmx.store.database import Store
from tmx.store.memories import IS_NAMED, NAMING, Memory, id_for_writing, id_of, memory_of, naming
from tmx.store.retraining.example_changes import erase_examples
from tmx.store.retraining.jobs import stop_running_job
from tmx.store.retraining.tables import jobs
from tmx.store.retraining.tables import model_versions as versions
from tmx.store.tables import entries, memories

KEPT_VERSIONS = 3
"""Besides those in service."""


class Standing(StrEnum):
    IN_SERVICE = "in service"
    KEPT = "kept"
    PRUNED = "pruned"
    RETIRED = "retired"
    """It had learned text that has been forgotten."""


_ON_DISK = versions.c.state.in_([Standing.IN_SERVICE, Standing.KEPT])
_IN_SERVICE = versions.c.state == Standing.IN_SERVICE


@dataclass(frozen=True)
class Version:
    number: int
    parent: int | None
    base: str
    base_fingerprint: str
    folder: str
    state: str
    lm: str | None
    """The language model that has earned its time beside it."""
    created_at: datetime
    report: dict[str, Any]
    checksums: dict[str, int] | None
    """Of its weights. The first release kept none."""


class Promotion(NamedTuple):
    memory: Memory
    number: int
    at: datetime


class Learned(NamedTuple):
    """Entries' ids."""

    trained_on: Set[int] = frozenset()
    gate_fitted_on: Set[int] = frozenset()


_VERSIONS = select(*(versions.c[field.name] for field in fields(Version))).order_by(versions.c.number)
# Built once, since every request begins with it.
_SERVING = _VERSIONS.join(memories).where(_IN_SERVICE, IS_NAMED)


def versions_of(store: Store, memory: Memory) -> list[Version]:
    """Oldest first."""
    with store.reading() as connection:
        return _versions(connection, versions.c.memory_id == id_of(memory))


def find_version(store: Store, memory: Memory, number: int) -> Version:
    with store.reading() as connection:
        return _numbered(connection, memory, number)


def versions_in_service(store: Store, memory: Memory) -> list[Version]:
    with store.reading() as connection:
        return [Version(*row) for row in connection.execute(_SERVING, naming(memory))]


def promotions(store: Store) -> list[Promotion]:
    """Of every memory, oldest first."""
    query = select(*NAMING, versions.c.number, versions.c.created_at).join_from(versions, memories)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(versions.c.id))
        return [Promotion(memory_of(row), row.number, row.created_at) for row in rows]


def folders_in_service(store: Store) -> list[str]:
    with store.reading() as connection:
        return list(connection.scalars(select(versions.c.folder).where(_IN_SERVICE)))


def folders_of_ended_jobs(store: Store, folders: Sequence[str]) -> list[str]:
    """Those of ended jobs. One that is unknown may be another database's."""
    ended = select(jobs.c.folder).where(jobs.c.folder.in_(folders), jobs.c.ended_at.is_not(None))
    with store.reading() as connection:
        return list(connection.scalars(ended))


def versions_on_disk(store: Store) -> list[Version]:
    """Of every memory."""
    with store.reading() as connection:
        return _versions(connection, _ON_DISK)


def folders_in_use(store: Store) -> set[str]:
    with store.reading() as connection:
        return set(connection.scalars(select(versions.c.folder).where(_ON_DISK)))


def learned_by(store: Store, version: Version) -> Learned:
    with store.reading() as connection:
        return _learned(connection, version)


def next_number(connection: Connection, memory: Memory) -> int:
    return (
        connection.scalar(select(func.max(versions.c.number)).where(versions.c.memory_id == id_of(memory)))
        or 0
    ) + 1


def promote(
    connection: Connection, memory: Memory, learned: Learned, parent: int | None, **described: Any
) -> None:
    """Put a new version in service, and prune the oldest. `described` has the other fields of `Version`."""
    memory_id = id_for_writing(connection, memory)
    own, number = versions.c.memory_id == memory_id, next_number(connection, memory)
    _stand(connection, Standing.KEPT, own, _IN_SERVICE, _same_base(described["base_fingerprint"]))
    row = {"memory_id": memory_id, "number": number, "parent": parent, "created_at": datetime.now(UTC)}
    lists = {name: _packed(ids) for name, ids in learned._asdict().items()}
    connection.execute(insert(versions).values(state=Standing.IN_SERVICE, **row, **lists, **described))
    kept = [version.number for version in _versions(connection, own, versions.c.state == Standing.KEPT)]
    # The one that was just replaced stays, however old it is.
    surplus = sorted(kept, key=lambda other: other == parent)[:-KEPT_VERSIONS]
    _stand(connection, Standing.PRUNED, own, versions.c.number.in_(surplus))


def use_version(store: Store, memory: Memory, number: int | None) -> None:
    """None is the base model."""
    own = versions.c.memory_id == id_of(memory)
    with store.writing() as connection:
        _stop_training(connection, memory)
        if number is None:
            return _stand(connection, Standing.KEPT, own, _IN_SERVICE)
        wanted = _numbered(connection, memory, number)
        if wanted.state not in (Standing.IN_SERVICE, Standing.KEPT):
            raise InputError(f"version {number} of {memory} has been {wanted.state}, so its weights are gone")
        _stand(connection, Standing.KEPT, own, _IN_SERVICE, _same_base(wanted.base_fingerprint))
        return _stand(connection, Standing.IN_SERVICE, own, versions.c.number == number)


def roll_back(store: Store, memory: Memory) -> None:
    """The newest version in service gives way to its nearest ancestor on disk, or to the base model."""
    with store.writing() as connection:
        own = versions.c.memory_id == id_of(memory)
        if not (serving := _versions(connection, own, _IN_SERVICE)):
            raise InputError(f"{memory} is served by the base model, so there is nothing to roll back")
        _withdraw(connection, own, serving[-1], Standing.KEPT)
        _stop_training(connection, memory)


def _numbered(connection: Connection, memory: Memory, number: int) -> Version:
    for version in _versions(connection, versions.c.memory_id == id_of(memory)):
        if version.number == number:
            return version
    raise NotFound(f"{memory} has no version {number}; see `tashih models list`")


def _stop_training(connection: Connection, memory: Memory) -> None:
    """A job goes on from the model that was in service, and would bring that back."""
    stop_running_job(connection, id_of(memory), "It was stopped, since another model was put in service.")


def trained_on_any(
    connection: Connection, memory_id: int | None, which: ColumnElement[bool]
) -> list[Version]:
    """The versions on disk that have learned from such entries."""
    found = _versions(connection, versions.c.memory_id == memory_id, _ON_DISK)
    own = select(entries.c.id).where(entries.c.memory_id == memory_id, which)
    entry_ids = set(connection.scalars(own)) if found else set()
    return [v for v in found if any(not entry_ids.isdisjoint(ids) for ids in _learned(connection, v))]


def retire(connection: Connection, memory_id: int, which: ColumnElement[bool]) -> None:
    erase_examples(connection, memory_id, which)
    # Oldest first, so that none that is about to go is put in service.
    for version in trained_on_any(connection, memory_id, which):
        _withdraw(connection, versions.c.memory_id == memory_id, version, Standing.RETIRED)


def _withdraw(connection: Connection, own: ColumnElement[bool], version: Version, state: Standing) -> None:
    _stand(connection, state, own, versions.c.number == version.number)
    if version.state == Standing.IN_SERVICE:
        by_number: dict[int | None, Version] = {other.number: other for other in _versions(connection, own)}
        ancestor = by_number.get(version.parent)
        while ancestor and ancestor.state != Standing.KEPT:
            ancestor = by_number.get(ancestor.parent)
        if ancestor:
            _stand(connection, Standing.IN_SERVICE, own, versions.c.number == ancestor.number)


def _stand(connection: Connection, state: Standing, *which: ColumnElement[bool]) -> None:
    connection.execute(update(versions).where(*which).values(state=state))


def _same_base(fingerprint: str) -> ColumnElement[bool]:
    return versions.c.base_fingerprint == fingerprint


def _versions(connection: Connection, *which: ColumnElement[bool]) -> list[Version]:
    return [Version(*row) for row in connection.execute(_VERSIONS.where(*which))]


def _learned(connection: Connection, version: Version) -> Learned:
    lists = select(versions.c.trained_on, versions.c.gate_fitted_on).where(
        versions.c.folder == version.folder
    )
    return Learned(*(set(np.frombuffer(ids, "<i8").tolist()) for ids in connection.execute(lists).one()))


def _packed(ids: Iterable[int]) -> bytes:
    return np.array(sorted(ids), "<i8").tobytes()
