"""A manuscript's sentences as XLIFF 1.2, the version that every CAT tool reads."""

from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from tmx.documents.bilingual import UNWRITABLE
from tmx.documents.document import Unit
from tmx.documents.xml_file import XML_SPACE, Element, append_text
from tmx.exchange.languages import Languages
from tmx.segment import Segment, TagKind

_NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_XLIFF = f"{{{_NAMESPACE}}}"
_LONGEST_HINT = 80


def to_xliff(units: Sequence[Unit], manuscript: Path, languages: Languages) -> bytes:
    """It holds nothing of the manuscript but its name and these sentences."""
    root = etree.Element(_XLIFF + "xliff", version="1.2", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    file = etree.SubElement(root, _XLIFF + "file", original=UNWRITABLE.sub("", manuscript.name))
    file.set("source-language", languages.source.replace("_", "-"))
    file.set("target-language", languages.target.replace("_", "-"))
    file.set("datatype", "x-" + manuscript.suffix[1:].lower())
    body = etree.SubElement(file, _XLIFF + "body")
    root.text = file.text = file.tail = body.text = body.tail = "\n"
    for unit in units:
        element = etree.SubElement(body, _XLIFF + "trans-unit", {"id": unit.place, XML_SPACE: "preserve"})
        _write(unit.source, etree.SubElement(element, _XLIFF + "source"))
        # OmegaT offers only units with a target, and its version 3 would leave a state saying "draft".
        _write(unit.source, etree.SubElement(element, _XLIFF + "target"))
        element.tail = "\n"
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _write(segment: Segment, into: Element) -> None:
    opened = [into]
    for part in segment.parts:
        if isinstance(part, str):
            append_text(opened[-1], UNWRITABLE.sub("", part))
        elif part.kind is TagKind.OPEN:
            opened.append(etree.SubElement(opened[-1], _XLIFF + "g", id=part.name[1:]))
        elif part.kind is TagKind.CLOSE:
            opened.pop()
        else:
            code = etree.SubElement(opened[-1], _XLIFF + "ph", id=part.name[1:])
            code.text = UNWRITABLE.sub("", part.code[:_LONGEST_HINT]) or None
