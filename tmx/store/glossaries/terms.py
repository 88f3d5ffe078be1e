"""Each memory's glossary: a log of what its files have said, in which the latest file comes first."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select

from lang.terms import Term
from tmx.store.database import Store, chunks
from tmx.store.glossaries.tables import glossaries, terms
from tmx.store.memories import Memory, id_for_writing, id_of, raise_revision

_ROWS_A_TRANSACTION = 1000

# Built once, since a server asks after every post-edit.
_REVISION = select(glossaries.c.revision).where(glossaries.c.memory_id == bindparam("memory"))


class StoredTerm(NamedTuple):
    id: int
    term: Term
    file_name: str
    revision: int


def glossary_revision(store: Store, memory_id: int) -> int:
    """0 for a memory that has never had a glossary."""
    with store.reading() as connection:
        return _revision(connection, memory_id)


def glossary_changed_since(store: Store, memory: Memory, revision: int) -> bool:
    """Whether the memory's own terms have changed since it had that revision."""
    with store.reading() as connection:
        changed_at = connection.scalar(
            select(glossaries.c.revision).where(glossaries.c.memory_id == id_of(memory))
        )
    return (changed_at or 0) > revision


def count_terms(store: Store, memory: Memory) -> int:
    pairs = _visible(memory).with_only_columns(terms.c.source, terms.c.target).distinct()
    with store.reading() as connection:
        return connection.execute(select(func.count()).select_from(pairs.subquery())).scalar_one()


def term_changes(
    store: Store, memory: Memory, known: Collection[int] = ()
) -> tuple[set[int], list[StoredTerm]]:
    """Which of the rows that were once all there are have gone since, and the new ones.

    The latest addition comes first, and each in its own order. Of two rows for one pair, the first holds.
    """
    # Rows never change, and those that appear later have higher ids.
    last = max(known, default=0)
    kept = select(terms.c.id).where(terms.c.memory_id == id_of(memory), terms.c.id <= last)
    added = _visible(memory).where(terms.c.id > last).order_by(terms.c.revision.desc(), terms.c.id)
    with store.reading() as connection:
        removed = set(known).difference(connection.scalars(kept).all())
        rows = connection.execute(added).all()
    return removed, [
        StoredTerm(row_id, Term(source, target, deprecated), name, revision)
        for row_id, source, target, deprecated, name, revision in rows
    ]


@contextmanager
def changing_glossary(store: Store) -> Iterator[None]:
    """One change at a time, so hidden rows that are found on entering were left by a process that died."""
    revision = select(glossaries.c.revision).where(glossaries.c.memory_id == terms.c.memory_id)
    with store.exclusive("glossary"):
        with store.writing() as connection:
            connection.execute(
                delete(terms).where(~revision.where(glossaries.c.revision >= terms.c.revision).exists())
            )
        yield


def add_terms(store: Store, memory: Memory, added: Sequence[tuple[Term, str]]) -> None:
    """Terms with their files' names. They are written in small steps, which post-edits need not wait for,
    and appear together. Only inside `changing_glossary`."""
    for start in range(0, len(added), _ROWS_A_TRANSACTION):
        some = added[start : start + _ROWS_A_TRANSACTION]
        rows = [{**term._asdict(), "file_name": name} for term, name in some]
        with store.writing() as connection:
            memory_id = id_for_writing(connection, memory)
            hidden = insert(terms).values(memory_id=memory_id, revision=_revision(connection, memory_id) + 1)
            connection.execute(hidden, rows)
            if start + len(some) == len(added):
                _publish(connection, memory_id)
        store.give_way()


def replace_terms(
    store: Store, memory: Memory, ids: Iterable[int], first: Sequence[Term] = (), last: Sequence[Term] = ()
) -> None:
    """Remove rows, and put a few typed terms before or after all others. Only inside `changing_glossary`."""
    with store.writing() as connection:
        for some in chunks(ids):
            connection.execute(delete(terms).where(terms.c.id.in_(some)))
        memory_id = id_for_writing(connection, memory)
        _publish(connection, memory_id)
        for typed, revision in ((first, _revision(connection, memory_id)), (last, 0)):
            if typed:
                added = insert(terms).values(memory_id=memory_id, revision=revision, file_name="")
                connection.execute(added, [term._asdict() for term in typed])


def _visible(memory: Memory) -> Select[*tuple[Any, ...]]:
    return (
        select(*terms.c["id", "source", "target", "deprecated", "file_name", "revision"])
        .join(glossaries, glossaries.c.memory_id == terms.c.memory_id)
        .where(terms.c.memory_id == id_of(memory), terms.c.revision <= glossaries.c.revision)
    )


def _revision(connection: Connection, memory_id: int) -> int:
    return connection.scalar(_REVISION, {"memory": memory_id}) or 0


def _publish(connection: Connection, memory_id: int) -> None:
    connection.execute(delete(glossaries).where(glossaries.c.memory_id == memory_id))
    revision = raise_revision(connection, memory_id)
    connection.execute(insert(glossaries).values(memory_id=memory_id, revision=revision))
