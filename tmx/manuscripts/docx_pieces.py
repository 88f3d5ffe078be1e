"""Reading a Word paragraph as text and codes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from tmx.documents.xml_file import Element, local_name
from tmx.manuscripts.docx_fields import Field, Fields, is_prose, role_of_field
from tmx.manuscripts.docx_names import DRAWING, MATH, W, w
from tmx.manuscripts.docx_steps import Move, Step, Typeface, steps_of
from tmx.manuscripts.docx_styles import HIDDEN, Looks
from tmx.manuscripts.pieces import Code, Piece, Role, Text

_CHARACTERS = {W + "noBreakHyphen": "-", W + "softHyphen": ""}
_ROLES = {
    **dict.fromkeys((*w("tab ptab fldChar"), MATH + "oMathPara"), Role.BORDER),
    **dict.fromkeys(w("br cr"), Role.BREAK),
    **dict.fromkeys(w("footnoteReference endnoteReference footnoteRef endnoteRef"), Role.NOTE),
    **dict.fromkeys(w("commentReference instrText"), Role.ANCHOR),
}
_RANGES = {
    W + "bookmarkEnd": W + "bookmarkStart",
    W + "commentRangeEnd": W + "commentRangeStart",
    W + "permEnd": W + "permStart",
}
_DEPTHS = {Move.ENTER: 1, Move.PUT: 0, Move.LEAVE: -1}
_LONGEST_LOOK = 2000
"""How many steps of a field or link are read to tell what it is."""


class ParagraphReader:
    def __init__(self, paragraph: Element, fields: Fields, looks: Looks, kept_styles: set[str]) -> None:
        self._paragraph, self._fields, self._kept_styles = paragraph, fields, kept_styles
        self._looks = looks
        self._steps = list(steps_of(paragraph))
        self._last_step = {step.element: index for index, step in enumerate(self._steps)}
        self._depths = list(accumulate((_DEPTHS[step.move] for step in self._steps), initial=0))
        self._closing: dict[int, Code] = {}
        self._ranges: dict[tuple[str, str | None], Code] = {}

    def pieces(self) -> Iterator[Piece]:
        index = 0
        if self._paragraph in self._fields.hiding:
            index = self._end_at(self._fields.hiding[self._paragraph])
            yield Code(Role.BORDER, self._steps[:index])
        while index < len(self._steps):
            piece = self._piece(index)
            index += 1 if isinstance(piece, Text) else len(piece.native)
            yield piece

    def _end_at(self, element: Element | None) -> int:
        """Just past the element, or past the paragraph if that does not hold it."""
        return self._last_step[element] + 1 if element in self._last_step else len(self._steps)

    def _piece(self, index: int) -> Piece:
        step = self._steps[index]
        element = step.element
        if opening := self._closing.pop(index, None):
            return opening.closed_by([step])
        if field := self._fields.starting_at.get(element):
            return self._field(index, field)
        if step.move is Move.ENTER:
            return self._container(index)
        if step.move is Move.LEAVE:
            return Code(Role.BORDER, [step])
        if element.tag == W + "t" or element.tag in _CHARACTERS:
            return self._variable(index) or self._text(step)
        if element.tag in _RANGES or element.tag in _RANGES.values():
            return self._range_mark(step)
        role = _ROLES.get(element.tag) or (Role.ANCHOR if _floats(element) else Role.WORD)
        own_mark = element.get(W + "customMarkFollows") in ("1", "true", "on")
        return self._whole(role, index, index + 1 + (own_mark and self._shares_run(index + 1, step)))

    def _shares_run(self, index: int, step: Step) -> bool:
        return index < len(self._steps) and self._steps[index].run is step.run

    def _variable(self, index: int) -> Code | None:
        """A letter with indexes is a formula that was typed as text. A model would take it for a word."""
        letter = self._written(index)
        if len(letter) != 1 or not letter.isalpha() or self._written(index - 1)[-1:].isalnum():
            return None
        end = index + 1
        while self._written(end).strip() and (run := self._steps[end].run) is not None:
            if not self._looks.of(run).is_index:
                break
            end += 1
        stands_alone = end > index + 1 and not self._written(end)[:1].isalnum()
        return self._whole(Role.WORD, index, end) if stands_alone else None

    def _written(self, index: int) -> str:
        is_text = 0 <= index < len(self._steps) and self._steps[index].element.tag == W + "t"
        return (self._steps[index].element.text or "") if is_text else ""

    def _text(self, step: Step) -> Piece:
        text = _CHARACTERS.get(step.element.tag, step.element.text or "")
        if step.run is None or not text:
            return Code(Role.ANCHOR, [step])
        look = self._looks.of(step.run)
        if HIDDEN in look.style:
            return Code(Role.ANCHOR, [step])
        if (look.is_symbols or look.named_style in self._kept_styles) and not text.isspace():
            return Code(Role.WORD, [step], text)
        hyphen = step if step.element.tag in _CHARACTERS else None
        return Text(text.replace("\n", " ").replace("\t", " "), look.style, Typeface(look, hyphen))

    def _range_mark(self, step: Step) -> Code:
        tag, identity = step.element.tag, step.element.get(W + "id")
        if tag not in _RANGES:
            self._ranges[tag, identity] = Code(Role.OPEN, [step], loose=True)
            return self._ranges[tag, identity]
        opening = self._ranges.pop((_RANGES[tag], identity), None)
        return opening.closed_by([step]) if opening else Code(Role.ANCHOR, [step])

    def _container(self, index: int) -> Code:
        element = self._steps[index].element
        end = self._end_at(element)
        shown = _shown(self._steps[index : min(end, index + _LONGEST_LOOK)])
        role = Role.OPEN
        if element.tag == W + "fldSimple":
            role = role_of_field(element.get(W + "instr", ""), shown)
        elif element.tag == W + "hyperlink" and not is_prose(shown):
            role = Role.WORD
        return self._pair(index, index + 1, end) if role is Role.OPEN else self._whole(role, index, end)

    def _field(self, index: int, field: Field) -> Code:
        end, result = self._end_at(field.end), self._end_at(field.separator)
        if field.end not in self._last_step or self._depths[index] != self._depths[end]:
            # It reaches out of this paragraph or link, so no text may move past its ends.
            return self._whole(Role.BORDER, index, result if field.is_list else end)
        shown = _shown(self._steps[result : min(end, result + _LONGEST_LOOK)])
        role = role_of_field(field.instruction, shown)
        if role is Role.OPEN and result < end:
            return self._pair(index, result, end)
        return self._whole(Role.WORD if role is Role.OPEN else role, index, end)

    def _pair(self, start: int, content: int, end: int) -> Code:
        self._closing[end - 1] = Code(Role.OPEN, self._steps[start:content])
        return self._closing[end - 1]

    def _whole(self, role: Role, start: int, end: int) -> Code:
        steps = self._steps[start:end]
        return Code(role, steps, "" if role is Role.ANCHOR else _shown(steps))


def _shown(steps: Sequence[Step]) -> str:
    return "".join(
        _CHARACTERS.get(text.tag, text.text or "")
        for step in steps
        if step.move is Move.PUT
        for text in step.element.iter(W + "t", MATH + "t", *_CHARACTERS)
    )


def _floats(element: Element) -> bool:
    """Whether it is a picture or text box that has its own place on the page."""
    if local_name(element) not in ("drawing", "pict", "AlternateContent"):
        return False
    shape = next(element.iter(DRAWING + "anchor", DRAWING + "inline", "{*}shape", "{*}rect"), None)
    return shape is not None and (
        shape.tag == DRAWING + "anchor" or "position:absolute" in shape.get("style", "")
    )
