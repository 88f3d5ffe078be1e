"""Reading other people's XML: strictly, and without opening anything that it names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree

from tmx.errors import InputError

# Without huge_tree, libxml2 itself limits nesting (256), a run of text (10 MB) and entity expansion.
_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "strip_cdata": False,
}
_ADVICE_TO_PROGRAMMERS = re.compile(r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt).*")


def parse_xml(path: Path) -> etree._ElementTree:
    """The whole file, with its comments and CDATA. Entities that it defines itself are expanded."""
    parser = etree.XMLParser(**_SAFE)
    with _reading(path) as stream:
        # Fed by hand, since lxml reports a wrong encoding in a file that it opens as an OSError.
        while chunk := stream.read(1 << 16):
            parser.feed(chunk)
        root = parser.close()
    return root.getroottree()


def iterate_xml(path: Path, tags: tuple[str, ...]) -> Iterator[etree._Element]:
    """Each element with one of the tags (`{*}tu` is `tu` in any namespace), as it ends.

    It is emptied when the next is asked for, so the tags must not nest; its ancestors keep their attributes.
    A fault late in the file is raised only when it is reached.
    """
    with _reading(path) as stream:
        for _, element in etree.iterparse(stream, tag=tags, **_SAFE):
            yield element
            element.clear(keep_tail=True)
            parent = element.getparent()
            while parent is not None and element.getprevious() is not None:
                del parent[0]


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    with path.open("rb") as stream:
        if not stream.peek(1):
            raise InputError(f"{path}: the file is empty")
        try:
            yield stream
        except etree.XMLSyntaxError as error:
            cause = re.sub(r", line \d+, column \d+$", "", " ".join(error.msg.split()))
            cause = _ADVICE_TO_PROGRAMMERS.sub("", cause)
            if re.fullmatch("Entity .* not defined", cause):
                cause += " (external entities and DTDs are never read)"
            raise InputError(f"{path}, line {error.lineno or 1}: unreadable XML: {cause}") from error
