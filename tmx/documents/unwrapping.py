"""Paragraphs from lines that were cut to the width of a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lang.folding import fold_case
from lang.proportion import size_in_letters

_ENDED = re.compile(r"[.!?…:।|॥۔؟。！？][\"'”’»)\]]*$")
_BULLET = re.compile(r"[•◦▪●■‣·*\uf0a7\uf0b7]\s*|[-–]\s+")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)]\s")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(\w*[^\W\d])[-‐]$")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_NARROWEST, _WIDEST = 25, 200
_FULL = 0.8
"""Of the usual width. In print the letters are not equally wide."""


def paragraphs_of(lines: Sequence[str]) -> list[str]:
    """A line is a paragraph, unless most of the longer lines stop in the middle of a sentence."""
    lines = [" ".join(line.split()) for line in lines]
    sizes = sorted(size_in_letters(line) for line in lines if line)
    width = sizes[int(0.85 * len(sizes))] if sizes else 0
    full = [line for line, after in pairwise(lines) if after and size_in_letters(line) >= _FULL * width]
    unended = sum(not _ENDED.search(line[-9:]) for line in full)
    # Titles have no full stops either, but each begins with a capital.
    runs_on = any(line and after[:1].isalpha() and not after[0].isupper() for line, after in pairwise(lines))
    is_prose = runs_on and any(_ENDED.search(line[-9:]) for line in lines)
    if not (is_prose and _NARROWEST <= width <= _WIDEST and 2 * unended >= len(full) > 0):
        return [_without_bullet(line) for line in lines if line]
    hyphens = _Hyphens(lines)
    return [_without_bullet("".join(_joined(run, hyphens))) for run in _runs(lines, width)]


def _runs(lines: Sequence[str], width: int) -> Iterator[list[str]]:
    run: list[str] = []
    for line, after in pairwise([*lines, ""]):
        if line:
            run.append(line)
            if not _goes_on(line, after, width):
                yield run
                run = []


def _goes_on(line: str, after: str, width: int) -> bool:
    is_ended = _ENDED.search(line[-9:])
    if not after or _BULLET.match(after) or (is_ended and _NUMBERED.match(after)):
        return False
    if after[0].islower() and not is_ended and not _NUMBERED.match(after):
        return True
    next_word = "" if _UNSPACED.match(after) else after.partition(" ")[0]
    return size_in_letters(f"{line} {next_word}") >= _FULL * width


def _without_bullet(paragraph: str) -> str:
    bullet = _BULLET.match(paragraph)
    return paragraph[bullet.end() :] if bullet else paragraph


class _Hyphens:
    """Tells a word that was broken at a line's end from one that has a hyphen, by the rest of the text."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words = Counter(_WORD.findall(fold_case(" ".join(lines))))
        breaks = [parts for pair in pairwise(lines) if (parts := _parts(*pair))]
        compounds = sum(count for word, count in self._words.items() if "-" in word)
        # A text that breaks no words still has about one in ten of its hyphens at a line's end.
        self._breaks_words = 3 * len(breaks) > compounds or any(
            "".join(parts) in self._words for parts in breaks
        )

    def is_a_break(self, line: str, after: str) -> bool:
        if not (parts := _parts(line, after)):
            return False
        whole, compound = self._words["".join(parts)], self._words["-".join(parts)]
        if whole or compound:
            return whole > compound
        return self._breaks_words and not all(len(part) > 3 and self._words[part] > 1 for part in parts)


def _parts(line: str, after: str) -> tuple[str, str] | None:
    broken, rest = _BROKEN.search(line[-40:]), _WORD.match(after)
    if (
        broken
        and rest
        and (after[0].islower() or (broken[1].isupper() and after[:2].isalpha() and rest[0].isupper()))
    ):
        return fold_case(broken[1]), fold_case(rest[0])
    return None


def _joined(lines: Sequence[str], hyphens: _Hyphens) -> Iterator[str]:
    for line, after in pairwise(lines):
        if line.endswith("\xad") or hyphens.is_a_break(line, after):
            yield line[:-1]
        elif (line[-1] in "-‐–/" and line[-2:-1].strip()) or _UNSPACED.match(line[-1]):
            yield line
        else:
            yield line + " "
    yield lines[-1]
