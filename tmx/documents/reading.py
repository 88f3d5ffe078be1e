"""Opening a file as the format that its ending names.

Each format is imported late, so that plain text does not wait for their libraries.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from lang.codes import language_key
from tmx.documents.document import Document, Status
from tmx.documents.text import TextDocument
from tmx.errors import InputError
from tmx.limits import check_segments, check_size

if TYPE_CHECKING:
    from tmx.manuscripts.manuscript import Manuscript

XLIFF_ENDINGS = (".xlf", ".xliff", ".sdlxliff", ".mqxliff")
_PACKAGE_ENDINGS = (".mqxlz", ".sdlppx", ".sdlrpx")
_PO_ENDINGS = (".po", ".pot")
_TEXT_ENDINGS = (".txt", ".text", "")
MANUSCRIPT_ENDINGS = (".docx", ".md", ".markdown", ".qmd", ".rmd")
BILINGUAL_ENDINGS = frozenset(XLIFF_ENDINGS + _PACKAGE_ENDINGS + _PO_ENDINGS)
ENDINGS = (*sorted(BILINGUAL_ENDINGS), *MANUSCRIPT_ENDINGS, *_TEXT_ENDINGS)
BINARY_ENDINGS = frozenset([*_PACKAGE_ENDINGS, ".docx"])


def open_document(path: Path, languages: tuple[str, str] | None = None, most: int | None = None) -> Document:
    """`languages` are the user's: they say how a manuscript is cut, and choose among a package's targets.

    Reading may stop once it has `most` units. Such a beginning can be shown, but not written back.
    """
    source, target = languages or ("en", None)
    if path.suffix.lower() in MANUSCRIPT_ENDINGS:
        return open_manuscript(path, source, most)
    check_size(path)
    document = _read(path, target, most)
    for unit in document.units:
        # Tools keep a document's structure in locked units, which nothing here works on.
        if unit.status is not Status.LOCKED:
            shown = unit.shown.target if unit.shown else None
            check_segments(path, f"segment {unit.place}", unit.source, unit.target, shown)
    return document


def _read(path: Path, target: str | None, most: int | None) -> Document:
    ending = path.suffix.lower()
    if ending in XLIFF_ENDINGS:
        from tmx.documents.xliff import read_xliff

        return read_xliff(path, most)
    if ending in _PACKAGE_ENDINGS:
        from tmx.documents.packages import read_memoq_package, read_trados_package

        if ending == ".mqxlz":
            return read_memoq_package(path, most)
        return read_trados_package(path, target, most)
    if ending in _PO_ENDINGS:
        from tmx.documents.po import PoDocument

        return PoDocument(path, most)
    if ending in _TEXT_ENDINGS:
        return TextDocument(path, most)
    raise InputError(
        f"{path}: unknown format {path.suffix}; use XLIFF ({', '.join(XLIFF_ENDINGS)}), "
        f"a package ({', '.join(_PACKAGE_ENDINGS)}), PO ({', '.join(_PO_ENDINGS)}), "
        "Word (.docx), Markdown (.md) or plain text with one segment a line (.txt)"
    )


def open_manuscript(path: Path, source_lang: str, most: int | None = None) -> "Manuscript":
    ending = path.suffix.lower()
    if ending not in MANUSCRIPT_ENDINGS:
        raise InputError(f"{path}: not a manuscript; those end in {', '.join(MANUSCRIPT_ENDINGS)}")
    language = language_key(source_lang).partition("-")[0]
    if ending == ".docx":
        from tmx.manuscripts.docx import DocxManuscript

        return DocxManuscript(path, language, most)
    from tmx.manuscripts.markdown import MarkdownManuscript

    return MarkdownManuscript(path, language, most)
