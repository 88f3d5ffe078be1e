"""Writing pieces as Markdown, in which a translation's own characters never become markup."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from markdown_it.common.utils import normalizeReference
from markdown_it.utils import EnvType

from tmx.manuscripts.markdown_parser import parser
from tmx.manuscripts.markdown_pieces import EMPHASIS, Markup
from tmx.manuscripts.pieces import Code, Paragraph, Piece, Role, Text

# `\[1\]` is a formula to many renderers, so brackets that can be no link are left alone.
_SPECIAL = re.compile(
    r"(?=[\\*`|$~^\[\]{<&_@#])"  # Lets the search skip ahead.
    r"(?:(?P<brackets>\[(?![ xX]\]|[\^!])[^\[\]\\*_`<|$~^@&{]+\](?![(\[:{]))"
    r"|[\\*`|$~^\[\]{]|<(?!\s)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|(?<!\w)@|(?<!\S)#(?=#*\s*$))"
)
_STARTS_BLOCK = re.compile(r"\d{1,9}(?=[.)](?:\s|$))|(?=[#>=]|[-+:%](?:[-:\s]|$))")


def to_markdown(paragraph: Paragraph, environment: EnvType) -> str:
    pieces = _without_empty_emphasis(paragraph.pieces) if paragraph.changed else paragraph.pieces
    written = _spelled(pieces, environment, as_html=False)
    if paragraph.changed and not _keeps_emphasis(pieces, written, environment):
        return _spelled(pieces, environment, as_html=True)
    return written


def _spelled(pieces: Sequence[Piece], environment: EnvType, as_html: bool) -> str:
    translated = _around_translations(pieces)
    runs = [
        (is_new, "".join(_spelling(piece, piece in translated, as_html, environment) for piece in run))
        for is_new, run in groupby(pieces, _is_translation)
    ]
    written = [""]
    for (is_new, text), (_, following) in zip(runs, [*runs[1:], (False, "")], strict=False):
        written.append(_escaped(text, written[-1], following[:1], environment) if is_new else text)
    return "".join(written)


def _is_translation(piece: Piece) -> bool:
    return isinstance(piece, Text) and piece.translated


def _around_translations(pieces: Sequence[Piece]) -> set[Piece | None]:
    """Both codes of each pair that holds translated text."""
    found: set[Piece | None] = set()
    opened: list[Code] = []
    for piece in pieces:
        if isinstance(piece, Code) and piece.role is Role.OPEN:
            opened.append(piece)
        elif isinstance(piece, Code) and piece.role is Role.CLOSE:
            opened.pop()
        elif _is_translation(piece):
            found.update(opened, (code.partner for code in opened))
    return found


def _spelling(piece: Piece, holds_translation: bool, as_html: bool, environment: EnvType) -> str:
    if isinstance(piece, Text):
        return piece.text if piece.translated else piece.native or piece.text
    markup: Markup = piece.native
    if markup.inner:
        closing = (markup.inner.changed and markup.label) or markup.closing
        return markup.spelled + to_markdown(markup.inner, environment) + closing
    if holds_translation and as_html and markup.emphasis:
        return f"<{'/' * (piece.role is Role.CLOSE)}{markup.emphasis}>"
    return (holds_translation and markup.label) or markup.spelled


def _escaped(text: str, before: str, after: str, environment: EnvType) -> str:
    def escape(found: re.Match[str]) -> str:
        if not found["brackets"]:
            return "\\" + found[0]
        label = found[0][1:-1]
        is_link = normalizeReference(label) in environment.get("references", {}) or (
            (found.start() == 0 and before.endswith("]"))
            or (found.end() == len(text) and after in tuple("([{"))
        )
        return f"\\[{label}\\]" if is_link else found[0]

    escaped = _SPECIAL.sub(escape, text)
    if after == "[" and escaped.endswith("!"):
        escaped = escaped[:-1] + "\\!"
    if before.endswith("]") and escaped.startswith(("(", ":")):
        return "\\" + escaped
    # Only a line's indent and quotation marks follow its line end in a code.
    if not re.split("[\r\n]", before)[-1].strip("> \t") and (found := _STARTS_BLOCK.match(escaped.lstrip())):
        return f"{found[0]}\\{escaped.lstrip()[found.end() :]}"
    return escaped


def _without_empty_emphasis(pieces: Sequence[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Code) and piece.native.emphasis and kept and kept[-1] is piece.partner:
            kept.pop()
        else:
            kept.append(piece)
    return kept


def _keeps_emphasis(pieces: Sequence[Piece], written: str, environment: EnvType) -> bool:
    """Whether `*` and `_` still count as emphasis beside their new neighbours."""
    meant = Counter(piece.native.emphasis for piece in pieces if isinstance(piece, Code))
    if not any(meant[tag] for tag in EMPHASIS):
        return True
    tokens = parser().inline.parse(re.sub(r"[\r\n][\r\n> \t]*", "\n", written), parser(), environment, [])
    read = Counter(token.tag for token in tokens)
    return all(read[tag] == meant[tag] for tag in EMPHASIS)
