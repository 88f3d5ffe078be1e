"""TMX as text: escaping, and the attributes that its DTD allows."""

import re
from collections.abc import Mapping

from lxml import etree

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
OURS = "x-tashih-"
"""Begins the `type` of the properties and inline codes that carry what TMX has no place for."""

NOT_XML = re.compile("([\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")

_HISTORY = {"creationtool", "creationtoolversion", "creationdate", "creationid", "changedate", "changeid"}
_VARIANT = _HISTORY | {"o-encoding", "o-tmf", "datatype", "usagecount", "lastusagedate"}
_ALLOWED = {
    "tu": _VARIANT | {"tuid", "segtype"},
    "tuv": _VARIANT,
    "prop": {"type", "xml:lang", "lang", "o-encoding"},
    "note": {"xml:lang", "lang", "o-encoding"},
    "bpt": {"i", "x", "type"},
    "ept": {"i"},
    "it": {"pos", "x", "type"},
    "ph": {"x", "assoc", "type"},
    "hi": {"x", "type"},
    "ut": {"x"},
    "sub": {"datatype", "type"},
}


def name_of(element: etree._Element) -> str:
    """Without its namespace; empty for a comment or a processing instruction."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def text_of(element: etree._Element) -> str:
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def allowed_attributes(element: etree._Element, name: str) -> dict[str, str]:
    """Those of its attributes that are valid on an element called `name`."""
    named = (("xml:lang" if key == XML_LANG else str(key), str(value)) for key, value in element.items())
    return {key: value for key, value in named if key in _ALLOWED[name]}


def escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text if text.isprintable() else NOT_XML.sub("\ufffd", text).replace("\r", "&#13;")


def start_tag(name: str, attributes: Mapping[str, str]) -> str:
    return "".join([f"<{name}", *(f' {key}="{_quote(value)}"' for key, value in attributes.items()), ">"])


def markup(name: str, attributes: Mapping[str, str], content: str = "") -> str:
    """`content` is markup already."""
    return f"{start_tag(name, attributes)}{content}</{name}>"


def _quote(value: str) -> str:
    return escape(value).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")
