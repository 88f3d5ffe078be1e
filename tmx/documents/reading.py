"""Opening a file as the format that its ending names."""

from pathlib import Path

from tmx.documents.document import Document
from tmx.documents.text import TextDocument, decode_text
from tmx.errors import InputError

MAX_BYTES = 200_000_000

_XLIFF_ENDINGS = (".xlf", ".xliff", ".sdlxliff", ".mqxliff")
_PO_ENDINGS = (".po", ".pot")
_TEXT_ENDINGS = (".txt", ".text", "")
BILINGUAL_ENDINGS = frozenset(_XLIFF_ENDINGS + _PO_ENDINGS)


def open_document(path: Path) -> Document:
    size = path.stat().st_size
    ending = path.suffix.lower()
    if ending not in BILINGUAL_ENDINGS and ending not in _TEXT_ENDINGS:
        raise InputError(
            f"{path}: unknown format {path.suffix}; use XLIFF ({', '.join(_XLIFF_ENDINGS)}), "
            f"PO ({', '.join(_PO_ENDINGS)}) or plain text with one segment a line (.txt)"
        )
    if size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB; split it")
    # Imported late, so that plain text does not wait for lxml or translate-toolkit.
    if ending in _XLIFF_ENDINGS:
        from tmx.documents.xliff import read_xliff

        return read_xliff(path)
    if ending in _PO_ENDINGS:
        from tmx.documents.po import PoDocument

        return PoDocument(path)
    return TextDocument(decode_text(path.read_bytes(), str(path)))
