"""Saving and confirming a segment of an uploaded document."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from nmt.metrics.ter import count_edits, is_quick
from server.usecases.post_edits import score_if_quick
from server.usecases.web_editor.marks import tag_fault, terms_in, warnings_for
from server.workspace import Workspace
from tmx.documents.bilingual import UNWRITABLE
from tmx.documents.document import Suggestion
from tmx.errors import Conflict, InputError, NotFound
from tmx.retagging import with_edges_of, with_tags_of
from tmx.segment import Segment, Tag
from tmx.store.database import Store
from tmx.store.entry import Entry
from tmx.store.log import SentEdit, is_stored
from tmx.store.matches import Lookup, exact_matches
from tmx.store.web_editor.changes import store_confirmation, store_draft
from tmx.store.web_editor.documents import StoredDocument
from tmx.store.web_editor.rows import FINISHED, UNTOUCHED, Row, State, rows_at


@dataclass(frozen=True)
class Change:
    id: str
    """Becomes the segment's version. Sending it again changes nothing."""
    base: str
    """The version that the author saw."""
    target: Segment
    state: State
    """Edited, confirmed or reviewed."""
    author: str
    shown: Suggestion | None = None
    """What the author began with, which a better suggestion may have replaced since. It may be empty."""
    seconds: float = 0
    seconds_ago: float = 0
    may_review: bool = False


class Overtaken(Conflict):
    """Somebody else has changed the segment."""


def row_at(store: Store, document: StoredDocument, position: int) -> Row:
    for row in rows_at(store, document.id, [position]):
        return row
    raise NotFound(f"{document.name} has no segment {position}")


def change_segment(workspace: Workspace, document: StoredDocument, position: int, change: Change) -> Row:
    """On disk on return."""
    store = workspace.store
    row = row_at(store, document, position)
    if row.state is State.LOCKED:
        raise InputError(f"Segment {position} is locked.")
    target = _fit_to_store(document, row.source, change)
    if row.version == change.id:
        if row.target != target:
            raise Conflict(f"the id {change.id} belongs to another change; give each a new id")
        return row
    # Two people who confirm the same text have nothing to settle.
    if row.version != change.base and not (change.state in FINISHED and target == row.target):
        return _if_already_stored(store, document, position, change)
    change = replace(change, target=target)
    if change.state is State.CONFIRMED and change.may_review and is_outranked(store, document, row, target):
        change = replace(change, state=State.REVIEWED)
    changed = _changed(workspace, document, row, change)
    if change.state is State.EDITED:
        stored = store_draft(store, document, changed, row.version)
    elif _is_known(row, changed, change):
        stored = store_draft(store, document, replace(row, version=change.id), row.version)
    else:
        stored = _confirm(store, document, row, changed, change)
    return (
        row_at(store, document, position) if stored else _if_already_stored(store, document, position, change)
    )


def is_outranked(store: Store, document: StoredDocument, row: Row, target: Segment) -> bool:
    """Whether the memory would go on preferring another text, which was reviewed in this very place."""
    [known] = exact_matches(store, document.memory, [Lookup(row.source, row.original, row.place)])
    if known is None or not known.reviewed:
        return False
    return (known.document, known.place) == (row.original, row.place) and str(known.target) != str(target)


def measured_from(row: Row, author: str) -> Suggestion | None:
    """A reviser begins with the finished text."""
    revised = _revised(row, author)
    return Suggestion(revised, "human") if revised else row.start


def live_ter(start: Segment, target: Segment) -> float | None:
    """None for a text that takes too long to score."""
    return count_edits(start.text, target.text).rate if is_quick(start.text, target.text) else None


def _with_own_tags(source: Segment, target: Segment) -> Segment:
    """Each tag as the source has it, with its code. Any other cannot be written, and is left out."""
    own, unused = {str(tag): tag for tag in source.tags}, Counter(map(str, source.tags))

    def counterpart(tag: Tag) -> Tag | str:
        unused[str(tag)] -= 1
        return own[str(tag)] if unused[str(tag)] >= 0 else ""

    return Segment.of(part if isinstance(part, str) else counterpart(part) for part in target.parts)


