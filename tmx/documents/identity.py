"""Knowing a file again, without writing anything into it."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

from tmx.documents.document import Unit

_WORD = re.compile(r"\w+")


def file_key(units: Sequence[Unit]) -> int:
    """64 bits of the originals' names and of the source's vocabulary. Stored, so it must not change.

    It outlasts renaming, editing, sorting, and splitting or joining segments.
    """
    tokens: set[str] = set()
    for unit in units:
        tokens.update(unit.source.text.split())
    words = set(_WORD.findall(unicodedata.normalize("NFC", " ".join(tokens))))
    identity = "\n".join([*sorted({unit.document for unit in units}), " ".join(sorted(words))])
    return int.from_bytes(blake2b(identity.encode(errors="replace"), digest_size=8).digest(), signed=True)
