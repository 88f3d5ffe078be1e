"""XLIFF's inline elements, of every version, as the tags of a segment and back."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice

from lxml import etree

from tmx.documents.bilingual import UNWRITABLE
from tmx.documents.xml_file import Element, add_twin, append_text, empty, local_name
from tmx.limits import MAX_TAGS
from tmx.segment import Segment, Tag, TagKind

NativeCode = Callable[[Element, TagKind], str]
"""Looks up the code of an element that does not hold it itself."""

_CONTAINERS = {"g", "pc", "mrk"}
_ANNOTATIONS = {"mrk", "sm", "em"}
_KINDS = dict.fromkeys(["bpt", "bx", "sc", "sm"], TagKind.OPEN)
_KINDS |= dict.fromkeys(["ept", "ex", "ec", "em"], TagKind.CLOSE)
_REVIEW_MARKS = {"x-sdl-added", "x-sdl-comment", "x-sdl-feedback-added", "x-sdl-feedback-comment", "x-mq-tc"}
_DELETIONS = {"x-sdl-deleted", "x-sdl-feedback-deleted"}


class InlineCodes:
    """The codes of one source segment, which give their names to their twins in any translation."""

    def __init__(self, source: Element, native: NativeCode) -> None:
        self._native = native
        self._names: dict[tuple[str, str, int], str] = {}
        self._nodes: dict[tuple[str, TagKind], list[Element]] = {}
        self._containers: set[str] = set()
        self._in_source = True
        self.source = self.read(source)
        self._in_source = False

    def read(self, content: Element) -> Segment:
        """Annotations that the source lacks, such as a reviewer's comments, leave only their text."""
        if len(content) == 0:
            return Segment((text,) if (text := content.text) else ())
        return Segment.of(self._parts(content, Counter()))

    def _parts(self, parent: Element, seen: Counter[tuple[str, str, TagKind]]) -> Iterator[str | Tag]:
        yield parent.text or ""
        children = iter(parent)
        for node in children:
            name = local_name(node)
            if not name or _is_deleted(node):
                pass
            elif name == "cp" and (character := _character(node)):
                yield character
            elif node.get("mtype") in _REVIEW_MARKS:
                yield from self._parts(node, seen)
            elif span := protected_span(node):
                text = "".join(map(_text_and_tail, span[:-1])) + _text(span[-1])
                yield self._tag(span, TagKind.ALONE, "m", node.get("id") or text, text, seen) or text
                for _ in span[1:]:
                    node = next(children)
            elif name in _CONTAINERS:
                yield from self._container(node, name, seen)
            else:
                kind = _kind(node, name)
                letter = "m" if name in _ANNOTATIONS else "x" if kind is TagKind.ALONE else "g"
                code = _text(node) or self._native(node, kind)
                yield self._tag([node], kind, letter, _identity(node, kind) or code, code, seen) or ""
            yield node.tail or ""

    def _container(
        self, node: Element, name: str, seen: Counter[tuple[str, str, TagKind]]
    ) -> Iterator[str | Tag]:
        letter = "m" if name == "mrk" else "g"
        identity = _identity(node, TagKind.OPEN)
        opening, closing = (
            self._tag([node], kind, letter, identity, self._native(node, kind), seen)
            for kind in (TagKind.OPEN, TagKind.CLOSE)
        )
        if opening and self._in_source:
            self._containers.add(opening.name)
        yield opening or ""
        yield from self._parts(node, seen)
        yield closing or ""

    def _tag(
        self,
        nodes: list[Element],
        kind: TagKind,
        letter: str,
        identity: str,
        code: str,
        seen: Counter[tuple[str, str, TagKind]],
    ) -> Tag | None:
        # Trados gives one id to every use of a format, so uses are counted.
        seen[letter, identity, kind] += 1
        key = (letter, identity, seen[letter, identity, kind])
        if key not in self._names:
            if letter == "m" and not self._in_source:
                return None
            self._names[key] = f"{letter}{len(self._names)}"
        name = self._names[key]
        if self._in_source:
            self._nodes[name, kind] = nodes
        return Tag(kind, name, code)

    def writable(self, target: Segment) -> Segment:
        """The target, with the source's tags put back in their order where XLIFF allows no other."""
        if not self._nodes and not target.tags:
            return target
        if self._allows(target.tags):
            return target
        tags = iter(self.source.tags)
        parts = [part if isinstance(part, str) else next(tags, "") for part in target.parts]
        return Segment.of([*parts, *tags])

    def _allows(self, tags: list[Tag]) -> bool:
        order = [(tag.name, tag.kind) for tag in tags]
        if Counter(order) != Counter(self._nodes.keys()):
            return False
        if any(nodes[0].get("canReorder") in ("no", "firstNo") for nodes in self._nodes.values()):
            return False
        # Which half of each pair comes last must not change.
        if dict(order) != {tag.name: tag.kind for tag in self.source.tags}:
            return False
        opened = []
        for name, kind in order:
            if name in self._containers:
                if kind is TagKind.OPEN:
                    opened.append(name)
                elif opened.pop() != name:
                    return False
        return True

    def write(self, segment: Segment, into: Element, code_points: bool = False) -> None:
        """Replace the content of `into` with the source or a `writable` target.

        Characters that XML forbids become `<cp>` with `code_points`, and are dropped without.
        """
        empty(into)
        if len(segment.parts) == 1 and isinstance(text := segment.parts[0], str) and text.isprintable():
            into.text = text
            return
        opened = [into]
        for part in segment.parts:
            if isinstance(part, str):
                _write_text(opened[-1], part, code_points)
            elif part.name not in self._containers:
                copies = [deepcopy(node) for node in self._nodes[part.name, part.kind]]
                copies[-1].tail = None
                opened[-1].extend(copies)
            elif part.kind is TagKind.OPEN:
                (node,) = self._nodes[part.name, part.kind]
                opened.append(add_twin(opened[-1], node))
            else:
                opened.pop()