def _fit_to_store(document: StoredDocument, source: Segment, change: Change) -> Segment:
    """As the file will hold it, so that `learn` knows it again."""
    parts = _with_own_tags(source, change.target).parts
    target = Segment.of(UNWRITABLE.sub("", part) if isinstance(part, str) else part for part in parts)
    if change.state is State.EDITED:
        return target
    if fault := tag_fault(source, target) if target.text.strip() else "It has no text.":
        raise InputError(fault)
    # White space at the ends cannot be seen, and keeps sentences apart.
    has_edges = document.has_placeholders or str(source) != str(source).strip()
    return with_edges_of(source, target) if has_edges else target


def _changed(workspace: Workspace, document: StoredDocument, row: Row, change: Change) -> Row:
    if row.state in UNTOUCHED:
        shown = change.shown or row.start
        shown = shown and replace(shown, target=_with_own_tags(row.source, shown.target))
        row = replace(row, start=shown if shown and shown.target.parts else None, stamp=row.stamp or "")
    is_review = change.state is State.REVIEWED and row.state is State.CONFIRMED
    # By our own clock, since the latest post-edit wins and the author's may be wrong.
    moment = datetime.now(UTC) - timedelta(seconds=change.seconds_ago)
    [hits] = terms_in(workspace, document, [row.source])
    stays_reviewed = row.state is State.REVIEWED and change.state in FINISHED and change.target == row.target
    revised = row.target if is_review else _revised(row, change.author)
    goes_on = (row.author, row.revised) == (change.author, revised)
    return replace(
        row,
        state=State.REVIEWED if stays_reviewed else change.state,
        target=change.target,
        revised=revised,
        warnings=warnings_for(document, row.source, change.target, hits),
        uncertain=(),
        confidence=None,
        due=None,
        version=change.id,
        author=change.author,
        edited_at=max(moment, row.edited_at or moment),
        seconds=change.seconds + (row.seconds if goes_on else 0),
    )


def _revised(row: Row, author: str) -> Segment | None:
    is_anothers = row.state in FINISHED and (not row.version or row.author != author)
    return row.target if is_anothers else row.revised


def _is_known(row: Row, changed: Row, change: Change) -> bool:
    """Whether it only confirms again what has been stored."""
    return bool(row.version) and (row.state, row.target) == (changed.state, change.target)


def _confirm(store: Store, document: StoredDocument, old: Row, row: Row, change: Change) -> bool:
    entry = Entry(
        row.source,
        row.target,
        *document.languages,
        start=Suggestion(row.revised, "human") if row.revised else row.start,
        seconds=row.seconds or None,
        author=row.author,
        document=row.original,
        place=row.place,
        reviewed=change.state is State.REVIEWED,
        edited_at=row.edited_at,
    )
    score_if_quick(entry)
    digest = sha256(repr([row.position, row.target.parts, change.state.value]).encode()).hexdigest()

    def retagged(source: Segment) -> Segment | None:
        target = with_tags_of(source, row.source, row.target)
        return target and with_edges_of(source, target)

    edit = SentEdit(document.id_prefix + change.id, digest, entry)
    # The other repetitions have this text already.
    is_accepted = old.state is State.REPEATED and old.target == row.target
    return store_confirmation(store, document, row, old.version, edit, None if is_accepted else retagged)


def _if_already_stored(store: Store, document: StoredDocument, position: int, change: Change) -> Row:
    """The answer to an earlier try may have been lost."""
    row = row_at(store, document, position)
    if row.version == change.id or is_stored(store, document.id_prefix + change.id):
        return row
    raise Overtaken(f"Segment {position} has been changed by {row.author or 'somebody else'}.")
