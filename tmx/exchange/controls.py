"""Dropping the control characters that old tools write and XML forbids."""

import codecs
import re
from typing import BinaryIO

CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")

_REFERENCE = r"&#(?:x0{0,8}(?:[0-8bcef]|1[0-9a-f]|fff[ef])|0{0,8}(?:[0-8]|1[124-9]|2[0-9]|3[01]|6553[45]));"
_REFERENCES = re.compile(_REFERENCE, re.IGNORECASE)
_CDATA_START, _CDATA_END = "<![CDATA[", "]]>"
_UNFINISHED = re.compile(r"(?:&#?\w{0,13}|<(?:!\[?[CDAT]{0,5})?|\]{1,2})\Z")
_LONGEST_UNFINISHED = 15
_PIECE_BYTES = 1 << 16
# UTF-32 first, since its byte order mark begins like UTF-16's.
_WIDE = [
    (start.encode(encoding), encoding)
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    for start in "\ufeff<"
]
_USES_ESCAPES = re.compile(rb"<\?xml[^>]*encoding\s*=\s*.iso-?2022", re.IGNORECASE)


class WithoutControls:
    """An XML file's bytes, less those characters and the references to them."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        opening = stream.read(200)
        stream.seek(0)
        # In all other encodings these are single bytes, which Latin-1 hands through.
        self._encoding = next((name for start, name in _WIDE if opening.startswith(start)), "latin-1")
        self._decoder = codecs.getincrementaldecoder(self._encoding)("surrogatepass")
        self._is_passive = bool(_USES_ESCAPES.match(opening))
        self._held = ""
        self._in_cdata = False
        self.dropped = 0

    def read(self, _size: int = -1) -> bytes:
        """Empty only at the end."""
        if self._is_passive:
            return self._stream.read(_PIECE_BYTES)
        while piece := self._stream.read(_PIECE_BYTES):
            text, count = CONTROLS.subn("", self._decoder.decode(piece))
            self.dropped += count
            text = self._held + text
            unfinished = _UNFINISHED.search(text, max(0, len(text) - _LONGEST_UNFINISHED))
            self._held = unfinished[0] if unfinished else ""
            if kept := self._without_references(text.removesuffix(self._held)):
                return kept.encode(self._encoding, "surrogatepass")
        rest, self._held = self._held, ""
        return rest.encode(self._encoding, "surrogatepass")

    def _without_references(self, text: str) -> str:
        """In CDATA, what looks like one is text."""
        kept, start = [], 0
        while start < len(text):
            mark = _CDATA_END if self._in_cdata else _CDATA_START
            found = text.find(mark, start)
            end = len(text) if found < 0 else found + len(mark)
            run, count = (text[start:end], 0) if self._in_cdata else _REFERENCES.subn("", text[start:end])
            kept.append(run)
            self.dropped += count
            self._in_cdata ^= found >= 0
            start = end
        return "".join(kept)
