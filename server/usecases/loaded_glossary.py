"""Each memory's glossary as a process holds it. After a change, only the rows that differ are read."""

import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lang.terms import TermFinder, term_key
from tmx.store.database import Store
from tmx.store.glossaries.terms import StoredTerm, glossary_revision, term_changes
from tmx.store.memories import Memory, Readable, readable_from


class Shown(NamedTuple):
    source: str
    target: str
    status: str
    file: str


@dataclass(frozen=True)
class LoadedGlossary:
    """At one revision, and without its references'. Safe to share between threads."""

    memory: Memory
    revision: int
    by_source: Mapping[str, Sequence[StoredTerm]]
    """By `term_key`. Of a source's rows, the one that holds comes first."""
    keys: Mapping[int, str]
    """Of each row, by its id."""
    finder: TermFinder
    _shown_by_source: dict[str, list[Shown]] = field(default_factory=dict)
    """Filled by `listed`, and handed on to the next revision."""

    @cached_property
    def listed(self) -> Sequence[Shown]:
        """By source, with the preferred target first and the deprecated ones last."""
        shown = self._shown_by_source
        shown |= {key: _shown(self.by_source[key]) for key in self.by_source.keys() - shown.keys()}
        return [one for key in sorted(shown) for one in shown[key]]

    def changed(
        self, revision: int, removed: Collection[int], added: Sequence[StoredTerm]
    ) -> "LoadedGlossary":
        keys = dict(self.keys)
        touched: dict[str, list[StoredTerm]] = {keys.pop(row_id): [] for row_id in removed}
        for row in added:
            keys[row.id] = key = term_key(row.term.source, self.memory.pair.source)
            touched.setdefault(key, []).append(row)
        for key in touched.keys() & self.by_source.keys():
            touched[key] += (row for row in self.by_source[key] if row.id in keys)
            touched[key].sort(key=lambda row: (-row.revision, row.id))
        by_source = {key: rows for key, rows in {**self.by_source, **touched}.items() if rows}
        finder = self.finder.changed({key: [row.term for row in rows] for key, rows in touched.items()})
        shown = dict(self._shown_by_source)
        for key in touched:
            shown.pop(key, None)
        return LoadedGlossary(self.memory, revision, by_source, keys, finder, shown)


_loaded: WeakKeyDictionary[Store, dict[Memory, tuple[Readable, LoadedGlossary]]] = WeakKeyDictionary()
_loading = threading.Lock()


def own_glossary(store: Store, memory: Memory) -> LoadedGlossary:
    readables = readable_from(store, memory)
    return _current(store, readables[0]) if readables else _empty(memory)


def glossaries_read_by(store: Store, memory: Memory) -> list[LoadedGlossary]:
    """Its own and then its references', where they have terms. Sees all that any process has stored."""
    glossaries = (_current(store, readable) for readable in readable_from(store, memory))
    return [glossary for glossary in glossaries if glossary.keys]


def _current(store: Store, readable: Readable) -> LoadedGlossary:
    known, memory = _loaded.setdefault(store, {}), readable.memory
    if (last := known.get(memory)) and last[0] == readable:
        return last[1]
    revision = glossary_revision(store, readable.id)
    if not revision:
        known[memory] = readable, (glossary := _empty(memory))
        return glossary
    with _loading:
        last = known.get(memory)
        glossary = last[1] if last and last[0].id == readable.id else _empty(memory)
        if glossary.revision < revision:
            glossary = glossary.changed(revision, *term_changes(store, memory, glossary.keys))
        known[memory] = readable, glossary
    return glossary


def _empty(memory: Memory) -> LoadedGlossary:
    return LoadedGlossary(memory, 0, {}, {}, TermFinder((), memory.pair))


def _shown(rows: Sequence[StoredTerm]) -> list[Shown]:
    allowed: list[Shown] = []
    deprecated: list[Shown] = []
    seen = set()
    for _, (source, target, is_deprecated), file, _ in rows:
        if (folded := target.casefold()) not in seen:
            seen.add(folded)
            status = "deprecated" if is_deprecated else "admitted" if allowed else "preferred"
            (deprecated if is_deprecated else allowed).append(Shown(source, target, status, file))
    return allowed + deprecated
