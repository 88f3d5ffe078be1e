"""What a paragraph of any format is made of."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Self


@dataclass(eq=False, slots=True)
class Text:
    text: str
    style: frozenset[object] = frozenset()
    """Its own formatting, as far as a reader can see it."""
    native: Any = None
    """What the format needs in order to write it."""
    translated: bool = False

    def reworded(self, text: str, translated: bool = False) -> "Text":
        return Text(text, self.style, self.native, translated or self.translated)


class Role(Enum):
    WORD = auto()
    """Stands in the sentence as a word does: an equation, a citation."""
    NUMBER = auto()
    """A number that the word processor keeps. The model reads it, but cannot change it."""
    NOTE = auto()
    """Hangs on the word before it, as a footnote's mark does."""
    BREAK = auto()
    """A line break, which may end a sentence."""
    BORDER = auto()
    """Always ends a sentence, as a tab does."""
    ANCHOR = auto()
    """Has no visible place, so it needs no tag and moves to the edge of its sentence."""
    OPEN = auto()
    CLOSE = auto()


@dataclass(eq=False, slots=True)
class Code:
    """Anything but text to translate."""

    role: Role
    native: Any
    shown: str = ""
    """What a reader sees of it."""
    partner: Self | None = field(default=None, repr=False)
    loose: bool = False
    """An end of a range that may overlap others, such as a bookmark."""

    def closed_by(self, native: Any) -> Self:
        self.partner = type(self)(Role.CLOSE, native, partner=self, loose=self.loose)
        return self.partner


Piece = Text | Code


@dataclass(eq=False, slots=True)
class Paragraph:
    label: str
    """Where it is, in terms that a user can follow. Several may share one."""
    pieces: list[Piece]
    changed: bool = False
    alternatives: object = None
    """Shared by paragraphs that the file holds twice, for old and new programs."""
    is_fallback: bool = False
