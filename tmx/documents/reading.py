"""Opening a file as the format that its ending names.

Each format is imported late, so that plain text does not wait for their libraries.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from lang.codes import language_key
from tmx.documents.document import Document
from tmx.documents.text import TextDocument, decode_text
from tmx.errors import InputError

if TYPE_CHECKING:
    from tmx.manuscripts.manuscript import Manuscript

MAX_BYTES = 200_000_000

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
    ending = path.suffix.lower()
    if ending in MANUSCRIPT_ENDINGS:
        return open_manuscript(path, source, most)
    check_size(path)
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
        return TextDocument(decode_text(path.read_bytes(), str(path)), most)
    raise InputError(
        f"{path}: unknown format {path.suffix}; use XLIFF ({', '.join(XLIFF_ENDINGS)}), "
        f"a package ({', '.join(_PACKAGE_ENDINGS)}), PO ({', '.join(_PO_ENDINGS)}), "
        "Word (.docx), Markdown (.md) or plain text with one segment a line (.txt)"
    )


def open_manuscript(path: Path, source_lang: str, most: int | None = None) -> "Manuscript":
    ending = path.suffix.lower()
    if ending not in MANUSCRIPT_ENDINGS:
        raise InputError(f"{path}: not a manuscript; those end in {', '.join(MANUSCRIPT_ENDINGS)}")
    check_size(path)
    language = language_key(source_lang).partition("-")[0]
    if ending == ".docx":
        from tmx.manuscripts.docx import DocxManuscript

        return DocxManuscript(path, language, most)
    from tmx.manuscripts.markdown import MarkdownManuscript

    return MarkdownManuscript(path, language, most)


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB; split it")
