"""A segment: text with the inline codes of the file that it came from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

_WRITTEN_TAG = re.compile(r"<(/?)([a-zA-Z]+[0-9]+)(/?)>")


class TagKind(StrEnum):
    OPEN = "open"
    CLOSE = "close"
    ALONE = "alone"


@dataclass(frozen=True, slots=True)
class Tag:
    """An inline code. An OPEN or CLOSE tag may lack its partner, which can stand in another segment."""

    kind: TagKind
    name: str
    """Letters and a number, such as `g0`. Partners share it, as do twins in source and target."""
    code: str = ""
    """The original document's own code, such as `<b>`, where the file gives it."""
    markup: str = ""
    """The TMX element that held the code, so that an export loses nothing."""

    def __str__(self) -> str:
        if self.kind is TagKind.CLOSE:
            return f"</{self.name}>"
        return f"<{self.name}/>" if self.kind is TagKind.ALONE else f"<{self.name}>"


@dataclass(frozen=True, slots=True)
class Segment:
    """Runs of text and tags, kept apart so that text which looks like a tag stays text."""

    parts: tuple[str | Tag, ...] = ()

    @classmethod
    def of(cls, parts: Iterable[str | Tag]) -> Self:
        """Join neighbouring runs of text and drop empty ones, so that equal segments compare equal."""
        joined: list[str | Tag] = []
        texts: list[str] = []
        for part in parts:
            if not isinstance(part, str):
                joined += ("".join(texts), part) if texts else (part,)
                texts = []
            elif part:
                texts.append(part)
        if texts:
            joined.append("".join(texts))
        return cls(tuple(joined))

    @classmethod
    def parse(cls, written: str) -> Self:
        """Read text with tags as OmegaT writes them: `<b0>…</b0>`, `<x1/>`. It is not XML."""
        if "<" not in written:
            return cls((written,) if written else ())
        parts: list[str | Tag] = []
        end = 0
        for found in _WRITTEN_TAG.finditer(written):
            closes, name, alone = found.groups()
            if not (closes and alone):
                kind = TagKind.CLOSE if closes else TagKind.ALONE if alone else TagKind.OPEN
                parts += [written[end : found.start()], Tag(kind, name)]
                end = found.end()
        return cls.of([*parts, written[end:]])

    @property
    def text(self) -> str:
        """The text without its tags."""
        if len(self.parts) == 1 and isinstance(only := self.parts[0], str):
            return only
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def tags(self) -> list[Tag]:
        return [part for part in self.parts if isinstance(part, Tag)]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))
