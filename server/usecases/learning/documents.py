"""Which segments of a handed-back XLIFF or PO file are a person's work, and what that person started from."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from server.usecases.learning.originals import Original, original_of
from server.usecases.learning.passes import Pass, counterparts, pass_by_marks, pass_by_original, revised_text
from server.usecases.learning.recut import recut_suggestions
from server.usecases.starting_texts import recorded_start
from tmx.documents.document import VOUCHED_FOR, Status, Suggestion, Unit
from tmx.documents.identity import file_key
from tmx.documents.reading import open_document
from tmx.errors import InputError
from tmx.exchange.languages import Languages, languages_of
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.entry import Entry, Skip, folded, parse_time
from tmx.store.hand_backs import HandBack, KnownFile, Returned, passes_of
from tmx.store.memories import Memory, resolve_memory
from tmx.store.novelty import Provenance
from tmx.store.suggestions import History, Start, histories, memories_that_translated, starts_in_file

_NEVER_LEARNED = {Status.LOCKED: Skip.LOCKED, Status.EMPTY: Skip.EMPTY, Status.REJECTED: Skip.REJECTED}


class Judged(NamedTuple):
    verdicts: list[tuple[str, Entry | Skip]]
    """With their places."""
    hand_back: HandBack
    changes_the_bill: bool


class EditedDocument:
    def __init__(self, path: Path, wanted: Languages | None, originals: Sequence[Original] = ()) -> None:
        document = open_document(path, wanted)
        self._path = path
        self._units = document.units
        self._languages = languages_of(document, str(path), wanted)
        self._key = file_key(self._units)
        self._original = original_of(path, self._key, self._languages, originals) if originals else None
        self._before = self._original.starts_for(self._units, path) if self._original else None
        self.pair = self._languages.pair
        self.size = len(self._units)
        named = all(unit.document for unit in self._units)
        self.provenance = Provenance.DOCUMENT if named else Provenance.NAMELESS_DOCUMENT

    def memory(self, store: Store, name: str | None) -> Memory:
        """Unless one is named, the one that the file was translated with."""
        found = memories_that_translated(store, self.pair, self._key) if name is None else []
        if len(found) > 1:
            names = ", ".join(sorted(memory.name for memory in found))
            raise InputError(
                f"{self._path} was translated with several memories ({names}); name one with --memory"
            )
        return found[0] if found else resolve_memory(store, self.pair, name)

    def judge(self, store: Store, memory: Memory, now: datetime) -> Judged:
        """Only while importing, since it counts the hand-backs that are still staged."""
        units = self._units
        passes = passes_of(store, KnownFile(memory, self._key), with_staged=True)
        recorded = starts_in_file(store, memory, self._key, units)
        this_pass = (
            pass_by_marks(units, passes, recorded)
            if self._before is None
            else pass_by_original(units, passes, self._before)
        )
        verdicts, rows = [], []
        for unit, (start, skip) in zip(units, self._weigh(store, memory, this_pass, recorded), strict=True):
            target = unit.target or Segment()
            verdicts.append((f"segment {unit.place}", skip or self._entry(unit, target, start, now)))
            if folded(unit.source):
                source = Segment((unit.source.text,))
                rows.append(
                    Returned(unit.document, unit.place, source, start, target, unit.status, skip, unit.author)
                )
        replaced = next((known.segments for known in passes if known.pass_number == this_pass.number), None)
        # A copy without work in it, such as the original in the same folder, must not wipe out the bill.
        has_work = any(row.skip is None for row in rows) or bool(self._before and not passes)
        hand_back = HandBack(self._key, this_pass.number, self._path.name, now, rows)
        return Judged(verdicts, hand_back, has_work and rows != replaced)

    def _weigh(
        self, store: Store, memory: Memory, this_pass: Pass, recorded: Sequence[Sequence[Start]]
    ) -> list[tuple[Suggestion | None, Skip | None]]:
        """Each unit's starting text, and why it is not learned."""
        units = self._units
        found = histories(store, memory, [unit.source for unit in units])
        earlier = counterparts(units, this_pass.earlier)
        weighed = []
        for index, (unit, history) in enumerate(zip(units, found, strict=True)):
            named = self._before[index] if self._before else None
            # A copy of the source may have been filled since.
            first = None if named and named.origin == "copy" else named
            known = (
                _known_start(unit, first, this_pass, earlier[index], recorded[index]) or unit.shown or named
            )
            same = _same_suggestion(unit, known, history)
            # What has been suggested since the work was finished cannot have been its start.
            was_finished = (row := earlier[index]) and row.skip is None
            start = known if known or was_finished else same or self._guessed_start(unit, history)
            weighed.append((start, _skip(unit, start, is_untouched=same is not None)))
        startless = (index for index, (start, _) in enumerate(weighed) if start is None)
        before = self._original.units if self._original else ()
        for index in recut_suggestions(store, memory, units, startless, before):
            weighed[index] = None, Skip.UNTOUCHED
        return weighed

    def _guessed_start(self, unit: Unit, history: History) -> Suggestion | None:
        """For a file that is not known again. A wrong guess would make another engine's draft look edited."""
        guess = history.by_place.get((unit.document or self._path.name, unit.place))
        may_be_this_file = not unit.document or not history.documents.isdisjoint(("", unit.document))
        if may_be_this_file or unit.status is not Status.DRAFT:
            guess = guess or history.latest
        maker = unit.maker
        if guess is None or maker.ours or maker.origin in ("", "human"):
            return guess
        return guess if maker.origin == guess.origin and maker.engine in ("", guess.engine) else None

    def _entry(self, unit: Unit, target: Segment, start: Suggestion | None, now: datetime) -> Entry:
        return Entry(
            unit.source,
            target,
            *self._languages,
            start=start,
            author=unit.author,
            document=unit.document or self._path.name,
            place=unit.place,
            reviewed=unit.status is Status.REVIEWED,
            edited_at=parse_time(unit.edited_at) or now,
        )


