"""Reading the text of a Markdown block as pieces that remember their spelling."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it.token import Token
from markdown_it.utils import EnvType

from tmx.manuscripts.markdown_parser import parser
from tmx.manuscripts.pieces import Code, Paragraph, Piece, Role, Text

_ADDRESS = re.compile(r"((?:\b(?:https?|ftp)://|\bwww\.)[^\s<>]*[^\s<>.,;:!?'\")\]*_~])")
_HTML_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_HTML_WITHOUT_PROSE = {"code", "kbd", "samp", "var", "tt", "math", "svg", "script", "style"}
_HTML_ROLES = {"br": Role.BREAK, "img": Role.WORD}
EMPHASIS = ("em", "strong", "s")


@dataclass(frozen=True, slots=True)
class Markup:
    """How a code is written."""

    spelled: str
    emphasis: str = ""
    """The HTML element that means the same as `*`, `**` or `~~`."""
    label: str = ""
    """What must follow a reference whose text is its label, once that text is translated."""
    inner: Paragraph | None = None
    """A picture's caption or an inline note, which stands between `spelled` and `closing`."""
    closing: str = ""


class InlineReader:
    def __init__(self, label: str, text: str, line_ends: Iterator[str], environment: EnvType) -> None:
        """`line_ends` has what the file holds for each `\\n` of the text, with the next line's indent."""
        self._label, self._text, self._line_ends, self._environment = label, text, line_ends, environment
        self._position = 0
        self._opened: list[tuple[Code, int]] = []
        self.inner: list[Paragraph] = []

    def read(self) -> Paragraph:
        tokens = parser().inline.parse(self._text, parser(), self._environment, [])
        return Paragraph(self._label, list(_paired_html(list(self._pieces(iter(tokens))))))

    def _take(self, end: int) -> str:
        start, self._position = self._position, end
        return re.sub("\n", lambda _: next(self._line_ends), self._text[start:end])

    def _pieces(self, tokens: Iterator[Token]) -> Iterator[Piece]:
        for token in tokens:
            if token.type == "text":
                parts = _ADDRESS.split(self._take(self._position + len(token.content)))
                for index, part in enumerate(parts):
                    if part:
                        yield Code(Role.WORD, Markup(part), part) if index % 2 else Text(part)
            elif token.markup == "autolink":
                address, closing = next(tokens), next(tokens)
                yield Code(Role.WORD, Markup(self._take(closing.meta["end"])), address.content)
            elif token.nesting:
                yield self._end_of_pair(token)
            else:
                yield self._whole(token, token.meta["end"])

    def _end_of_pair(self, token: Token) -> Code:
        if token.tag in EMPHASIS:
            markup = Markup(self._take(self._position + len(token.markup)), token.tag)
        elif token.nesting > 0:
            markup = Markup(self._take(self._position + 1))
        else:
            label = self._text[self._opened[-1][1] : self._position]
            spelled = self._take(token.meta["end"])
            markup = Markup(spelled, label=_full_reference(spelled, label))
        if token.nesting < 0:
            return self._opened.pop()[0].closed_by(markup)
        self._opened.append((Code(Role.OPEN, markup), self._position))
        return self._opened[-1][0]

    def _whole(self, token: Token, end: int) -> Piece:
        if token.type == "image":
            return self._holding_text(Role.WORD, token.content, end)
        if token.type == "footnote_ref":
            return self._holding_text(Role.NOTE, self._text[self._position + 2 : end - 1], end)
        spelled = self._take(end)
        if token.type == "softbreak":
            return Text(" ", native=spelled)
        if token.type == "text_special":
            text = token.content if token.content.isprintable() or token.content == "\xa0" else " "
            return Text(text, native=None if text == spelled else spelled)
        roles = {"hardbreak": Role.BREAK, "html_inline": Role.NOTE}
        role = Role[token.info] if token.type == "kept" else roles.get(token.type, Role.WORD)
        return Code(role, Markup(spelled), spelled)

    def _holding_text(self, role: Role, text: str, end: int) -> Code:
        opening = self._take(self._position + 2)
        reader = InlineReader(self._label, text, self._line_ends, self._environment)
        inner = reader.read()
        self.inner += [inner, *reader.inner]
        self._position += len(text)
        closing = self._take(end)
        label = _full_reference(closing, text) if role is Role.WORD else ""
        return Code(role, Markup(opening, label=label, inner=inner, closing=closing), f"{opening}…{closing}")


def _full_reference(closing: str, label: str) -> str:
    return f"][{' '.join(label.split())}]" if closing in ("]", "][]") else ""


def _paired_html(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """HTML elements that nest with the rest become pairs, and what one such as `<code>` holds is kept."""
    opened: list[tuple[str, int]] = []
    kept_until: dict[int, int] = {}
    for index, piece in enumerate(pieces):
        if isinstance(piece, Text):
            continue
        tag = _HTML_TAG.match(piece.native.spelled) if piece.role is Role.NOTE else None
        name = tag[2].lower() if tag else ""
        if piece.role is Role.CLOSE:
            while opened.pop()[0]:
                pass
        elif name in _HTML_ROLES:
            piece.role = _HTML_ROLES[name]
        elif piece.role is Role.OPEN or (tag and not tag[1] and not piece.native.spelled.endswith("/>")):
            opened.append((name, index))
        elif tag and tag[1] and opened and opened[-1][0] == name:
            start = opened.pop()[1]
            opening = pieces[start]
            assert isinstance(opening, Code)
            opening.role, opening.partner = Role.OPEN, piece
            piece.role, piece.partner = Role.CLOSE, opening
            if name in _HTML_WITHOUT_PROSE:
                kept_until[start] = index
    end = -1
    for index, piece in enumerate(pieces):
        end = max(end, kept_until.get(index, end))
        if isinstance(piece, Text) and index < end:
            yield Code(Role.WORD, Markup(piece.native or piece.text), piece.text)
        else:
            yield piece
