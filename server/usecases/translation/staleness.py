"""Telling a client which of the suggestions that it fetched ahead may no longer be shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from hashlib import blake2b

from server.system import System
from tmx.fuzzy.staleness import Correction, is_stale
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.glossaries.terms import glossary_changed_since
from tmx.store.memories import Memory, readable_from
from tmx.store.recent import learned_since

_STAMP = re.compile(r"(\w+)((?:-[0-9]{1,18})*)")


@dataclass(frozen=True, slots=True)
class Held:
    """Texts carry tags as OmegaT writes them."""

    source: str
    suggested: str
    stamp: str
    terms: Sequence[str] = ()


class Knowledge:
    """A system and the memories that it reads, as they are now. Without a memory it is the plain model."""

    def __init__(self, store: Store, system: System, memory: Memory | None) -> None:
        self._store = store
        self._readable = readable_from(store, memory) if memory else []
        makers = repr([system.name, system.lm, [readable.id for readable in self._readable]])
        self._makers = blake2b(makers.encode(), digest_size=8).hexdigest()

    @property
    def stamp(self) -> str:
        return "-".join([self._makers, *(str(readable.revision) for readable in self._readable)])

    def stale(self, held: Sequence[Held], unsent: Sequence[tuple[str, str | None, str]] = ()) -> list[bool]:
        """`unsent` has the source, starting text and target of post-edits that are still on their way."""
        coming = [
            Correction.of(_text(source), _text(start) if start else None, _text(target))
            for source, start, target in unsent
        ]
        since = cache(self._corrections_since)

        def judge(one: Held) -> bool:
            stored = since(one.stamp)
            changed_by = partial(is_stale, _text(one.source), _text(one.suggested), one.terms)
            return stored is None or changed_by([*coming, *stored])

        return list(map(judge, held))

    def _corrections_since(self, stamp: str) -> list[Correction] | None:
        """None where anything may have changed."""
        parts = _STAMP.fullmatch(stamp)
        revisions = [int(number) for number in parts[2].split("-")[1:]] if parts else []
        if not parts or parts[1] != self._makers or len(revisions) != len(self._readable):
            return None
        corrections = []
        for readable, revision in zip(self._readable, revisions, strict=True):
            if readable.revision != revision:
                learned = learned_since(self._store, readable.id, revision)
                if learned is None or readable.revision < revision:
                    return None
                if glossary_changed_since(self._store, readable.memory, revision):
                    return None
                corrections += [Correction.of(*texts) for texts in learned]
        return corrections


def _text(written: str) -> str:
    return Segment.parse(written).text
