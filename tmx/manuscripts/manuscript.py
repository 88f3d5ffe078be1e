"""A document whose translation takes the place of its sentences."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tmx.documents.document import Edit, Status, Suggestion, Unit
from tmx.errors import InputError
from tmx.limits import check_segments
from tmx.manuscripts.cutting import MAX_NESTING, TooDeep, cut
from tmx.manuscripts.mending import mended
from tmx.manuscripts.pieces import Paragraph, Piece, Text
from tmx.manuscripts.sentence import Sentence
from tmx.segment import Segment


@dataclass(frozen=True, slots=True)
class _Slot:
    """Where a sentence stands."""

    paragraph: Paragraph
    pieces: list[Piece]
    sentence: Sentence


class Manuscript(ABC):
    """Each format reads its paragraphs, and writes those that have changed."""

    source_lang: str | None = None
    """Never the file's own word for it: that is only the language of its author's spelling checker."""
    target_lang: str | None = None
    assumed_source_lang: str | None = None
    has_placeholders = False
    is_bilingual = False

    def __init__(self, path: Path, paragraphs: Iterable[Paragraph], language: str, most: int | None) -> None:
        self.units: list[Unit] = []
        self._slots: dict[str, list[_Slot]] = {}
        self._runs: dict[Paragraph, list[list[Piece]]] = {}
        self._counts: Counter[str] = Counter()
        self._first_copies: defaultdict[tuple[object, Segment], deque[str]] = defaultdict(deque)
        for paragraph in paragraphs:
            if most and len(self.units) >= most:
                break
            if not _has_words(paragraph.pieces):
                continue
            try:
                self._runs[paragraph] = runs = cut(paragraph.pieces, language)
            except TooDeep:
                cause = f"formatting is nested past the depth limit of {MAX_NESTING}"
                raise InputError(f"{path}, segment {paragraph.label}: {cause}") from None
            for pieces in filter(_has_words, runs[1::2]):
                self._add(_Slot(paragraph, pieces, Sentence(pieces)))
        for unit in self.units:
            check_segments(path, f"segment {unit.place}", unit.source)

    def _add(self, slot: _Slot) -> None:
        paragraph, source = slot.paragraph, slot.sentence.source
        if paragraph.is_fallback and (places := self._first_copies[paragraph.alternatives, source]):
            self._slots[places.popleft()].append(slot)
            return
        self._counts[paragraph.label] += 1
        place = f"{paragraph.label}.{self._counts[paragraph.label]}"
        self._slots[place] = [slot]
        self.units.append(Unit("", place, source, None, Status.EMPTY))
        if paragraph.alternatives is not None and not paragraph.is_fallback:
            self._first_copies[paragraph.alternatives, source].append(place)

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        self.put(unit, suggestion.target)

    def edit(self, unit: Unit, edit: Edit) -> None:
        self.put(unit, edit.target)

    def put(self, unit: Unit, target: Segment) -> bool:
        """Returns whether the target's tags were sound. If not, they are mended."""
        sound = mended(unit.source, target)
        if target.text.strip() and str(sound).strip() != str(unit.source):
            for slot in self._slots[unit.place]:
                slot.pieces[:] = slot.sentence.pieces_of(sound)
                slot.paragraph.changed = True
        return str(sound) == str(target)

    def to_bytes(self, target_lang: str) -> bytes:
        for paragraph, runs in self._runs.items():
            if paragraph.changed:
                paragraph.pieces = list(chain.from_iterable(runs))
        return self._write(target_lang)

    @abstractmethod
    def _write(self, target_lang: str) -> bytes: ...


def _has_words(pieces: Iterable[Piece]) -> bool:
    """Numbers count, since their spelling depends on the language."""
    return any(isinstance(piece, Text) and any(map(str.isalnum, piece.text)) for piece in pieces)
