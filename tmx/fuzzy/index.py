"""One memory's entries as arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tmx.fuzzy.features import RECORD, SIGNATURE_BITS, SIGNATURE_WORDS, TERM

Rows = NDArray[np.intp]
Postings = NDArray[np.uint64]

_ROW_BITS = np.uint64(32)
_MOST_RECENT_POSTINGS = 1 << 16
_SCAN_ROWS = 1 << 15
"""So many signatures stay in the processor's cache while they are compared."""
_CHANCE_BITS = SIGNATURE_BITS * 9 / 8
"""Above the true number, so that paragraphs, which set every bit, still rank above sentences."""


def _empty(dtype: type, *shape: int) -> Callable[[], NDArray[Any]]:
    return lambda: np.zeros((*shape, 0), dtype)


@dataclass(frozen=True, slots=True)
class Index:
    """Never changes, so it is searched without a lock. Nothing found depends on the order of its rows.

    The columns have spare room after `size`, which only the index that is extended from this one fills.
    """

    size: int = 0
    ids: NDArray[np.int64] = field(default_factory=_empty(np.int64))
    keys: NDArray[np.int64] = field(default_factory=_empty(np.int64))
    dates: NDArray[np.int64] = field(default_factory=_empty(np.int64))
    reviewed: NDArray[np.bool_] = field(default_factory=_empty(np.bool_))
    signatures: NDArray[np.uint64] = field(default_factory=_empty(np.uint64, SIGNATURE_WORDS))
    bit_counts: NDArray[np.float32] = field(default_factory=_empty(np.float32))
    records: NDArray[np.object_] = field(default_factory=_empty(np.object_))
    current: NDArray[np.bool_] = field(default_factory=_empty(np.bool_))
    """Which rows have not been replaced. It has no spare room."""
    postings: Postings = field(default_factory=_empty(np.uint64))
    """Sorted numbers, each a term followed by a row that has it."""
    recent_postings: Postings = field(default_factory=_empty(np.uint64))
    """Kept apart, so that a post-edit does not move all of the others."""

    def extended(self, chunks: Iterable[Sequence[Sequence[Any]]]) -> "Index":
        """With rows of an id, a search record and search terms."""
        id_parts, field_parts, record_parts, posting_parts = [], [], [], [self.recent_postings]
        size = self.size
        for chunk in chunks:
            some_ids, some_records, terms = zip(*chunk, strict=True)
            id_parts.append(np.array(some_ids))
            field_parts.append(np.array(some_records, f"S{RECORD.itemsize}"))
            record_parts.append(np.array(some_records, object))
            posting_parts.append(_postings(terms, size))
            size += len(chunk)
        if size == self.size:
            return self
        fields = np.concatenate(field_parts).view(RECORD)
        signatures = fields["signature"].T
        postings, recent = self.postings, np.concatenate(posting_parts)
        del posting_parts
        recent.sort()
        if len(recent) > _MOST_RECENT_POSTINGS:
            postings, recent = _merged(postings, recent), recent[:0].copy()
        index = Index(
            size,
            self._appended(self.ids, np.concatenate(id_parts)),
            self._appended(self.keys, fields["key"]),
            self._appended(self.dates, fields["date"]),
            self._appended(self.reviewed, fields["reviewed"]),
            self._appended(self.signatures, signatures),
            self._appended(self.bit_counts, np.bitwise_count(signatures).sum(axis=0)),
            self._appended(self.records, np.concatenate(record_parts)),
            np.concatenate([self.current, np.ones(len(fields), bool)]),
            postings,
            recent,
        )
        index._retire_replaced(self.size)
        return index

    def resembling(self, signature: NDArray[np.uint64], count: int) -> Rows:
        """The current rows that share most bits with the signature, beyond those shared by chance."""
        bits = float(np.bitwise_count(signature).sum())
        rows, scores, floor = np.zeros(0, np.intp), np.zeros(0, np.float32), -np.inf
        for start in range(0, self.size, _SCAN_ROWS):
            span = slice(start, min(start + _SCAN_ROWS, self.size))
            in_words = np.bitwise_count(self.signatures[:, span] & signature[:, None])
            shared = (in_words[0] + in_words[1]).astype(np.float32) + (in_words[2] + in_words[3])
            theirs = self.bit_counts[span]
            score = (shared - theirs * (bits / _CHANCE_BITS)) / (
                theirs * (0.5 - bits / _CHANCE_BITS) + bits / 2
            )
            good = np.flatnonzero((score >= floor) & self.current[span])
            rows, scores = np.concatenate([rows, good + start]), np.concatenate([scores, score[good]])
            if len(rows) > count:
                kept = self._highest(rows, scores, count)
                rows, scores = rows[kept], scores[kept]
                floor = scores.min()
        return rows

    def folded_sources(self, rows: Rows) -> list[str]:
        return [record[RECORD.itemsize :].decode() for record in self.records[rows]]

    def with_terms(self, terms: Sequence[int]) -> list[list[Postings]]:
        """For each term, the postings of all rows that have it, current or not."""
        first = np.array(terms, np.uint64) << _ROW_BITS
        found: list[list[Postings]] = [[] for _ in terms]
        for postings in (self.postings, self.recent_postings):
            starts, ends = postings.searchsorted([first, first + np.uint64(self.size)]).tolist()
            for runs, start, end in zip(found, starts, ends, strict=True):
                if start < end:
                    runs.append(postings[start:end])
        return found

    def current_rows(self, runs: Sequence[Postings]) -> Rows:
        if not runs:
            return np.zeros(0, np.intp)
        rows = np.concatenate(runs, dtype=np.uint32, casting="unsafe").astype(np.intp)
        return rows[self.current[rows]]

    def newest(self, rows: Rows, count: int) -> Rows:
        """By their own dates, then by the order in which they were stored. The newest is first."""
        if len(rows) > count:
            rows = rows[self._highest(rows, self.dates[rows], count)]
        return rows[np.lexsort((self.ids[rows], self.dates[rows]))[::-1]]

    def held(self, keys: Sequence[int]) -> set[int]:
        """Those of the source keys that have a translation here."""
        ours = self.keys[: self.size]
        return set(ours[np.isin(ours, keys)].tolist())

    def _highest(self, rows: Rows, values: NDArray[Any], count: int) -> Rows:
        """Positions in `rows`, of which there are more than `count`. Later entries win ties."""
        least = _nth_highest(values, count)
        above, level = np.flatnonzero(values > least), np.flatnonzero(values == least)
        ids = self.ids[rows[level]]
        return np.concatenate([above, level[ids >= _nth_highest(ids, count - len(above))]])

    def _appended(self, column: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
        size = self.size + values.shape[-1]
        if size > column.shape[-1]:
            roomier = np.zeros((*column.shape[:-1], size + size // 8 + 64), column.dtype)
            roomier[..., : self.size] = column[..., : self.size]
            column = roomier
        column[..., self.size : size] = values
        return column

    def _retire_replaced(self, first_new: int) -> None:
        """`tmx.store.entry.standing`, among the rows that share a source with a new one."""
        keys = self.keys[: self.size]
        rows = np.flatnonzero(np.isin(keys, keys[first_new:])) if first_new else np.arange(self.size)
        rows = rows[keys[rows].argsort()]
        repeated = keys[rows[1:]] == keys[rows[:-1]]
        rows = np.union1d(rows[1:][repeated], rows[:-1][repeated])
        rows = rows[np.lexsort((self.ids[rows], self.dates[rows], self.reviewed[rows], keys[rows]))]
        self.current[rows[:-1][keys[rows[1:]] == keys[rows[:-1]]]] = False


def _nth_highest(values: NDArray[Any], nth: int) -> Any:
    return values.max() if nth == 1 else np.partition(values, -nth)[-nth]


def _postings(terms: Sequence[bytes], first_row: int) -> Postings:
    counts = np.fromiter(map(len, terms), np.intp) // TERM.itemsize
    rows = np.arange(first_row, first_row + len(terms), dtype=np.uint64).repeat(counts)
    return np.frombuffer(b"".join(terms), TERM).astype(np.uint64) << _ROW_BITS | rows


def _merged(postings: Postings, more: Postings) -> Postings:
    return np.insert(postings, postings.searchsorted(more), more) if len(postings) else more
