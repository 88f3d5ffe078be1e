"""Markdown. Translations are spliced into the file's own text, so the rest stays byte for byte."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from markdown_it.token import Token
from markdown_it.utils import EnvType

from tmx.documents.text import read_text, split_lines
from tmx.errors import InputError
from tmx.manuscripts.manuscript import Manuscript
from tmx.manuscripts.markdown_parser import MAX_BLOCK_NESTING, parser
from tmx.manuscripts.markdown_pieces import InlineReader
from tmx.manuscripts.markdown_writing import to_markdown
from tmx.manuscripts.pieces import Paragraph

MAX_BYTES = 10_000_000

# A task's box, an alert's kind, a table's caption, a title block.
_MARKER = re.compile(r"\[[ xX]\][ \t]+|\[!\w+\][-+]?[ \t]*|[Tt]able:[ \t]+|%[ \t]+|")
# Pandoc's grid tables, whose columns a translation would break.
_NOT_PROSE = re.compile(r"\+[-=:]{2,}")
# YAML or TOML. The parser's own plugin knows only YAML, and only on the very first line.
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+(?:\r\n?+|\n)(?![\r\n]).*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*+(?![^\r\n])|", re.DOTALL
)


@dataclass(frozen=True, slots=True)
class _Block:
    start: int
    end: int
    paragraphs: list[Paragraph]
    """Its own text, then the captions and notes inside that."""


class MarkdownManuscript(Manuscript):
    def __init__(self, path: Path, language: str, most: int | None = None) -> None:
        # A line may hold a whole picture.
        self._bom, self._lines = split_lines(read_text(path, MAX_BYTES), path, longest=MAX_BYTES)
        self._text = "".join(self._lines)
        self._line_starts = list(accumulate(map(len, self._lines), initial=0))
        self._environment: EnvType = {}
        front = next(_FRONT_MATTER.finditer(self._text))[0]
        blanked = re.sub(r"[^\r\n]", " ", front) + self._text[len(front) :]
        tokens = parser().parse(blanked, self._environment)
        for token in tokens:
            # Deeper blocks are dropped by the parser without a word.
            if token.level >= MAX_BLOCK_NESTING - 1 and token.map:
                cause = f"nested past the depth limit of {MAX_BLOCK_NESTING}"
                raise InputError(f"{path}, line {token.map[0] + 1}: {cause}")
        self._blocks: list[_Block] = []
        super().__init__(path, self._paragraphs(tokens), language, most)

    def _paragraphs(self, tokens: list[Token]) -> Iterator[Paragraph]:
        for block in self._read(tokens):
            self._blocks.append(block)
            yield from block.paragraphs

    def _read(self, tokens: list[Token]) -> Iterator[_Block]:
        cell_end = 0
        for opening, token in pairwise(tokens):
            if token.type != "inline" or not token.content or not token.map:
                continue
            first = token.map[0]
            if opening.tag in ("td", "th"):
                cell = token.content.replace("|", "\\|")
                start = self._text.index(cell, max(cell_end, self._line_starts[first]))
                cell_end = start + len(cell)
                yield self._block(first, [(start, cell_end)])
            elif not _NOT_PROSE.match(token.content):
                lines = [line.lstrip(" \t") for line in token.content.split("\n")]
                yield self._block(first, [self._span(first + i, line) for i, line in enumerate(lines)])

    def _span(self, number: int, content: str) -> tuple[int, int]:
        start = self._line_starts[number] + self._lines[number].rstrip("\r\n").rindex(content)
        return start, start + len(content)

    def _block(self, line: int, spans: list[tuple[int, int]]) -> _Block:
        text = "\n".join(self._text[start:end] for start, end in spans)
        marker = len(next(_MARKER.finditer(text))[0])
        line_ends = (self._text[end:start] for (_, end), (start, _) in pairwise(spans))
        reader = InlineReader(f"line{line + 1}", text[marker:], line_ends, self._environment)
        return _Block(spans[0][0] + marker, spans[-1][1], [reader.read(), *reader.inner])

    def _write(self, target_lang: str) -> bytes:
        written, end = [self._bom], 0
        for block in self._blocks:
            if any(paragraph.changed for paragraph in block.paragraphs):
                written += [
                    self._text[end : block.start],
                    to_markdown(block.paragraphs[0], self._environment),
                ]
                end = block.end
        return "".join([*written, self._text[end:]]).encode()
