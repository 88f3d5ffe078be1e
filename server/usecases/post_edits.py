"""Storing corrections as an editor confirms them, and measuring how much they changed."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256

from lang.codes import Pair
from nmt.metrics.apart import count_edits_apart
from nmt.metrics.ter import TER_SETTINGS, TerCounts, count_edits, is_quick
from nmt.subprocesses import ChildFailed
from server.workspace import Workspace
from tmx.documents.document import Suggestion
from tmx.errors import InputError, StorageError
from tmx.segment import Segment
from tmx.store.accounts.credentials import OWNER, Visitor
from tmx.store.database import Store
from tmx.store.entry import Effort, Entry, folded, in_utc
from tmx.store.log import SentEdit, append_edits, last_edit_at, set_effort, unscored_entries
from tmx.store.memories import Memory, resolve_memory
from tmx.store.suggestions import suggestions_by_id


@dataclass(frozen=True, slots=True)
class PostEdit:
    """Texts carry tags as OmegaT writes them."""

    id: str
    source: str
    target: str
    mt: str | None = None
    suggestion_id: str | None = None
    seconds: float | None = None
    author: str | None = None
    document: str | None = None
    place: str | None = None
    edited_at: datetime | None = None
    shown: Suggestion | None = None
    """Instead of `suggestion_id`."""


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    effort: Effort | None

    @property
    def ter(self) -> float | None:
        return ter_of(self.effort)


def store_post_edits(
    workspace: Workspace,
    pair: Pair,
    memory_name: str | None,
    edits: Sequence[PostEdit],
    source_tag: str,
    target_tag: str,
    sender: Visitor = OWNER,
) -> list[Receipt]:
    """All or none, and on disk on return. Raises Conflict for a known id with another body.

    A user is the author of all that they send, and has ids of their own, which tell nothing of others'.
    """
    store = workspace.store
    memory = resolve_memory(store, pair, memory_name)
    shown = suggestions_by_id(store, memory, {edit.suggestion_id for edit in edits if edit.suggestion_id})
    now = datetime.now(UTC)
    sent: list[SentEdit] = []
    taken_up: set[int] = set()
    for edit in edits:
        entry = Entry(
            Segment.parse(edit.source),
            Segment.parse(edit.target),
            source_tag,
            target_tag,
            start=_start(edit.mt, shown.get(edit.suggestion_id or "", edit.shown)),
            seconds=edit.seconds,
            author=sender.name if sender.user_id else edit.author or None,
            document=edit.document or "",
            place=edit.place or "",
            edited_at=_own_date(edit) or now,
        )
        # A blank target would come back as the translation of this source.
        if not edit.source.strip() or (folded(entry.source) and not folded(entry.target)):
            raise InputError(f"edit {edit.id}: the source and the target must both have text")
        continued = _take_up(store, memory, entry, taken_up)
        score_if_quick(entry)
        stored_id = f"{edit.id}/{sender.user_id}" if sender.user_id else edit.id
        sent.append(SentEdit(stored_id, _digest(memory, edit), entry, continued))
    efforts = append_edits(store, memory, sent)
    return [Receipt(edit.id, effort) for edit, effort in zip(edits, efforts, strict=True)]


def score_if_quick(entry: Entry) -> None:
    if entry.start and is_quick(entry.start.target.text, entry.target.text):
        entry.effort = _effort(count_edits(entry.start.target.text, entry.target.text))


def score_pending(store: Store, memory: Memory, is_stopped: Callable[[], bool] = lambda: False) -> None:
    """Score the segments that were too long to be scored before they were stored."""
    while pending := unscored_entries(store, memory):
        pairs = [(entry.start.target.text, entry.target.text) for entry in pending.values() if entry.start]
        try:
            for entry_id, counts in zip(pending, count_edits_apart(pairs), strict=True):
                set_effort(store, entry_id, _effort(counts))
                if is_stopped():
                    return
        except ChildFailed as cause:
            raise StorageError(f"the long segments of {memory} are not scored yet: {cause}") from None


def ter_of(effort: Effort | None) -> float | None:
    return None if effort is None else TerCounts(effort.edits, effort.reference_length).rate


def _take_up(store: Store, memory: Memory, entry: Entry, taken_up: set[int]) -> int | None:
    """Whoever returns to a segment is offered their own text. Both visits are then one piece of work.

    Gives the id of the post-edit that `entry` now includes. Each is included once, so it joins `taken_up`.
    """
    if not (entry.place and entry.start and entry.start.origin == "memory"):
        return None
    last_id, last = last_edit_at(store, memory, entry) or (None, None)
    if last_id is None or last_id in taken_up:
        return None
    if not (last and last.start and folded(last.target) == folded(entry.start.target)):
        return None
    taken_up.add(last_id)
    entry.start = last.start
    entry.seconds = (entry.seconds or 0) + (last.seconds or 0) or None
    return last_id


def _effort(counts: TerCounts) -> Effort:
    return Effort(counts.edits, counts.reference_length, TER_SETTINGS)


def _start(mt: str | None, shown: Suggestion | None) -> Suggestion | None:
    """The client knows best what it showed; the stored suggestion knows which model made it."""
    if not (mt and mt.strip()):
        return shown
    start = Segment.parse(mt)
    return shown if shown and folded(shown.target) == folded(start) else Suggestion(start, "mt")


def _own_date(edit: PostEdit) -> datetime | None:
    try:
        return edit.edited_at and in_utc(edit.edited_at)
    except OverflowError as error:
        raise InputError(f"edit {edit.id}: edited_at is out of range") from error


def _digest(memory: Memory, edit: PostEdit) -> str:
    """Stored, so a field that is added later may count only where a client sends it."""
    seconds = None if edit.seconds is None else float(edit.seconds)
    body = [*memory.pair, memory.name, edit.source, edit.target, edit.mt, edit.suggestion_id, seconds]
    body += [edit.author, edit.document, edit.place]
    return sha256(json.dumps([body, _own_date(edit)], default=datetime.isoformat).encode()).hexdigest()
