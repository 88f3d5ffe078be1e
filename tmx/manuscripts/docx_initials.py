"""Drop caps: Word keeps a large initial in a framed paragraph of its own, apart from the rest of its word."""

from collections.abc import Callable

from tmx.documents.xml_file import Element
from tmx.manuscripts.docx_names import W, descendant
from tmx.manuscripts.pieces import Piece, Text


def is_initial(paragraph: Element) -> bool:
    frame = descendant(paragraph, "pPr/framePr")
    return frame is not None and frame.get(W + "dropCap") in ("drop", "margin")


def with_initial(paragraph: Element, pieces: list[Piece]) -> list[Piece]:
    """The paragraph's pieces, with its first word whole."""
    letters = "".join(text.text or "" for text in _initial_of(paragraph))
    return _with_first_text(pieces, lambda text: letters + text) if letters else pieces


def set_initial(paragraph: Element, pieces: list[Piece]) -> list[Piece]:
    """Moves the first letter of what `with_initial` gave, or of its translation, back into the frame."""
    texts = _initial_of(paragraph)
    first = next((piece.text for piece in pieces if isinstance(piece, Text)), "")
    for index, text in enumerate(texts):
        text.text = "" if index else first[:1]
    return _with_first_text(pieces, lambda text: text[1:]) if texts else pieces


def _initial_of(paragraph: Element) -> list[Element]:
    before = paragraph.getprevious()
    return list(before.iter(W + "t")) if before is not None and is_initial(before) else []


def _with_first_text(pieces: list[Piece], change: Callable[[str], str]) -> list[Piece]:
    for index, piece in enumerate(pieces):
        if isinstance(piece, Text):
            return [*pieces[:index], piece.reworded(change(piece.text)), *pieces[index + 1 :]]
    return pieces
