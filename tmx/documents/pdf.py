"""The lines of a PDF's text, without its running heads and page numbers."""

import logging
import re
import unicodedata
from collections import Counter
from itertools import chain, dropwhile
from pathlib import Path

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from tmx.errors import InputError

MOST_PAGES = 5000
_MARGIN_LINES = 3
_LEAST_LETTERS_A_PAGE = 10
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:(?:page|sayfa|seite) )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?[ |–—)\]-]*"
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def pdf_lines(path: Path) -> list[str]:
    pages = [
        [" ".join(words) for line in text.translate(_LIGATURES).splitlines() if (words := line.split())]
        for text in _page_texts(path)
    ]
    in_margins = Counter(
        chain.from_iterable({*map(_pattern, page[:_MARGIN_LINES] + page[-_MARGIN_LINES:])} for page in pages)
    )
    # Odd and even pages, and chapters, may have heads of their own.
    least = 2 if len(pages) <= 5 else 3

    def is_furniture(line: str) -> bool:
        return bool(_PAGE_NUMBER.fullmatch(line)) or in_margins[_pattern(line)] >= least

    def without_head(lines: list[str]) -> list[str]:
        return [*dropwhile(is_furniture, lines[:_MARGIN_LINES]), *lines[_MARGIN_LINES:]]

    lines = [line for page in pages for line in without_head(without_head(page)[::-1])[::-1]]
    if sum(map(str.isalpha, "".join(lines))) < _LEAST_LETTERS_A_PAGE * max(len(pages), 1):
        raise InputError(f"{path}: the PDF has no text; if it is a scan, run it through OCR first")
    return lines


def _page_texts(path: Path) -> list[str]:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    with path.open("rb") as stream:
        try:
            pages = PdfReader(stream).pages
            if len(pages) <= MOST_PAGES:
                return [page.extract_text() for page in pages]
        except (FileNotDecryptedError, DependencyError):
            raise InputError(f"{path}: the PDF is encrypted; save a copy without its protection") from None
        except LimitReachedError as error:
            raise InputError(f"{path}: damaged, or with a part past pypdf's limits: {error}") from error
        # A damaged file makes pypdf raise errors of any kind.
        except Exception as error:
            raise InputError(f"{path}: not a PDF, or a damaged one") from error
    raise InputError(f"{path}: more than the limit of {MOST_PAGES:,} pages; split it")


def _pattern(line: str) -> str:
    """A running head may hold the page's number, at either end."""
    return re.sub(r"^\W*\d+|\d+(?: ?(?:/|of) ?\d+)?\W*$", "", line).strip()
