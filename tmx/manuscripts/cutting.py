"""Cutting a paragraph's pieces into sentences, and what lies between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from lang.sentences import Span, sentence_spans
from tmx.manuscripts.pieces import Code, Piece, Role, Text

MAX_NESTING = 100

_STAND_INS = {Role.WORD: "Word", Role.BREAK: "\n", Role.BORDER: "\t"}
_WITHOUT_PLACE = (Role.OPEN, Role.CLOSE, Role.ANCHOR)
_FINAL_MARKS = tuple(".!?…")


class TooDeep(Exception):
    """More than MAX_NESTING pairs are open at once."""


def cut(pieces: Sequence[Piece], language: str) -> list[list[Piece]]:
    """Runs of pieces, of which every second is a sentence. No pair of codes reaches out of a sentence."""
    has_ranges = any(isinstance(piece, Code) and piece.loose for piece in pieces)
    pieces = _untangled(pieces) if has_ranges else pieces
    plain = list(_plain(pieces))
    if not (spans := sentence_spans("".join(plain), language)):
        return [list(pieces)]
    split, offsets = _split(pieces, plain, sorted({offset for span in spans for offset in span}))
    # The pieces without width at a sentence's edges stay outside it.
    ranges = [(bisect_right(offsets, start) - 1, bisect_left(offsets, end)) for start, end in spans]
    pairs = _nested_pairs(split, _within_a_sentence(split, offsets, spans) if has_ranges else set())
    edges = [edge for found in _widened(ranges, pairs) for edge in found]
    runs = [split[start:end] for start, end in pairwise([0, *edges, len(split)])]
    _move_anchors_out(runs, {split[index] for pair in pairs for index in pair})
    return runs


def _plain(pieces: Sequence[Piece]) -> Iterator[str]:
    """Each piece as the sentence splitter should see it."""
    last = ""
    for piece in pieces:
        if isinstance(piece, Text):
            text = piece.text
        elif piece.role is Role.NUMBER:
            text = piece.shown
        elif piece.role is Role.WORD and last.endswith(_FINAL_MARKS):
            text = ""  # A citation that follows the full stop.
        else:
            text = _STAND_INS.get(piece.role, "")
        last = text or last
        yield text


def _split(pieces: Sequence[Piece], plain: list[str], cuts: list[int]) -> tuple[list[Piece], list[int]]:
    """The pieces with their texts parted at the cuts; where each begins, and where the last ends."""
    split: list[Piece] = []
    offsets: list[int] = []
    edges = list(accumulate(map(len, plain), initial=0))
    for piece, (start, end) in zip(pieces, pairwise(edges), strict=True):
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        if isinstance(piece, Text) and inside:
            for low, high in pairwise([start, *inside, end]):
                split.append(piece.reworded(piece.text[low - start : high - start]))
                offsets.append(low)
        else:
            split.append(piece)
            offsets.append(start)
    return split, [*offsets, edges[-1]]


def _untangled(pieces: Sequence[Piece]) -> list[Piece]:
    """Word closes bookmarks in the order that it opened them. Neighbours are reordered so that they nest."""
    places = {piece: index for index, piece in enumerate(pieces) if isinstance(piece, Code)}

    def opens_range(piece: Piece) -> bool:
        return isinstance(piece, Code) and piece.loose and piece.role is Role.OPEN

    def end_of(piece: Piece) -> int:
        return places[piece.partner] if isinstance(piece, Code) and piece.partner else len(pieces)

    return [
        piece
        for opening, run in groupby(pieces, opens_range)
        for piece in (sorted(run, key=end_of, reverse=True) if opening else run)
    ]


def _within_a_sentence(pieces: list[Piece], offsets: list[int], spans: list[Span]) -> set[Code]:
    """The openings of the loose ranges that hold some of one sentence, and nothing of another."""
    starts, ends = zip(*spans, strict=True)
    opened: dict[Code | None, int] = {}
    found = set()
    for piece, offset in zip(pieces, offsets, strict=False):
        if isinstance(piece, Code) and piece.loose:
            if piece.role is Role.OPEN:
                opened[piece] = offset
            elif piece.partner and (start := opened.get(piece.partner, offset)) < offset:
                sentences_touched = bisect_left(starts, offset) - bisect_right(ends, start)
                if sentences_touched == 1:
                    found.add(piece.partner)
    return found


def _nested_pairs(pieces: list[Piece], candidates: set[Code]) -> list[Span]:
    """The indexes of all firm pairs, and of the loose candidates that cross no other."""
    pairs = []
    opened: dict[Code, int] = {}
    for index, piece in enumerate(pieces):
        if isinstance(piece, Text):
            continue
        if piece.role is Role.OPEN and (not piece.loose or piece in candidates):
            opened[piece] = index
            if len(opened) > MAX_NESTING:
                raise TooDeep
        elif piece.role is Role.CLOSE and piece.partner in opened:
            if piece.loose and next(reversed(opened)) is not piece.partner:
                del opened[piece.partner]
                continue
            while (last := opened.popitem())[0] is not piece.partner:
                pass
            pairs.append((last[1], index))
    return pairs


def _widened(sentences: list[Span], pairs: list[Span]) -> list[Span]:
    """Each sentence with the whole of every pair that has an end in it, which may join it to the next."""
    starts = [start for start, _ in sentences]

    def is_inside(index: int) -> bool:
        before = bisect_right(starts, index)
        return before > 0 and index < sentences[before - 1][1]

    reaching = [(start, end + 1) for start, end in pairs if is_inside(start) or is_inside(end)]
    joined: list[Span] = []
    for start, end in sorted(sentences + reaching):
        if joined and start < joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def _move_anchors_out(runs: list[list[Piece]], paired: set[Piece]) -> None:
    """A range that can be no pair of tags grows to whole sentences."""
    for index in range(1, len(runs), 2):
        kept: list[Piece] = []
        after: list[Piece] = []
        for piece in runs[index]:
            if isinstance(piece, Code) and piece.role in _WITHOUT_PLACE and piece not in paired:
                (runs[index - 1] if piece.role is Role.OPEN else after).append(piece)
            else:
                kept.append(piece)
        runs[index], runs[index + 1] = kept, after + runs[index + 1]
