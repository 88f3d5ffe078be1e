"""A piece of HTML as segments, whose inline elements are tags. All markup is written back as it came."""

import re
from collections.abc import Iterable, Iterator
from html import escape, unescape

from tmx.segment import Segment, Tag, TagKind

_ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|[^<>"'])*+"""
_MARKUP = re.compile(
    rf"""<!--.*?(?:-->|\Z) | <[!?][^<>]*+>
    | <(?P<kept>script|style|code|pre|kbd|samp)(?=[\s>]).*?(?:</(?P=kept)\s*>|\Z)
    | <(?P<closes>/?)(?P<name>[a-z][a-z0-9:-]*+){_ATTRIBUTES}>""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_PAIRED = re.compile(
    "a|abbr|b|bd[io]|cite|del|dfn|em|font|i|ins|mark|q|s|small|span|strong|su[bp]|time|u|var"
)
_ALONE = {"br", "code", "img", "input", "kbd", "samp", "wbr"}


class HtmlText:
    def __init__(self, html: str) -> None:
        self._pieces = list(_pieces(html))
        self.segments = [piece for piece in self._pieces if isinstance(piece, Segment)]

    def with_targets(self, targets: Iterable[Segment]) -> str:
        """One target for each of `segments`, with its tags."""
        remaining = iter(targets)
        return "".join(
            _written(next(remaining), piece) if isinstance(piece, Segment) else piece
            for piece in self._pieces
        )


def _pieces(html: str) -> Iterator[str | Segment]:
    """Block markup, and the segments between."""
    parts: list[str | Tag] = []
    opened: dict[str, list[str]] = {}
    start = end = 0

    def block(until: int) -> Iterator[str | Segment]:
        segment = Segment.of([*parts, unescape(html[end:until])])
        yield segment if segment.text.strip() else html[start:until]
        parts.clear()
        opened.clear()

    for found in _MARKUP.finditer(html):
        element, name = (found["name"] or found["kept"] or "").lower(), f"h{len(parts)}"
        paired = _PAIRED.fullmatch(element)
        if not paired and element not in _ALONE and not found[0].startswith("<!--"):
            yield from block(found.start())
            yield found[0]
            start = end = found.end()
            continue
        if paired and not found["closes"]:
            opened.setdefault(element, []).append(name)
            tag = Tag(TagKind.OPEN, name, found[0])
        elif opened.get(element):
            tag = Tag(TagKind.CLOSE, opened[element].pop(), found[0])
        else:
            tag = Tag(TagKind.ALONE, name, found[0])
        parts += [unescape(html[end : found.start()]), tag]
        end = found.end()
    yield from block(len(html))


def _written(target: Segment, source: Segment) -> str:
    codes = {str(tag): tag.code for tag in source.tags}
    return "".join(
        escape(part, quote=False) if isinstance(part, str) else codes[str(part)] for part in target.parts
    )
