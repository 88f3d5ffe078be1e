"""Suggestions for the untouched segments of an uploaded document, and completions of what is typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import fmean

from server.preparation import Preparation
from server.usecases.translation.request import Desk
from server.usecases.translation.staleness import Held
from server.usecases.translation.suggest import SHOWN_MATCHES, Offer, SegmentRequest, recall, worth_showing
from server.usecases.web_editor.marks import cells_of, terms_in, uncertain_spans
from server.workspace import Workspace
from tmx.fuzzy.matcher import Match
from tmx.placement import untagged
from tmx.retagging import with_tags_of
from tmx.segment import Segment
from tmx.store.web_editor.documents import StoredDocument
from tmx.store.web_editor.queue import hastened_rows, rows_in_turn, store_suggested
from tmx.store.web_editor.rows import FOLLOWS_THE_MODEL, Row, State

_NEAR_AT_ONCE, _FAR_AT_ONCE = 8, 48
"""Small batches come soon, and large ones use the engine well."""


@dataclass(frozen=True)
class Suggester:
    desk: Desk
    document: StoredDocument

    @property
    def stamp(self) -> str:
        return self.desk.knowledge.stamp

    def model_stage(self, preparation: Preparation) -> str | None:
        """Starts loading the model, and says how far that has come. None once it is ready."""
        stage = preparation.advance((self.document.memory.pair, self.desk.system.name), self.desk.prepare)
        if stage is None:
            return None
        share = f", {100 * stage.done // stage.total}%" if stage.total else ""
        return f"Suggestions will come once the model is ready ({stage.stage}{share})."

    def fill_some(self) -> None:
        """One batch in the background: what is being looked at, or else the next in turn."""
        store = self.desk.workspace.store
        if hastened := hastened_rows(store, self.document.id):
            self._renew(hastened, _NEAR_AT_ONCE, background=True)
        else:
            self._renew(rows_in_turn(store, self.document, _FAR_AT_ONCE), _FAR_AT_ONCE, background=True)

    def refresh(self, row: Row, preparation: Preparation) -> None:
        """For the segment that a translator has just opened. It does not wait for a model to load."""
        if row.state in FOLLOWS_THE_MODEL and row.stamp != self.stamp and not self.model_stage(preparation):
            self._renew([row], 1, background=False)

    def completion(self, row: Row, typed: Segment) -> Segment:
        """What would follow."""
        prefix = str(typed)
        [offer] = self.desk.translate([replace(_request(self.document, row), prefix=prefix)]).segments
        cells = cells_of(offer.suggestion.target)
        ends = accumulate(len(str(cell)) for cell in cells)
        return Segment.of(cell for cell, end in zip(cells, ends, strict=True) if end > len(prefix))

    def _renew(self, rows: Sequence[Row], most: int, background: bool) -> None:
        knowledge = self.desk.knowledge
        stamped = [row for row in rows if row.stamp is not None]
        terms = terms_in(self.desk.workspace, self.document, [row.source for row in stamped])
        held = [
            Held(str(row.source), str(row.target), row.stamp or "", [hit.source for hit in hits])
            for row, hits in zip(stamped, terms, strict=True)
        ]
        outdated = {row.position for row, stale in zip(stamped, knowledge.stale(held), strict=True) if stale}
        outdated |= {row.position for row in rows if row.state is State.EMPTY}
        wanting = [row for row in rows if row.position in outdated][:most]
        made = []
        if wanting:
            requests = [_request(self.document, row) for row in wanting]
            answer = self.desk.translate(requests, prefetch=background, record=False)
            made = [
                _with(offer, row, answer.stamp) for row, offer in zip(wanting, answer.segments, strict=True)
            ]
        still_good = [row for row in rows if row.position not in outdated]
        store_suggested(self.desk.workspace.store, self.document.id, made, still_good, knowledge.stamp)


def matches_for(workspace: Workspace, document: StoredDocument, row: Row) -> list[Match]:
    """Each target with the segment's own tags where they fit, and otherwise with none."""
    [recalled] = recall(workspace, document.memory, [_request(document, row)])
    return [
        replace(
            one, target=with_tags_of(row.source, one.source, one.target) or Segment.of([untagged(one.target)])
        )
        for one in worth_showing(recalled.matches)[:SHOWN_MATCHES]
    ]


def _request(document: StoredDocument, row: Row) -> SegmentRequest:
    return SegmentRequest(
        row.source,
        document=row.original,
        place=row.place,
        free_tags=False,
        from_program=document.has_placeholders,
    )


def _with(offer: Offer, row: Row, stamp: str) -> Row:
    target = offer.suggestion.target
    return replace(
        row,
        state=State.SUGGESTED,
        target=target,
        start=offer.suggestion,
        warnings=offer.warnings,
        uncertain=uncertain_spans(target, offer.words),
        confidence=fmean(word.confidence for word in offer.words) if offer.words else None,
        stamp=stamp,
    )
