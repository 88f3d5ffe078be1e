"""The content of a TMX `<seg>`, to a segment and back."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from tmx.exchange.tmx_markup import (
    NOT_XML,
    OURS,
    allowed_attributes,
    escape,
    markup,
    name_of,
    start_tag,
    text_of,
)
from tmx.segment import Segment, Tag, TagKind

_CODES = {"bpt": TagKind.OPEN, "ept": TagKind.CLOSE, "ph": TagKind.ALONE, "ut": TagKind.ALONE}
_POSITIONS = {"begin": TagKind.OPEN, "end": TagKind.CLOSE}
_OUR_TAG = re.compile(f"{OURS}([a-zA-Z]+[0-9]+)")
_OUR_CHARACTER = re.compile(f"{OURS}character-([0-9A-F]{{4}})")


class SegmentReader:
    """Reads the segments of one unit, the source first, so that twin tags get the same name."""

    def __init__(self) -> None:
        self._names: dict[tuple[object, ...], str] = {}
        self._open: dict[str, tuple[str, bool]] = {}
        self._seen: Counter[tuple[object, ...]] = Counter()

    def read(self, seg: etree._Element) -> Segment:
        self._open.clear()
        self._seen.clear()
        return Segment.of(self._parts(seg))

    def _parts(self, parent: etree._Element) -> Iterator[str | Tag]:
        yield parent.text or ""
        for child in parent:
            name = name_of(child)
            if name in _CODES or name == "it":
                yield self._code(child)
            elif name and (name == "hi" or child.text or len(child)):  # Some tools leave XLIFF's <g> in.
                tag_name = self._name(child, "g", "")
                yield Tag(TagKind.OPEN, tag_name, markup=start_tag("hi", allowed_attributes(child, "hi")))
                yield from self._parts(child)
                yield Tag(TagKind.CLOSE, tag_name, markup="</hi>")
            elif name:
                yield self._code(child)
            yield child.tail or ""

    def _code(self, element: etree._Element) -> str | Tag:
        name, code, type_ = name_of(element), text_of(element), element.get("type", "")
        if character := _OUR_CHARACTER.fullmatch(type_):
            return chr(int(character[1], 16))
        kind = _CODES.get(name) or _POSITIONS.get(element.get("pos", ""), TagKind.ALONE)
        partner = element.get("i", "")
        if name == "ept" and partner in self._open:
            tag_name, ours = self._open.pop(partner)
        elif found := _OUR_TAG.fullmatch(type_):
            tag_name, ours = found[1], True
        else:
            tag_name, ours = self._name(element, "x" if kind is TagKind.ALONE else "g", code), False
        if name == "bpt":
            self._open[partner] = tag_name, ours
        return Tag(kind, tag_name, code, "" if ours else _valid_markup(element))

    def _name(self, element: etree._Element, letter: str, code: str) -> str:
        """`x` links twins. Where a tool leaves it out, `i` does, or else the code and its order."""
        link = element.get("x") or element.get("i")
        identity = (name_of(element), link, "" if link else code)
        self._seen[identity] += 1
        return self._names.setdefault((*identity, self._seen[identity]), f"{letter}{len(self._names)}")


def _valid_markup(element: etree._Element, within_code: bool = False) -> str:
    """The element as the DTD allows it, with all its text."""
    name = name_of(element)
    if within_code:
        name = "sub"
    elif name != "hi" and name not in _CODES and not (name == "it" and element.get("pos") in _POSITIONS):
        name = "ph"
    attributes = allowed_attributes(element, name)
    if name in ("bpt", "ept"):
        attributes.setdefault("i", "0")
    content = escape(element.text or "")
    for child in element:
        if name_of(child):
            content += _valid_markup(child, within_code=name not in ("sub", "hi"))
        content += escape(child.tail or "")
    return markup(name, attributes, content)


def write_segment(segment: Segment, links: dict[str, int]) -> str:
    """`links` is shared by the segments of a unit, and gives twin tags the same `x`."""
    partners = _partners(segment)
    written = []
    for position, part in enumerate(segment.parts):
        if isinstance(part, str):
            written.append(_write_text(part))
        elif part.markup:
            written.append(part.markup)
        else:
            link = links.setdefault(part.name, len(links) + 1)
            written.append(_write_tag(part, link, partners.get(position)))
    return "".join(written)


def _partners(segment: Segment) -> dict[int, int]:
    """For each tag whose partner is in the segment too, by position: the number of their pair."""
    waiting: dict[str, list[int]] = {}
    numbers: dict[int, int] = {}
    for position, part in enumerate(segment.parts):
        if isinstance(part, Tag) and part.kind is TagKind.OPEN:
            waiting.setdefault(part.name, []).append(position)
        elif isinstance(part, Tag) and part.kind is TagKind.CLOSE and waiting.get(part.name):
            numbers[position] = numbers[waiting[part.name].pop()] = len(numbers) // 2 + 1
    return numbers


def _write_tag(tag: Tag, link: int, pair: int | None) -> str:
    attributes, code = {"x": str(link), "type": OURS + tag.name}, escape(tag.code)
    if tag.kind is TagKind.ALONE:
        return markup("ph", attributes, code)
    if pair is None:
        return markup("it", {"pos": "begin" if tag.kind is TagKind.OPEN else "end", **attributes}, code)
    if tag.kind is TagKind.OPEN:
        return markup("bpt", {"i": str(pair), **attributes}, code)
    return markup("ept", {"i": str(pair)}, code)


def _write_text(text: str) -> str:
    """A character that XML forbids, such as Word's line break, becomes a placeholder that names it."""
    return "".join(
        markup("ph", {"type": f"{OURS}character-{ord(run):04X}"}) if odd % 2 else escape(run)
        for odd, run in enumerate(NOT_XML.split(text))
    )
