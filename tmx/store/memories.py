"""Naming, finding, creating and configuring memories."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    ScalarSelect,
    Select,
    and_,
    bindparam,
    delete,
    insert,
    literal,
    select,
    update,
)

from lang.codes import Pair
from tmx.errors import Conflict, InputError, NotFound
from tmx.store.database import Store
from tmx.store.tables import memories, memory_references

DEFAULT = "default"
LONGEST_NAME = 100


@dataclass(frozen=True, slots=True)
class Memory:
    """A pair's `default` has no row until something is written to it."""

    pair: Pair
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.pair})"


class Readable(NamedTuple):
    memory: Memory
    id: int
    revision: int


NAMING = memories.c.source_lang, memories.c.target_lang, memories.c.name
"""The columns that `memory_of` reads."""
IS_NAMED = and_(*(column == bindparam(column.name) for column in NAMING))
"""For a query that is built once, and then run with `naming(memory)`."""

# Built once, since every search begins with it.
_OWN = select(memories.c.name, memories.c.id, memories.c.revision, literal(-1).label("position")).where(
    IS_NAMED
)
_READABLE = _OWN.union_all(
    select(memories.c.name, memories.c.id, memories.c.revision, memory_references.c.position)
    .join(memory_references, memory_references.c.reference_id == memories.c.id)
    .where(
        memory_references.c.memory_id
        == _OWN.with_only_columns(memories.c.id).correlate(None).scalar_subquery()
    )
).order_by("position")


def readable_from(store: Store, memory: Memory) -> list[Readable]:
    """The memory, then its references in order. Empty while it has no row."""
    with store.reading() as connection:
        rows = connection.execute(_READABLE, naming(memory)).all()
    return [Readable(Memory(memory.pair, row.name), row.id, row.revision) for row in rows]


def references_of(store: Store, memory: Memory) -> list[str]:
    return [readable.memory.name for readable in readable_from(store, memory)[1:]]


def language_model_of(store: Store, memory: Memory) -> str | None:
    """As the user gave it, so it may be `none` or `auto`. None where it has never been set."""
    with store.reading() as connection:
        return connection.scalar(select(memories.c.language_model).where(memories.c.id == id_of(memory)))


def stored_memories(store: Store, pair: Pair | None = None, name: str | None = None) -> list[Memory]:
    query = select(memories).order_by(memories.c.source_lang, memories.c.target_lang, memories.c.id)
    if pair:
        query = query.where(of_pair(pair))
    if name is not None:
        query = query.where(memories.c.name == _normal(name))
    with store.reading() as connection:
        return list(map(memory_of, connection.execute(query)))


def memory_of(row: Any) -> Memory:
    return Memory(Pair(row.source_lang, row.target_lang), row.name)


def naming(memory: Memory) -> dict[str, str]:
    return {"source_lang": memory.pair.source, "target_lang": memory.pair.target, "name": memory.name}


def names_of(store: Store, pair: Pair) -> list[str]:
    return list(dict.fromkeys([DEFAULT, *(memory.name for memory in stored_memories(store, pair))]))


def resolve_memory(store: Store, pair: Pair, name: str | None) -> Memory:
    memory = chosen_among(names_of(store, pair), pair, name)
    if memory is None:
        raise _missing(pair, _normal(name or ""))
    return memory


def chosen_among(names: Sequence[str], pair: Pair, name: str | None) -> Memory | None:
    """Once a pair has a second memory one must be named, so that a forgotten flag mixes nothing."""
    if name is None and set(names) - {DEFAULT}:
        several = "several memories" if len(names) > 1 else "more than a default memory"
        raise InputError(f"{pair} has {several} ({', '.join(names)}); name one with --memory")
    name = DEFAULT if name is None else _normal(name)
    return Memory(pair, name) if name in names else None


def create_memory(store: Store, pair: Pair, name: str, references: Sequence[str] = ()) -> Memory:
    memory = Memory(pair, _normal(name))
    if not (0 < len(memory.name) <= LONGEST_NAME and memory.name.isprintable()):
        raise InputError(f"a memory's name is 1 to {LONGEST_NAME} printable characters")
    with store.writing() as connection:
        if connection.scalar(select(id_of(memory))) is not None:
            raise Conflict(f"the memory {memory} already exists")
        _insert(connection, memory)
        _set_references(connection, memory, references)
    return memory


def configure_memory(
    store: Store, memory: Memory, references: Sequence[str] | None = None, language_model: str | None = None
) -> None:
    """What is None stays as it is."""
    with store.writing() as connection:
        if references is not None:
            _set_references(connection, memory, references)
        if language_model is not None:
            own = memories.c.id == id_for_writing(connection, memory)
            connection.execute(update(memories).where(own).values(language_model=language_model))


def of_pair(pair: Pair) -> ColumnElement[bool]:
    return (memories.c.source_lang == pair.source) & (memories.c.target_lang == pair.target)


def id_of(memory: Memory) -> ScalarSelect[int]:
    """For use inside a query, which then finds nothing in a memory that has no row."""
    query = select(memories.c.id).where(of_pair(memory.pair), memories.c.name == memory.name)
    return query.correlate(None).scalar_subquery()


def readers_of(memory_id: int) -> Select[int]:
    """The ids of the memories that have this one as a reference."""
    return select(memory_references.c.memory_id).where(memory_references.c.reference_id == memory_id)


def id_for_writing(connection: Connection, memory: Memory) -> int:
    memory_id = connection.scalar(select(id_of(memory)))
    if memory_id is not None:
        return memory_id
    if memory.name != DEFAULT:
        raise NotFound(f"the memory {memory} has been forgotten")
    return _insert(connection, memory)


def raise_revision(connection: Connection, memory_id: int) -> int:
    raised = update(memories).where(memories.c.id == memory_id).values(revision=memories.c.revision + 1)
    return connection.execute(raised.returning(memories.c.revision)).scalar_one()


def _insert(connection: Connection, memory: Memory) -> int:
    added = insert(memories).values(**naming(memory), revision=0, created_at=datetime.now(UTC))
    return connection.execute(added.returning(memories.c.id)).scalar_one()


def _set_references(connection: Connection, memory: Memory, names: Sequence[str]) -> None:
    memory_id = id_for_writing(connection, memory)
    connection.execute(delete(memory_references).where(memory_references.c.memory_id == memory_id))
    for position, name in enumerate(dict.fromkeys(map(_normal, names))):
        if name == memory.name:
            raise InputError(f"the memory {memory} cannot be its own reference")
        try:
            reference_id = id_for_writing(connection, Memory(memory.pair, name))
        except NotFound:
            raise _missing(memory.pair, name) from None
        row = {"memory_id": memory_id, "position": position, "reference_id": reference_id}
        connection.execute(insert(memory_references), row)


def _missing(pair: Pair, name: str) -> NotFound:
    return NotFound(f"{pair} has no memory {name!r}; see `tashih memory list` or `tashih memory create`")


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()
