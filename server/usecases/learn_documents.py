"""Which segments of a handed-back XLIFF or PO file are a person's work, and what that person started from."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from server.usecases.learn_recut import recut_suggestions
from tmx.documents.document import Status, Suggestion, Unit
from tmx.documents.reading import open_document
from tmx.exchange.languages import Languages, languages_of
from tmx.store.database import Store
from tmx.store.entry import Entry, Skip, folded, parse_time
from tmx.store.memories import Memory
from tmx.store.novelty import Provenance
from tmx.store.suggestions import History, histories

_NEVER_LEARNED = {Status.LOCKED: Skip.LOCKED, Status.EMPTY: Skip.EMPTY, Status.REJECTED: Skip.REJECTED}


class EditedDocument:
    def __init__(self, path: Path, wanted: Languages | None) -> None:
        document = open_document(path)
        self._file_name = path.name
        self._units = document.units
        self._languages = languages_of(document, str(path), wanted)
        self.pair = self._languages.pair
        self.size = len(self._units)
        named = all(unit.document for unit in self._units)
        self.provenance = Provenance.DOCUMENT if named else Provenance.NAMELESS_DOCUMENT

    def judge(self, store: Store, memory: Memory, now: datetime) -> Iterator[Entry | Skip]:
        found = histories(store, memory, [unit.source for unit in self._units])
        recut = recut_suggestions(store, memory, self._units, found)
        for index, (unit, history) in enumerate(zip(self._units, found, strict=True)):
            yield Skip.UNTOUCHED if index in recut else self._judge(unit, history, now)

    def _judge(self, unit: Unit, history: History, now: datetime) -> Entry | Skip:
        if unit.status in _NEVER_LEARNED:
            return _NEVER_LEARNED[unit.status]
        if unit.target is None or not (text := folded(unit.target)) or not folded(unit.source):
            return Skip.EMPTY
        document = unit.document or self._file_name
        same = _same_suggestion(unit, text, history)
        start = unit.shown or same or history.by_place.get((document, unit.place)) or history.latest
        if unit.status not in (Status.CONFIRMED, Status.REVIEWED):
            if same:
                return Skip.UNTOUCHED
            if unit.status is Status.DRAFT and start is None:
                return Skip.DRAFT
        return Entry(
            unit.source,
            unit.target,
            *self._languages,
            start=start,
            author=unit.author,
            document=document,
            place=unit.place,
            reviewed=unit.status is Status.REVIEWED,
            edited_at=parse_time(unit.edited_at) or now,
        )


def _same_suggestion(unit: Unit, text: str, history: History) -> Suggestion | None:
    """A suggestion with the target's own text, from the file or from any memory of the pair."""
    if unit.shown and folded(unit.shown.target) == text:
        return unit.shown
    if own := history.by_text.get(text):
        # Where the file shows that the editor began with something else, a match is their own earlier work.
        return None if unit.shown and own.origin == "memory" else own
    return Suggestion(unit.target, "mt") if unit.target and text in history.elsewhere else None