def _known_start(
    unit: Unit, named: Suggestion | None, this_pass: Pass, row: Returned | None, recorded: Sequence[Start]
) -> Suggestion | None:
    """From `--before`, from an earlier hand-back, or from what `translate` recorded."""
    if named and not (row and folded(named.target) == folded(row.target)):
        return named
    record = recorded_start(unit, recorded)
    if row and (earlier := this_pass.earlier):
        carried = row.start if earlier.pass_number == this_pass.number else revised_text(row)
        if record and record.shown_at > earlier.stored_at and not named:
            return record.suggestion if _is_fresh_start(record, unit, row, carried) else carried
        if carried:
            return carried
    # The file knows best which of our own suggestions it was given.
    if record is None or (unit.shown and unit.maker.ours and record.found_as is None):
        return None
    return record.suggestion


def _is_fresh_start(record: Start, unit: Unit, row: Returned, carried: Suggestion | None) -> bool:
    """For a record made after the hand-back `row`: neither its text again, nor an unused suggestion."""
    returned = folded(row.target)
    if returned == folded(record.suggestion.target):
        return False
    return returned != folded(unit.target or Segment()) or (record.found_as is not None and carried is None)


def _same_suggestion(unit: Unit, known: Suggestion | None, history: History) -> Suggestion | None:
    """A suggestion with the target's own text, from the file or from any memory of the pair."""
    if unit.target is None:
        return None
    text = folded(unit.target)
    for suggestion in (known, unit.shown):
        if suggestion and folded(suggestion.target) == text:
            return suggestion
    if own := history.by_text.get(text):
        # Where the editor is known to have begun with something else, a match is their own earlier work.
        return None if known and own.origin == "memory" else own
    return Suggestion(unit.target, "mt") if text in history.elsewhere else None


def _skip(unit: Unit, start: Suggestion | None, is_untouched: bool) -> Skip | None:
    if unit.status in _NEVER_LEARNED:
        return _NEVER_LEARNED[unit.status]
    if unit.target is None or not folded(unit.target) or not folded(unit.source):
        return Skip.EMPTY
    if unit.status in VOUCHED_FOR:
        return None
    if is_untouched or (start and folded(start.target) == folded(unit.target)):
        return Skip.UNTOUCHED
    # Trados and memoQ record that a person has typed in a segment and not confirmed it.
    is_unfinished = start is None or unit.maker.origin == "human"
    return Skip.DRAFT if unit.status is Status.DRAFT and is_unfinished else None
