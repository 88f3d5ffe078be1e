"""What the protocols of other tools need besides our own requests."""

import re
import uuid
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from server.system import System
from server.usecases.post_edits import PostEdit, store_post_edits
from server.usecases.translation.request import Desk
from server.usecases.translation.suggest import SegmentRequest
from server.workspace import Workspace
from tmx.html_text import HtmlText
from tmx.segment import Segment
from tmx.store.accounts.credentials import Visitor
from tmx.store.matches import Lookup, exact_matches
from tmx.store.memories import Memory
from tmx.store.suggestions import histories

_PIECE = re.compile(r"\s*+(?:\w+|.)|\s+", re.DOTALL)


class Aligned(NamedTuple):
    source: list[str]
    """Words and marks, each with the white space before it."""
    target: list[str]
    links: list[tuple[int, int]]


def translate_texts(desk: Desk, texts: Sequence[str], record: bool) -> list[str]:
    translated = desk.translate([SegmentRequest(Segment.parse(text)) for text in texts], record=record)
    return [str(offer.suggestion.target) for offer in translated.segments]


def translate_html(desk: Desk, pages: Sequence[HtmlText], record: bool) -> list[str]:
    requests = [SegmentRequest(segment, free_tags=False) for page in pages for segment in page.segments]
    targets = (offer.suggestion.target for offer in desk.translate(requests, record=record).segments)
    return [page.with_targets(targets) for page in pages]


def store_suggested(
    workspace: Workspace, tags: tuple[str, str], memory: Memory, source: str, target: str, sender: Visitor
) -> None:
    """A post-edit that comes with no id and no starting text: that is what was last shown for its source."""
    segment = Segment.parse(source)
    [current] = exact_matches(workspace.store, memory, [Lookup(segment)])
    if current is None or str(current.target) != target:
        shown = histories(workspace.store, memory, [segment])[0].latest
        edit = PostEdit(str(uuid.uuid4()), source, target, shown=shown)
        store_post_edits(workspace, memory.pair, memory.name, [edit], *tags, sender)


def aligned(system: System, source: str, target: str) -> Aligned:
    sides = [list(_PIECE.finditer(text)) for text in (source, target)]
    source_ends, target_ends = ([piece.end() for piece in side] for side in sides)
    links = {
        (bisect_right(source_ends, source_end - 1), bisect_right(target_ends, target_end - 1))
        for (_, source_end), (_, target_end), _ in (
            system.engine.align([(source, target)])[0] if all(sides) else []
        )
    }
    source_pieces, target_pieces = ([piece[0] for piece in side] for side in sides)
    return Aligned(source_pieces, target_pieces, sorted(links))
