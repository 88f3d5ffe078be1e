"""A sentence's pieces as a segment with few tags, and a translated segment as pieces again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tmx.documents.bilingual import UNWRITABLE
from tmx.manuscripts.pieces import Code, Piece, Role, Text
from tmx.segment import Segment, Tag, TagKind

_LEAST_SHARE_OF_BASE = 0.2
_LINE_END_OR_TAB = re.compile(r"(?<! ) *[\t\n\r][\t\n\r ]*")
_ANY_NUMBER = re.compile(r"\d+(?:[.,-]\d+)*")


@dataclass(slots=True)
class _Inline:
    """What one tag, or one pair of tags, stands for."""

    opening: list[Piece] = field(default_factory=list)
    closing: list[Piece] = field(default_factory=list)
    children: list["Text | _Inline"] = field(default_factory=list)
    """Empty for what holds no text to translate."""
    model: Text | None = None
    """The text whose formatting the words inside get."""
    number: str = ""


class Sentence:
    """Its pieces hold some text."""

    __slots__ = ("_inlines", "_model", "source")

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._inlines: dict[str, _Inline] = {}
        if len(pieces) == 1 and isinstance(pieces[0], Text):
            self._model, self.source = pieces[0], Segment((pieces[0].text,))
            return
        children = _children(iter(pieces))
        self._model = _base(children) or next(piece for piece in pieces if isinstance(piece, Text))
        self.source = Segment.of(self._tagged(children, self._model))

    def _tagged(self, children: Sequence[Text | _Inline], base: Text) -> Iterator[str | Tag]:
        """Only words decide where formatting changes: the spaces and codes between them go along."""
        style = base.style
        closing: list[Tag] = []
        between: list[str | _Inline] = []
        for child in children:
            if isinstance(child, _Inline) or not (words := child.text.strip()):
                between.append(child if isinstance(child, _Inline) else child.text)
                continue
            before, _, after = child.text.partition(words)
            if child.style != style:
                yield from closing
            yield from self._plain([*between, before], base)
            if child.style != style:
                style, closing = child.style, []
                if style != base.style:
                    name = self._name("g", _Inline(model=child))
                    closing = [Tag(TagKind.CLOSE, name)]
                    yield Tag(TagKind.OPEN, name)
            yield words
            between = [after]
        yield from closing
        yield from self._plain(between, base)

    def _plain(self, items: Sequence[str | _Inline], base: Text) -> Iterator[str | Tag]:
        for item in items:
            if isinstance(item, str):
                yield item
            elif item.children or item.number:
                name = self._name("g", item)
                item.model = _base(item.children)
                yield Tag(TagKind.OPEN, name)
                yield from [item.number] if item.number else self._tagged(item.children, item.model or base)
                yield Tag(TagKind.CLOSE, name)
            else:
                shown = "".join(piece.shown for piece in item.opening if isinstance(piece, Code))
                yield Tag(TagKind.ALONE, self._name("x", item), " ".join(shown.split()))

    def _name(self, letter: str, inline: _Inline) -> str:
        # As XLIFF's codes are named, so that the memory knows a sentence by either way.
        name = f"{letter}{len(self._inlines)}"
        self._inlines[name] = inline
        return name

    def pieces_of(self, target: Segment) -> Iterator[Piece]:
        """The target must have each of the source's tags once, well nested."""
        models = [self._model]
        if not self._inlines:
            yield self._model.reworded(_writable(target.text.strip()), translated=True)
            return
        for part in self._numbers_as_codes(_spaces_outside_pairs(target)):
            if isinstance(part, str):
                if text := _writable(part):
                    yield models[-1].reworded(text, translated=True)
                continue
            inline = self._inlines[part.name]
            yield from inline.closing if part.kind is TagKind.CLOSE else inline.opening
            if part.kind is TagKind.OPEN:
                models.append(inline.model or models[-1])
            elif part.kind is TagKind.CLOSE:
                models.pop()

    def _numbers_as_codes(self, parts: Sequence[str | Tag]) -> Iterator[str | Tag]:
        """Words that strayed into a number's tags go beside it, where updating it cannot erase them."""
        inside = ""
        for part, following in pairwise([*parts, ""]):
            number = isinstance(part, Tag) and self._inlines[part.name].number
            if isinstance(part, Tag) and number and part.kind is TagKind.OPEN:
                inside = following if isinstance(following, str) else ""
                before, after = _around(number, inside)
                yield from (before, Tag(TagKind.ALONE, part.name), after)
            elif not number and not inside:
                yield part
            else:
                inside = ""


