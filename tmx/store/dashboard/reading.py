"""Reading the dashboard's sums, in a time that does not grow with the number of post-edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, cast, func, select, true, union_all

from tmx.store.dashboard.tables import NAME_CHARACTERS, SPANS, Counts, tally_documents, tally_sums
from tmx.store.database import Store
from tmx.store.memories import Memory, memory_of
from tmx.store.tables import batches, memories
from tmx.store.totals import labelled

_sums = tally_sums.c


class Period(NamedTuple):
    """With both of its days, in UTC."""

    first: date = date.min
    last: date = date.max


def total(parts: Iterable[Sequence[int]]) -> Counts:
    return Counts(*map(sum, zip(*parts, strict=True)))


class Tally:
    """Some memories in one period, as they stood at one moment. What has no name is listed under None."""

    def __init__(self, connection: Connection, chosen: Sequence[Memory], period: Period) -> None:
        self._connection = connection
        ids = {memory_of(row): row.id for row in connection.execute(select(memories))}
        self._memories = {ids[memory]: memory for memory in chosen if memory in ids}
        self._days = range(period.first.toordinal(), period.last.toordinal() + 1)

    def by_day(self) -> dict[date, Counts]:
        rows = self._added_up("all", ["slot"], stretches=[(1, self._days)])
        return {date.fromordinal(day): Counts(*counts) for day, *counts in sorted(rows)}

    def by_memory(self) -> dict[Memory, Counts]:
        rows = self._added_up("all", ["memory_id"])
        return {self._memories[memory_id]: Counts(*counts) for memory_id, *counts in rows}

    def by_translator(self, in_full: Sequence[Memory], own_name: str) -> dict[str | None, Counts]:
        """Of other memories than those `in_full`, only the work under `own_name`."""
        open_ids = [memory_id for memory_id, memory in self._memories.items() if memory in in_full]
        shown = _sums.memory_id.in_(open_ids) | (_sums.name == own_name)
        rows = self._added_up("translator", ["name"], shown)
        return {name or None: Counts(*counts) for name, *counts in rows}

    def by_file(self, most: int | None) -> tuple[dict[tuple[Memory, str | None], Counts], int]:
        """The largest files, named as the report names them, and the number of all."""
        key, labels = ["memory_id", "name", "file_key"], self._labels()

        def file_of(memory_id: int, name: str, file_key: int) -> tuple[int, str]:
            return memory_id, labels[memory_id].get((name, file_key), name)

        sizes: defaultdict[tuple[int, str], int] = defaultdict(int)
        names = defaultdict(list)
        for memory_id, name, file_key, stored in self._added_up("file", key, counts=["stored"]):
            sizes[file := file_of(memory_id, name, file_key)] += stored
            names[file].append(name)
        largest = sorted(sizes, key=lambda file: (-sizes[file], file))[:most]
        parts: dict[tuple[int, str], list[list[int]]] = {file: [] for file in largest}
        wanted = (
            true() if most is None else _sums.name.in_({name for file in largest for name in names[file]})
        )
        for memory_id, name, file_key, *counts in self._added_up("file", key, wanted):
            parts.get(file_of(memory_id, name, file_key), []).append(counts)
        found = {(self._memories[owner], name or None): total(own) for (owner, name), own in parts.items()}
        return found, len(sizes)

    def _labels(self) -> dict[int, dict[tuple[str | None, int | None], str]]:
        cut = (
            func.substr(name, 1, NAME_CHARACTERS)
            for name in (tally_documents.c.document, batches.c.file_name)
        )
        query = select(batches.c.memory_id, batches.c.file_key, *cut).join_from(tally_documents, batches)
        held: dict[int, list[tuple[str, int, str]]] = {memory_id: [] for memory_id in self._memories}
        # Asked by memory, the database would go through a batch for each post-edit.
        for memory_id, key, document, file_name in self._connection.execute(
            query.order_by(tally_documents.c.batch_id)
        ):
            held.get(memory_id, []).append((document, key, file_name))
        return {memory_id: labelled(documents) for memory_id, documents in held.items()}

    def _added_up(
        self,
        breakdown: str,
        key: Sequence[str],
        *which: ColumnElement[bool],
        counts: Sequence[str] = Counts._fields,
        stretches: Iterable[tuple[int, range]] | None = None,
    ) -> list[tuple[Any, ...]]:
        own = select(*(_sums[name] for name in (*key, *counts)))
        own = own.where(_sums.memory_id.in_(self._memories), _sums.breakdown == breakdown, *which)
        rows = union_all(
            *(
                own.where(_sums.span == span, _sums.slot >= slots.start, _sums.slot < slots.stop)
                for span, slots in stretches or _stretches(self._days, SPANS)
            )
        ).subquery()
        group = [rows.c[name] for name in key]
        query = select(*group, *(cast(func.sum(rows.c[name]), BigInteger) for name in counts)).group_by(
            *group
        )
        return list(map(tuple, self._connection.execute(query).all()))


@contextmanager
def reading_tally(store: Store, chosen: Sequence[Memory], period: Period) -> Iterator[Tally]:
    with store.reading() as connection:
        yield Tally(connection, chosen, period)


def _stretches(days: range, spans: Sequence[int]) -> list[tuple[int, range]]:
    """The fewest slots that make up these days, with their spans."""
    span, *shorter = spans
    slots = range(-(-days.start // span), days.stop // span)
    if not shorter:
        return [(span, slots)]
    if not slots:
        return _stretches(days, shorter)
    before, after = range(days.start, slots.start * span), range(slots.stop * span, days.stop)
    return [*_stretches(before, shorter), (span, slots), *_stretches(after, shorter)]
