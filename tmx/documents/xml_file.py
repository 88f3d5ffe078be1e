"""An XML file that is changed in memory and written back as it was spelled."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from tmx.errors import InputError
from tmx.limits import MAX_UNIT_SEGMENTS, past_limit
from tmx.safe_xml import parse_xml

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_OPENING = re.compile(r"\ufeff?(?:<\?xml\s.*?\?>)?\s*", re.DOTALL)
# lxml does not say which byte order it found.
_WIDE_ENCODINGS = {
    start.encode(encoding): encoding for encoding in ("utf-16-le", "utf-16-be") for start in "\ufeff<"
}


class XmlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._tree = parse_xml(path)
        self.root = self._tree.getroot()
        self.namespace = self.root.tag[: self.root.tag.find("}") + 1]
        """The root's namespace in braces, or nothing."""
        content = path.read_bytes()
        self._encoding = _WIDE_ENCODINGS.get(content[:2]) or self._tree.docinfo.encoding or "utf-8"
        if content.startswith(codecs.BOM_UTF8):
            self._encoding = "utf-8"
        try:
            text = content.decode(self._encoding, errors="replace")
        except LookupError as error:
            raise InputError(f"{path}, line 1: cannot write {self._encoding}; save it as UTF-8") from error
        self._newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        self._opening = next(_OPENING.finditer(text))[0].replace("\r\n", "\n")
        self._closing = text[text.rfind(">") + 1 :].replace("\r\n", "\n")

    def error(self, element: Element, cause: str) -> InputError:
        return InputError(f"{self.path}, line {element.sourceline}: {cause}")

    def child(self, parent: Element, name: str) -> Element | None:
        return next(parent.iterchildren(self.namespace + name), None)

    def required_child(self, parent: Element, name: str) -> Element:
        child = self.child(parent, name)
        if child is None:
            raise self.error(parent, f"<{local_name(parent)}> has no <{name}>")
        return child

    def outermost(self, parent: Element, name: str) -> Iterator[Element]:
        """The descendants of that name. One within another would be overwritten with it."""
        for element in parent.iter(self.namespace + name):
            if next(element.iterancestors(element.tag), None) is not None:
                raise self.error(element, f"a <{name}> stands within another")
            yield element

    def check_segment_count(self, unit: Element, count: int) -> None:
        if count > MAX_UNIT_SEGMENTS:
            raise past_limit(
                f"{self.path}, line {unit.sourceline}", f"{MAX_UNIT_SEGMENTS:,} segments in a unit"
            )

    def to_bytes(self) -> bytes:
        output = _Respelling(self._encoding, self._newline)
        output.write(self._opening.encode())
        self._tree.write(output, encoding="UTF-8", xml_declaration=False)  # type: ignore[arg-type]
        output.write(self._closing.encode())
        return output.content.getvalue()


class _Respelling:
    """Takes lxml's UTF-8 piece by piece, so that a large file is in memory only once."""

    def __init__(self, encoding: str, newline: str) -> None:
        self.content = io.BytesIO()
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._text = io.TextIOWrapper(
            self.content, encoding, "xmlcharrefreplace", newline, write_through=True
        )

    def write(self, piece: bytes) -> None:
        self._text.write(self._decoder.decode(piece))


def local_name(element: Element) -> str:
    """Empty for a comment or a processing instruction."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def inherited(element: Element, attribute: str) -> str | None:
    holder: Element | None = element
    while holder is not None:
        if (value := holder.get(attribute)) is not None:
            return value
        holder = holder.getparent()
    return None


def add_after(anchor: Element, tag: str) -> Element:
    """A new sibling, indented like the anchor."""
    parent, previous = anchor.getparent(), anchor.getprevious()
    assert parent is not None
    indent = parent.text if previous is None else previous.tail
    added = etree.SubElement(parent, tag)
    anchor.addnext(added)
    if not (indent or "").strip():
        added.tail, anchor.tail = anchor.tail, indent
    return added


def remove(element: Element) -> None:
    """Undoes `add_after`."""
    parent, previous = element.getparent(), element.getprevious()
    if previous is not None:
        previous.tail = element.tail
    if parent is not None:
        parent.remove(element)


def add_twin(parent: Element, model: Element) -> Element:
    """A last child with the model's tag and attributes, but none of its content."""
    twin = etree.SubElement(parent, model.tag)
    for name, value in model.items():
        twin.set(name, value)
    return twin


def empty(element: Element) -> None:
    """Drop the content and keep the attributes."""
    element.text = None
    del element[:]


def append_text(element: Element, text: str) -> None:
    last = next(element.iterchildren(reversed=True), None)
    if last is None:
        element.text = (element.text or "") + text
    else:
        last.tail = (last.tail or "") + text
