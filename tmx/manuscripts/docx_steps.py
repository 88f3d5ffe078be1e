"""A paragraph's XML as a flat list of steps, and pieces made of such steps as XML again."""

from collections.abc import Iterable, Iterator
from copy import copy
from enum import Enum, auto
from typing import NamedTuple

from tmx.documents.xml_file import Element, add_twin, append_text
from tmx.manuscripts.docx_fields import is_kept_control
from tmx.manuscripts.docx_names import W, remove, w
from tmx.manuscripts.docx_styles import Look
from tmx.manuscripts.pieces import Code, Piece, Text

_CONTAINERS = w("hyperlink fldSimple sdt smartTag customXml dir bdo")
_PROPERTIES = w("pPr rPr smartTagPr customXmlPr fldData")
_STALE = w("proofErr lastRenderedPageBreak")
_NOT_CONTENT = frozenset(_PROPERTIES + _STALE)


class Move(Enum):
    PUT = auto()
    ENTER = auto()
    LEAVE = auto()


class Step(NamedTuple):
    move: Move
    element: Element
    run: Element | None = None
    """The run that holds the element, if any."""


class Typeface(NamedTuple):
    """How a text is written."""

    look: Look
    hyphen: Step | None = None
    """If the text is a non-breaking hyphen."""


def steps_of(parent: Element) -> Iterator[Step]:
    for child in _content(parent):
        if child.tag == W + "r":
            yield from (Step(Move.PUT, element, child) for element in _content(child))
        elif child.tag in _CONTAINERS and not (child.tag == W + "sdt" and is_kept_control(child)):
            yield Step(Move.ENTER, child)
            yield from steps_of(_holder(child))
            yield Step(Move.LEAVE, child)
        else:
            yield Step(Move.PUT, child)


def _content(parent: Element) -> list[Element]:
    return [child for child in parent.iterchildren("*") if child.tag not in _NOT_CONTENT]


def _holder(container: Element) -> Element:
    return next(container.iterchildren(W + "sdtContent"), container)


class ParagraphWriter:
    """Replaces a paragraph's content. The elements of codes are moved, so a text box keeps its changes."""

    def __init__(self, paragraph: Element, language: str) -> None:
        self._language = language
        self._holders = [_emptied(paragraph)]
        self._last: tuple[object, Element] | None = None
        """The run that was written last, with what it was modelled on."""

    def write(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if isinstance(piece, Code):
                for step in piece.native:
                    self._take(step)
            elif piece.native.hyphen and not piece.translated:
                self._take(piece.native.hyphen)
            else:
                self._write_text(piece)

    def _write_text(self, text: Text) -> None:
        look = text.native.look
        # The space between two translated sentences needs no run of its own.
        fitting = [(look, text.translated), (look, text.translated or text.text.isspace())]
        if self._last is None or self._last[0] not in fitting:
            self._last = (fitting[0], look.new_run(self._language if text.translated else None))
            self._holders[-1].append(self._last[1])
            if text.translated:
                self._unbind_controls()
        append_text(self._last[1][-1], text.text)

    def _take(self, step: Step) -> None:
        if step.run is not None:
            if self._last is None or self._last[0] is not step.run:
                self._last = (step.run, add_twin(self._holders[-1], step.run))
                self._last[1].extend(map(copy, step.run.iterchildren(W + "rPr")))
            self._last[1].append(step.element)
            return
        self._last = None
        if step.move is not Move.LEAVE:
            self._holders[-1].append(step.element)
        if step.move is Move.ENTER:
            self._holders.append(_emptied(_holder(step.element)))
        elif step.move is Move.LEAVE and len(self._holders) > 1:
            self._holders.pop()

    def _unbind_controls(self) -> None:
        """Word would put the untranslated text back from the property that a control is bound to."""
        for control in self._holders[-1].iterancestors(W + "sdt"):
            for binding in control.findall(f"{W}sdtPr/{{*}}dataBinding"):
                remove(binding)


def _emptied(holder: Element) -> Element:
    holder[:] = list(holder.iterchildren(*_PROPERTIES))
    return holder
