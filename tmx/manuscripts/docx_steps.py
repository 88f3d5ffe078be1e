"""A paragraph's XML as a flat list of steps, and pieces made of such steps as XML again."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from enum import Enum, auto
from typing import NamedTuple

from lxml import etree

from tmx.documents.xml_file import XML_SPACE, Element, add_twin, local_name
from tmx.manuscripts.docx_fields import is_kept_control
from tmx.manuscripts.docx_names import W, remove, w
from tmx.manuscripts.pieces import Piece, Text

_CONTAINERS = w("hyperlink fldSimple sdt smartTag customXml dir bdo")
_PROPERTIES = w("pPr rPr smartTagPr customXmlPr fldData")
_STALE = w("proofErr lastRenderedPageBreak")
_AFTER_LANGUAGE = w("eastAsianLayout specVanish oMath")


class Move(Enum):
    PUT = auto()
    ENTER = auto()
    LEAVE = auto()


class Step(NamedTuple):
    move: Move
    element: Element
    run: Element | None = None
    """The run that holds the element, if any."""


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
    return [child for child in parent.iterchildren("*") if child.tag not in _PROPERTIES + _STALE]


def _holder(container: Element) -> Element:
    return next(container.iterchildren(W + "sdtContent"), container)


class ParagraphWriter:
    """Replaces a paragraph's content. The elements of codes are moved, so a text box keeps its changes."""

    def __init__(self, paragraph: Element, language: str) -> None:
        self._language = language
        self._holders = [_emptied(paragraph)]
        self._run: Element | None = None
        self._model: tuple[Element | None, bool] = (None, False)

    def write(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if isinstance(piece, Text):
                self._write_text(piece)
            else:
                for step in piece.native:
                    self._take(step)

    def _write_text(self, text: Text) -> None:
        model: Step | None = text.native
        run = self._run_like(model and model.run, text.translated)
        if text.translated:
            self._unbind_controls()
        elif model and model.element.tag != W + "t":
            run.append(model.element)
            return
        element = etree.SubElement(run, W + "t")
        element.set(XML_SPACE, "preserve")
        element.text = text.text

    def _take(self, step: Step) -> None:
        if step.run is not None:
            self._run_like(step.run, translated=False).append(step.element)
            return
        self._run = None
        if step.move is not Move.LEAVE:
            self._holders[-1].append(step.element)
        if step.move is Move.ENTER:
            self._holders.append(_emptied(_holder(step.element)))
        elif step.move is Move.LEAVE and len(self._holders) > 1:
            self._holders.pop()

    def _run_like(self, model: Element | None, translated: bool) -> Element:
        if self._run is None or self._model != (model, translated):
            self._model, holder = (model, translated), self._holders[-1]
            self._run = etree.SubElement(holder, W + "r") if model is None else add_twin(holder, model)
            if model is not None:
                self._run.extend(map(deepcopy, model.iterchildren(W + "rPr")))
            if translated:
                _set_language(self._run, self._language)
        return self._run

    def _unbind_controls(self) -> None:
        """Word would put the untranslated text back from the property that a control is bound to."""
        for control in self._holders[-1].iterancestors(W + "sdt"):
            for binding in control.findall(f"{W}sdtPr/{{*}}dataBinding"):
                remove(binding)


def _emptied(holder: Element) -> Element:
    holder[:] = list(holder.iterchildren(*_PROPERTIES))
    return holder


def _set_language(run: Element, language: str) -> None:
    properties = run[0] if len(run) else etree.SubElement(run, W + "rPr")
    mark = properties.find(W + "lang")
    if mark is None:
        # Word insists on the schema's order, in which its later extensions come last.
        later = [one for one in properties.iterchildren("*") if _follows_language(one)]
        mark = etree.SubElement(properties, W + "lang")
        if later:
            later[0].addprevious(mark)
    mark.set(W + "val", language)


def _follows_language(setting: Element) -> bool:
    return setting.tag in _AFTER_LANGUAGE or setting.tag != W + local_name(setting)
