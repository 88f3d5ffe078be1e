"""What the editor points out in a segment: faults, terms and uncertain words.

Spans count in cells, each of which is one character or one tag.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from lang.rewriting import Span
from lang.terms import TermHit
from lang.verbatim import without_verbatim
from server.usecases.loaded_glossary import glossaries_read_by
from server.usecases.translation.checks import warnings_about
from server.usecases.translation.confidence import Word
from server.usecases.translation.terms import term_hits
from server.workspace import Workspace
from tmx.placement import model_text
from tmx.segment import Segment, Tag
from tmx.store.database import Store, chunks
from tmx.store.web_editor.documents import StoredDocument, Upload
from tmx.store.web_editor.rows import FOLLOWS_THE_MODEL, Row, State, rows_at, translated_rows
from tmx.tag_marks import OBJECT, read_marks

UNCERTAIN_BELOW = 0.35
_AS_STORED = (*FOLLOWS_THE_MODEL, State.LOCKED)


class MarkedTerm(NamedTuple):
    span: Span
    hit: TermHit


def cells_of(segment: Segment) -> list[str | Tag]:
    return [cell for part in segment.parts for cell in (part if isinstance(part, str) else [part])]


def terms_in(workspace: Workspace, document: Upload, sources: Sequence[Segment]) -> list[list[TermHit]]:
    pair = document.memory.pair
    texts = [without_verbatim(model_text(source), pair.source) for source in sources]
    return term_hits(workspace, document.memory, pair, texts, [()] * len(texts))


def marked_terms(source: Segment, hits: Sequence[TermHit]) -> list[MarkedTerm]:
    """The model's text differs from the source only in white space and in what stands for tags."""
    if not hits:
        return []
    letters = [at for at, cell in enumerate(cells_of(source)) if _is_letter(cell)]
    before = list(accumulate(map(_is_letter, model_text(source)), initial=0))
    return [
        MarkedTerm((letters[before[hit.span[0]]], letters[before[hit.span[1]] - 1] + 1), hit)
        for hit in hits
        if before[hit.span[0]] < before[hit.span[1]]
    ]


def uncertain_spans(suggested: Segment, words: Sequence[Word]) -> list[Span]:
    ends = accumulate((len(str(cell)) for cell in cells_of(suggested)), initial=0)
    cell_at = {offset: cell for cell, offset in enumerate(ends)}
    return [(cell_at[word.start], cell_at[word.end]) for word in words if word.confidence < UNCERTAIN_BELOW]


def warnings_for(document: Upload, source: Segment, target: Segment, hits: Sequence[TermHit]) -> list[str]:
    if not target.text.strip():
        return []
    texts = model_text(source), model_text(target)
    warnings = warnings_about(*texts, document.memory.pair, hits, document.has_placeholders)
    return [*filter(None, [tag_fault(source, target)]), *warnings]


def current_warnings(document: Upload, row: Row, hits: Sequence[TermHit]) -> Sequence[str]:
    """The glossary may have changed since they were stored. A suggestion is then made anew, with its own."""
    if row.state in _AS_STORED or not (hits or row.warnings):
        return row.warnings
    return warnings_for(document, row.source, row.target, hits)


def with_warnings(workspace: Workspace, document: StoredDocument, positions: Sequence[int]) -> list[int]:
    """Those that have `current_warnings`. A row is checked again only once it or a glossary has changed."""
    store, wanted = workspace.store, set(positions)
    glossaries = tuple((one.memory, one.revision) for one in glossaries_read_by(store, document.memory))
    checked = _checked(store, document.id, glossaries)
    rows = [row for row in translated_rows(store, document.id) if row[0] in wanted]
    unchecked = [
        position
        for position, state, revision, was_warned in rows
        if state not in _AS_STORED and (glossaries or was_warned) and (position, revision) not in checked
    ]
    for some in chunks(unchecked):
        whole = rows_at(store, document.id, some)
        for row, hits in zip(
            whole, terms_in(workspace, document, [row.source for row in whole]), strict=True
        ):
            checked[row.position, row.revision] = bool(current_warnings(document, row, hits))
    return sorted(
        position
        for position, _, revision, was_warned in rows
        if checked.get((position, revision), was_warned)
    )


@lru_cache(maxsize=8)
def _checked(_store: Store, _document_id: int, _glossaries: Hashable) -> dict[tuple[int, int], bool]:
    """Whether a row has warnings, by its position and revision."""
    return {}


def tag_fault(source: Segment, target: Segment) -> str | None:
    wanted, found = list(map(str, source.tags)), list(map(str, target.tags))
    if wanted == found:
        return None
    if missing := list(Counter(wanted) - Counter(found)):
        return f"Tags are missing: {' '.join(missing)}"
    if extra := list(Counter(found) - Counter(wanted)):
        return f"Tags that the source lacks are left out on saving: {' '.join(extra)}"
    return "A tag closes before it opens, or two pairs cross." if _pairs(target) < _pairs(source) else None


def _pairs(segment: Segment) -> int:
    return sum(mark.paired for mark in read_marks(segment)[1])


def _is_letter(cell: str | Tag) -> bool:
    return isinstance(cell, str) and not (cell.isspace() or OBJECT.match(cell))
