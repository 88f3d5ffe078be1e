"""The terms in a segment: those sent with it, then its memory's, then those of the memory's references."""

import threading
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lang.codes import Pair
from lang.terms import Term, TermFinder, TermHit, find_terms
from server.workspace import Workspace
from tmx.store.database import Store
from tmx.store.glossaries.terms import glossary_revision, stored_terms
from tmx.store.memories import Memory, Readable, readable_from


class _Loaded(NamedTuple):
    seen: Readable
    glossary_revision: int
    finder: TermFinder | None


_loaded: WeakKeyDictionary[Store, dict[Memory, _Loaded]] = WeakKeyDictionary()
_loading = threading.Lock()


def term_hits(
    workspace: Workspace,
    memory: Memory | None,
    pair: Pair,
    texts: Sequence[str],
    sent: Sequence[Sequence[tuple[str, str]]],
) -> list[list[TermHit]]:
    """For each text, with the (source, target) terms sent for it. Sees all that any process has stored."""
    readables = readable_from(workspace.store, memory) if memory else []
    stored = [finder for readable in readables if (finder := _finder(workspace.store, readable))]
    hits = []
    for text, pairs in zip(texts, sent, strict=True):
        own = [Term(source.strip(), target.strip()) for source, target in pairs if target.strip()]
        finders = [TermFinder(own, pair, expected=True), *stored] if own else stored
        hits.append(find_terms(text, finders) if finders else [])
    return hits


def _finder(store: Store, readable: Readable) -> TermFinder | None:
    known = _loaded.setdefault(store, {})
    if (loaded := known.get(readable.memory)) and loaded.seen == readable:
        return loaded.finder
    revision = glossary_revision(store, readable.id)
    if not revision:
        known[readable.memory] = _Loaded(readable, 0, None)
        return None
    with _loading:
        loaded = known.get(readable.memory)
        if loaded and loaded.seen.id == readable.id and loaded.glossary_revision >= revision:
            loaded = loaded._replace(seen=readable)
        else:
            terms = (row.term for row in stored_terms(store, readable.memory))
            loaded = _Loaded(readable, revision, TermFinder(terms, readable.memory.pair))
        known[readable.memory] = loaded
    return loaded.finder
