"""Knowing untouched MT again after another tool has split or joined segments and dropped their states."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tmx.documents.document import Status, Unit
from tmx.segment import Segment
from tmx.store.database import Store, chunks
from tmx.store.entry import folded, source_key
from tmx.store.memories import Memory
from tmx.store.suggestions import histories

_MOST_PIECES = 4
_PIECE = re.compile(r"[^.!?:;…]+[.!?:;…\"'”’)]*|[.!?:;…]+")
"""Up to where a tool may have ended a segment."""


def recut_suggestions(
    store: Store, memory: Memory, units: Sequence[Unit], startless: Iterable[int], before: Sequence[Unit]
) -> set[int]:
    """Those that are unmarked, with a target that is part of a starting text, or made of whole ones."""
    suspects = {
        index: _unspaced(folded(target))
        for index in startless
        if units[index].status is Status.UNMARKED and (target := units[index].target)
    }
    originals = {source_key(unit.source): folded(unit.target) for unit in before if suspects and unit.target}
    shown: defaultdict[int, set[str]] = defaultdict(set)
    stretches = (
        (source, touched)
        for source, indexes in (_stretches(units) if suspects else ())
        if (touched := suspects.keys() & indexes)
    )
    for chunk in chunks(stretches):
        sources = [Segment((source,)) for source, _ in chunk]
        for source, (_, touched), history in zip(
            sources, chunk, histories(store, memory, sources), strict=True
        ):
            for text in filter(
                None, (*history.by_text, *history.elsewhere, originals.get(source_key(source)))
            ):
                for index in touched:
                    shown[index].add(_unspaced(text))
    return {index for index, texts in shown.items() if _comes_from(suspects[index], texts)}


def _stretches(units: Sequence[Unit]) -> Iterator[tuple[str, Sequence[int]]]:
    """Source text that may have been one segment, with the units over which it now lies."""
    texts = [unit.source.text for unit in units]
    pieces = [(piece, index) for index, text in enumerate(texts) for piece in _PIECE.findall(f" {text}")]
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1):
            run, indexes = zip(*pieces[start:end], strict=True)
            yield "".join(run), indexes
    # The segments of one XLIFF unit, which may be a long paragraph, share the beginning of their place.
    for parent, members in groupby(
        range(len(units)), key=lambda index: units[index].place.rpartition("/")[0]
    ):
        if parent and len(siblings := list(members)) > 1:
            yield " ".join(texts[index] for index in siblings), siblings


def _comes_from(target: str, suggestions: set[str]) -> bool:
    rest = target
    for suggestion in sorted(suggestions, key=lambda text: (-len(text), text)):
        rest = rest.replace(suggestion, "")
    return not rest or any(target in suggestion for suggestion in suggestions)


def _unspaced(text: str) -> str:
    return text.replace(" ", "")