def _around(number: str, text: str) -> tuple[str, str]:
    found = re.search(rf"(?<!\w){re.escape(number)}(?!\w)", text) or _ANY_NUMBER.search(text)
    return (text[: found.start()], text[found.end() :]) if found else (text and text + " ", "")


def _children(pieces: Iterator[Piece], opening: Code | None = None) -> list[Text | _Inline]:
    """Up to the partner of `opening`. Codes that always stand together become one."""
    children: list[Text | _Inline] = []
    for piece in pieces:
        if opening and piece is opening.partner:
            break
        child = piece if isinstance(piece, Text) else _inline(piece, pieces)
        last = children[-1] if children else None
        if isinstance(child, _Inline) and isinstance(last, _Inline) and _is_lone(child) and _is_lone(last):
            last.opening += child.opening
        else:
            children.append(child)
    return children


def _inline(code: Code, pieces: Iterator[Piece]) -> _Inline:
    if code.role is not Role.OPEN or code.partner is None:
        return _Inline([code], number=code.shown if code.role is Role.NUMBER else "")
    children = _children(pieces, code)
    if len(children) == 1 and isinstance(only := children[0], _Inline):
        if only.children:
            return _Inline([code, *only.opening], [*only.closing, code.partner], only.children)
        return _Inline([code, *only.opening, code.partner], number=only.number)
    if all(child.text.isspace() if isinstance(child, Text) else _is_lone(child) for child in children):
        inside = [[child] if isinstance(child, Text) else child.opening for child in children]
        return _Inline([code, *(piece for run in inside for piece in run), code.partner])
    return _Inline([code], [code.partner], children)


def _is_lone(inline: _Inline) -> bool:
    return not (inline.children or inline.number)


def _base(children: Sequence[Text | _Inline]) -> Text | None:
    """The text whose formatting needs no tags: the plainest of those that are common here."""
    texts = sorted((child for child in children if isinstance(child, Text)), key=lambda one: -len(one.text))
    letters: Counter[frozenset[object]] = Counter()
    for text in texts:
        letters[text.style] += len(text.text.strip())
    least = min(_LEAST_SHARE_OF_BASE * letters.total(), max(letters.values(), default=0))
    common = [text for text in texts if letters[text.style] >= least]
    return min(common, key=lambda text: (len(text.style), -letters[text.style]), default=None)


def _writable(text: str) -> str:
    return text if text.isprintable() else _LINE_END_OR_TAB.sub(" ", UNWRITABLE.sub("", text))


def _spaces_outside_pairs(target: Segment) -> list[str | Tag]:
    """Without those at its ends. An underlined space shows, and in Markdown a space undoes emphasis."""
    parts: list[str | Tag] = []
    space = ""
    opening: list[Tag] = []
    for part in target.parts:
        if isinstance(part, str):
            before, words, after = part.partition(part.strip()) if part.strip() else (part, "", "")
            space = space or before
            if words:
                parts += [space * bool(parts), *opening, words]
                space, opening = after, []
        elif part.kind is TagKind.OPEN:
            opening.append(part)
        elif part.kind is TagKind.CLOSE and not opening:
            parts.append(part)
        else:
            parts += [space * bool(parts), *opening, part]
            space, opening = "", []
    return list(Segment.of(parts).parts)
