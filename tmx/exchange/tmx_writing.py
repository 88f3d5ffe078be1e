"""Writing TMX 1.4, streamed."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import chain, islice
from typing import Any, BinaryIO

from tmx.exchange.tmx_markup import escape, markup, start_tag
from tmx.exchange.tmx_properties import last_change, own_properties
from tmx.exchange.tmx_reading import HEADER_DEFAULTS
from tmx.exchange.tmx_segments import write_segment
from tmx.store.entry import Entry


def write_tmx(stream: BinaryIO, entries: Iterator[Entry], source_language: str) -> int:
    """Gives the number of units."""
    return sum(1 for _ in map(stream.write, tmx_pieces(entries, source_language))) - 2


def tmx_pieces(entries: Iterator[Entry], source_language: str) -> Iterator[bytes]:
    """The beginning, each unit, and the end."""
    first = list(islice(entries, 1))
    # Tools look for the variant whose tag is exactly the header's.
    srclang = _spelled(first[0].source_tag) if first else source_language
    tool = {"creationtool": "Tashih", "creationtoolversion": version("tashih"), "o-tmf": "Tashih"}
    header = markup("header", {**tool, **HEADER_DEFAULTS, "adminlang": "en", "srclang": srclang})
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n{header}\n<body>\n'.encode()
    for entry in chain(first, entries):
        yield _unit(entry, srclang).encode()
    yield b"</body>\n</tmx>\n"


def _unit(entry: Entry, srclang: str) -> str:
    properties = entry.properties or {}
    unit, source, target = (properties.get(level, {}) for level in ("unit", "source", "target"))
    attributes = dict(unit.get("attributes", {}))
    kept_date, kept_author = last_change(properties)
    if entry.edited_at and not kept_date:
        moment = entry.edited_at
        attributes["creationdate"] = attributes["changedate"] = f"{moment.year:04}{moment:%m%dT%H%M%SZ}"
    if entry.author and not kept_author:
        attributes["creationid"] = attributes["changeid"] = entry.author
    if _spelled(entry.source_tag) != srclang:
        attributes["srclang"] = _spelled(entry.source_tag)
    ours = "".join(
        markup("prop", {"type": name}, escape(text)) for name, text in own_properties(entry).items()
    )
    links: dict[str, int] = {}
    return (
        f"{start_tag('tu', attributes)}{_children(unit)}\n"
        f"  {_variant(entry.source_tag, source, '', write_segment(entry.source, links))}\n"
        f"  {_variant(entry.target_tag, target, ours, write_segment(entry.target, links))}\n"
        "</tu>\n"
    )


def _variant(tag: str, kept: dict[str, Any], ours: str, segment: str) -> str:
    attributes = {"xml:lang": _spelled(tag), **kept.get("attributes", {})}
    return markup("tuv", attributes, f"{_children(kept)}{ours}<seg>{segment}</seg>")


def _children(kept: dict[str, Any]) -> str:
    return "".join(
        markup(name, attributes, escape(text)) for name, attributes, text in kept.get("children", ())
    )


def _spelled(tag: str) -> str:
    """PO writes `pt_BR`."""
    return tag.replace("_", "-")
