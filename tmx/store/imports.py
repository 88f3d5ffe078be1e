"""Importing files: staged in short transactions, so that post-edits go on, and made visible by one last."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update

from tmx.errors import StorageError
from tmx.store.database import CHUNK_ROWS, Store, chunks
from tmx.store.entry import Entry, source_key
from tmx.store.hand_backs import HandBack, add_returned, returned_columns
from tmx.store.log import add_batch
from tmx.store.memories import Memory, id_for_writing, id_of, raise_revision
from tmx.store.novelty import Provenance, Slot, Translations, outranks
from tmx.store.rows import entry_columns, entry_of
from tmx.store.tables import batches, entries

BULK_CHANGE = "import"
"""The name of the exclusive task."""
_MANY_TRANSLATIONS = 16
"""A source with so many is kept in memory, since reading them for every chunk would take quadratic time."""


@dataclass
class Import:
    """One file. Its counts are final once `importing` has ended."""

    memory: Memory
    file_name: str
    teaches: bool = True
    remeasures: bool = False
    """Whether a known translation is new with another starting text, which the user has named."""
    hand_back: HandBack | None = None
    id: int | None = None
    """None where the file added nothing."""
    offered: int = 0
    added: int = 0


class Staging:
    def __init__(self, store: Store, score: Callable[[Entry], None]) -> None:
        self._store = store
        self._score = score
        self._batches: list[tuple[int, int]] = []
        # A return to an older translation counts only if nothing later in these files overrules it.
        # Otherwise files that disagree among themselves would add entries each time they were learned.
        self._reverts: dict[tuple[Memory, int, Slot], tuple[Import, Entry]] = {}
        self._frequent: defaultdict[tuple[Memory, bool], dict[int, Translations]] = defaultdict(dict)

    def add(self, file: Import, offered: Iterable[Entry], provenance: Provenance) -> None:
        for chunk in chunks(offered):
            file.offered += len(chunk)
            self._write(file, self._new_among(file, chunk, provenance))

    def begin(self, file: Import) -> int:
        """Give the file its id and store its hand-back, as its first new entry does too."""
        if file.id is not None:
            return file.id
        hand_back = file.hand_back
        with self._store.writing() as connection:
            memory_id = id_for_writing(connection, file.memory)
            file.id = add_batch(
                connection,
                memory_id,
                file_name=file.file_name,
                teaches=file.teaches,
                file_key=hand_back and hand_back.file_key,
                pass_number=hand_back and hand_back.pass_number,
            )
        self._batches.append((memory_id, file.id))
        for chunk in chunks(enumerate(hand_back.segments if hand_back else ())):
            rows = [{"position": position, **returned_columns(segment)} for position, segment in chunk]
            with self._store.writing() as connection:
                add_returned(connection, file.id, rows)
        return file.id

    def publish(self) -> None:
        reverts: dict[int, tuple[Import, list[Entry]]] = {}
        for file, entry in self._reverts.values():
            reverts.setdefault(id(file), (file, []))[1].append(entry)
        for file, reverted in reverts.values():
            for chunk in chunks(reverted):
                self._write(file, chunk)
        with self._store.writing() as connection:
            for memory_id, batch_id in self._batches:
                revision = raise_revision(connection, memory_id)
                connection.execute(update(batches).where(batches.c.id == batch_id).values(revision=revision))

    def _new_among(self, file: Import, chunk: list[Entry], provenance: Provenance) -> list[Entry]:
        keys = [source_key(entry.source) for entry in chunk]
        occurrences = Counter(keys)
        frequent = self._frequent[file.memory, file.teaches]
        known = self._translations(file, [key for key in occurrences if key not in frequent])
        known |= {key: frequent[key] for key in occurrences if key in frequent}
        new = []
        for key, entry in zip(keys, chunk, strict=True):
            if key not in known and occurrences[key] == 1:
                new.append(entry)
                continue
            slot = file.memory, key, provenance.slot(entry)
            if slot in self._reverts and outranks(entry, self._reverts[slot][1]):
                del self._reverts[slot]
            if not known[key].has(entry, provenance, file.remeasures):
                known[key].add(entry)
                new.append(entry)
            elif known[key].is_reverted_by(entry, provenance):
                self._reverts.setdefault(slot, (file, entry))
        frequent |= {key: found for key, found in known.items() if found.count >= _MANY_TRANSLATIONS}
        return new

    def _translations(self, file: Import, keys: list[int]) -> defaultdict[int, Translations]:
        """Staged entries included: only one import runs at a time, so they are ours."""
        query = select(entries).where(
            entries.c.memory_id == id_of(file.memory), entries.c.source_key.in_(keys)
        )
        if file.teaches:
            query = query.join(batches).where(batches.c.teaches)
        found: defaultdict[int, Translations] = defaultdict(Translations)
        with self._store.reading() as connection:
            for row in connection.execute(query.order_by(entries.c.source_key, entries.c.id)).mappings():
                found[row["source_key"]].add(entry_of(row))
        return found

    def _write(self, file: Import, new: list[Entry]) -> None:
        if not new:
            return
        for entry in new:
            self._score(entry)
        rows = [entry_columns(entry) for entry in new]
        batch_id = self.begin(file)
        with self._store.writing() as connection:
            memory_id = id_for_writing(connection, file.memory)
            connection.execute(insert(entries).values(memory_id=memory_id, batch_id=batch_id), rows)
        file.added += len(new)


@contextmanager
def importing(store: Store, score: Callable[[Entry], None]) -> Iterator[Staging]:
    """All that the block stages appears when it ends, or none of it. `score` sees each entry that is new."""
    with bulk_change(store):
        staging = Staging(store, score)
        yield staging
        staging.publish()


@contextmanager
def bulk_change(store: Store) -> Iterator[None]:
    """One at a time, so a hidden batch that is found on entering was left by a process that died."""
    with store.exclusive(BULK_CHANGE):
        sweep(store)
        try:
            yield
        except BaseException:
            with suppress(StorageError):  # On a full disk even deleting fails; the next change will do it.
                sweep(store)
            raise


def sweep(store: Store) -> None:
    """Delete the hidden batches. Only while holding `BULK_CHANGE`."""
    hidden = select(batches.c.id).where(batches.c.revision.is_(None))
    with store.reading() as connection:
        batch_ids = connection.scalars(hidden).all()
    for some in chunks(batch_ids):
        doomed = select(entries.c.id).where(entries.c.batch_id.in_(some)).limit(CHUNK_ROWS)
        while True:
            with store.writing() as connection:
                if not connection.execute(delete(entries).where(entries.c.id.in_(doomed))).rowcount:
                    connection.execute(delete(batches).where(batches.c.id.in_(some)))
                    break
            store.give_way()
