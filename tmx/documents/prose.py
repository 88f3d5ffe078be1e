"""The sentences of a document in one language, without its formatting."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from lang.sentences import sentence_spans
from tmx.documents.bilingual import UNWRITABLE
from tmx.documents.reading import BILINGUAL_ENDINGS, ENDINGS, MANUSCRIPT_ENDINGS, open_manuscript
from tmx.documents.text import text_lines
from tmx.documents.unwrapping import paragraphs_of
from tmx.errors import InputError
from tmx.limits import check_size
from tmx.segment import Segment, TagKind

PROSE_ENDINGS = (*(ending for ending in ENDINGS if ending not in BILINGUAL_ENDINGS), ".pdf")
"""Those that keep a text best come first."""

_MARGINS = ("header-", "footer-")
_NOT_READ_ALOUD = re.compile(r"^(?:\[\^|\^\[|!\[|<).*|\\$")
"""Markdown's notes, pictures, HTML and line breaks."""
_BAR_FOR_DANDA = re.compile(r"(?<=[\u0900-\u0b7f])\||(?<=[\u0900-\u0b7f] )\|")
_INVISIBLE = re.compile("[\xad\ufeff\u200b]")


def read_prose(path: Path, language: str) -> list[list[str]]:
    """The sentences of each paragraph."""
    ending = path.suffix.lower()
    if ending in MANUSCRIPT_ENDINGS:
        units = (
            unit for unit in open_manuscript(path, language).units if not unit.place.startswith(_MARGINS)
        )
        grouped = groupby(units, lambda unit: unit.place.rpartition(".")[0])
        paragraphs = [[_tidy("".join(_as_read(unit.source))) for unit in run] for _, run in grouped]
    else:
        bare = language.partition("-")[0]
        texts = map(_tidy, paragraphs_of(_lines(path, bare)))
        paragraphs = [_sentences(text, bare) for text in texts]
    worded = ([sentence for sentence in one if any(map(str.isalnum, sentence))] for one in paragraphs)
    return list(filter(None, worded))


def read_lines(path: Path) -> list[str]:
    """Of plain text, whatever the file's ending. An empty line is kept."""
    return list(map(_tidy, text_lines(path)))


def _sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(_BAR_FOR_DANDA.sub("।", text), language)]


def _lines(path: Path, language: str) -> list[str]:
    check_size(path)
    ending = path.suffix.lower()
    if ending == ".pdf":
        status = path.stat()
        return _pdf_lines(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    if ending in (*PROSE_ENDINGS, f".{language}"):
        return text_lines(path)
    raise InputError(
        f"{path}: unknown format {path.suffix}; use text (.txt), Word (.docx), Markdown (.md) or PDF"
    )


@lru_cache(maxsize=32)
def _pdf_lines(path: Path, _version: tuple[int, int, int]) -> list[str]:
    """Kept, since a document is read for its language first, and parsing a PDF is slow."""
    from tmx.documents.pdf import pdf_lines  # pypdf is slow to import.

    return pdf_lines(path)


def _as_read(segment: Segment) -> Iterator[str]:
    """A citation, formula or piece of code stays as it is shown."""
    for part, after in zip(segment.parts, [*segment.parts[1:], ""], strict=True):
        if isinstance(part, str):
            yield part
        elif part.kind is TagKind.ALONE:
            shown = _NOT_READ_ALOUD.sub("", part.code)
            yield shown + " " * (str(after)[:1].isalnum() and (shown != part.code or not shown))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", UNWRITABLE.sub(" ", _INVISIBLE.sub("", text))).split())
