"""Reading other people's XML: strictly, and without opening anything that it names."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree

from tmx.errors import InputError
from tmx.limits import past_limit

MAX_DEPTH = 256
"""The same as libxml2's own limit, which `huge_tree` lifts."""
MAX_MARKUP = 10_000_000
"""Tags and attributes in memory at once. Each takes over 100 bytes there, and as few as 4 in a file."""
MAX_ENTRY_MARKUP, MAX_ENTRY_BYTES = 200_000, 50_000_000
"""Of one entry in a file that is streamed."""

_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "strip_cdata": False,
}
_ADVICE_TO_PROGRAMMERS = re.compile(r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt).*")


def parse_xml(path: Path) -> etree._ElementTree:
    """The whole file, with its comments and CDATA. Entities that it defines itself are expanded."""
    # Trados embeds the original as one run of text, often past the usual 10 MB.
    # Before libxml2 2.12, allowing that also lifted the limit on entity expansion.
    parser: Any = etree.XMLParser(huge_tree=etree.LIBXML_VERSION >= (2, 12), **_SAFE)
    with _reading(path) as stream:
        count_markup(path, iter(lambda: stream.read(1 << 20), b""))
        stream.seek(0)
        # Fed by hand, since lxml reports a wrong encoding in a file that it opens as an OSError.
        while chunk := stream.read(1 << 16):
            parser.feed(chunk)
        root = parser.close()
        _raise_logged(path, parser.feed_error_log)
    for deep in root.iterfind("/".join("*" * MAX_DEPTH)):
        raise InputError(f"{path}, line {deep.sourceline}: nested past the depth limit of {MAX_DEPTH}")
    return root.getroottree()


def count_markup(name: object, chunks: Iterable[bytes], before: int = 0) -> int:
    """With those that came `before`. It is far quicker than parsing."""
    for chunk in chunks:
        before += _markup_in(chunk)
        if before > MAX_MARKUP:
            raise past_limit(name, f"{MAX_MARKUP:,} XML tags and attributes")
    return before


def _markup_in(chunk: bytes) -> int:
    return chunk.count(b"<") + chunk.count(b"=")


def iterate_xml(
    path: Path, tags: tuple[str, ...], through: Callable[[BinaryIO], Any] = lambda stream: stream
) -> Iterator[etree._Element]:
    """Each element with one of the tags (`{*}tu` is `tu` in any namespace), as it ends.

    It is emptied when the next is asked for, so the tags must not nest; its ancestors keep their attributes.
    A fault late in the file is raised only when it is reached. `through` may put a filter before the parser.
    """
    with _reading(path) as stream:
        source = _Entries(path, through(stream))
        events = etree.iterparse(source, tag=tags, **_SAFE)
        for _, element in events:
            source.begin_after(element)
            yield element
            element.clear(keep_tail=True)
            for parent in element.iterancestors():
                while element.getprevious() is not None:
                    del parent[0]
                element = parent
        _raise_logged(path, events.error_log)


class _Entries:
    """A stream that refuses an entry which is too large, before the parser has built all of it."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self._path, self._stream = path, stream
        self._line: object = 1
        self._bytes = self._markup = 0

    def begin_after(self, element: etree._Element) -> None:
        self._line, self._bytes, self._markup = element.sourceline, 0, 0

    def read(self, size: int) -> bytes:
        chunk = self._stream.read(size)
        self._bytes += len(chunk)
        self._markup += _markup_in(chunk)
        if self._bytes > MAX_ENTRY_BYTES or self._markup > MAX_ENTRY_MARKUP:
            most = f"{MAX_ENTRY_BYTES // 1_000_000} MB or {MAX_ENTRY_MARKUP:,} tags and attributes"
            raise past_limit(f"{self._path}, after line {self._line}", f"{most} in one entry")
        return chunk


def _raise_logged(path: Path, log: Any) -> None:
    """lxml overlooks an error, such as an unknown entity, when a mere warning follows it."""
    for error in log.filter_from_errors():
        raise _unreadable(path, error.line, error.message)


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    with path.open("rb") as stream:
        if not stream.peek(1):
            raise InputError(f"{path}: the file is empty")
        try:
            yield stream
        except etree.XMLSyntaxError as error:
            raise _unreadable(path, error.lineno, error.msg) from error
        except UnicodeDecodeError as error:
            raise _unreadable(path, None, f"not {error.encoding} text") from error


def _unreadable(path: Path, line: int | None, message: str) -> InputError:
    cause = re.sub(r", line \d+, column \d+$", "", " ".join(message.split()))
    cause = _ADVICE_TO_PROGRAMMERS.sub("", cause)
    if re.fullmatch("Entity .* not defined", cause):
        cause += " (external entities and DTDs are never read)"
    return InputError(f"{path}, line {line or 1}: unreadable XML: {cause}")