def protected_span(node: Element) -> list[Element]:
    """The siblings, from `node` on, that make up a span which must not be translated."""
    name = local_name(node)
    if name not in ("mrk", "sm") or (node.get("translate") != "no" and node.get("mtype") != "protected"):
        return []
    if name == "mrk":
        return [node]
    span = [node]
    for later in islice(node.itersiblings(), MAX_TAGS):
        span.append(later)
        if later.get("startRef") == node.get("id"):
            return span
    return []


def _kind(node: Element, name: str) -> TagKind:
    if name == "it":
        return TagKind.CLOSE if node.get("pos") in ("close", "end") else TagKind.OPEN
    return _KINDS.get(name, TagKind.ALONE)


def _identity(node: Element, kind: TagKind) -> str:
    """What a code shares with its partner and with its twin in the target."""
    partner = None if kind is TagKind.ALONE else node.get("startRef") or node.get("rid")
    return partner or node.get("id") or node.get("mtype", "") + node.get("comment", "")


def _is_deleted(node: Element) -> bool:
    return node.get("mtype") in _DELETIONS or node.get("{MQXliff}tctype") == "del"


def _character(code_point: Element) -> str:
    """Empty for what is no character, which is then carried over as a code."""
    digits = code_point.get("hex", "")
    number = int(digits, 16) if re.fullmatch("[0-9a-fA-F]{1,6}", digits) else 0
    return chr(number) if 0 < number < 0xD800 or 0xDFFF < number < 0x110000 else ""


def _text(node: Element) -> str:
    return "".join(map(str, node.itertext())) if local_name(node) else ""


def _text_and_tail(node: Element) -> str:
    return _text(node) + (node.tail or "")


def _write_text(into: Element, text: str, code_points: bool) -> None:
    if not code_points:
        append_text(into, UNWRITABLE.sub("", text))
        return
    for index, piece in enumerate(UNWRITABLE.split(text)):
        if index % 2:
            etree.SubElement(into, into.tag.removesuffix(local_name(into)) + "cp", hex=f"{ord(piece):04X}")
        else:
            append_text(into, piece)
