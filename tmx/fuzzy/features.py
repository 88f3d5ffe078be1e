"""What a source is found by. It is stored with each entry, so a change needs a migration."""

import struct
import zlib
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lang.folding import fold_case
from lang.stems import stems
from tmx.store.entry import Entry, in_utc, standing

SIGNATURE_BITS = 256
SIGNATURE_WORDS = SIGNATURE_BITS // 64
RECORD = np.dtype([("key", "<i8"), ("date", "<i8"), ("reviewed", "?"), ("signature", "<u8", SIGNATURE_WORDS)])
"""How a search record begins. The rest of it is the folded source, in UTF-8."""
TERM = np.dtype("<u4")

_PAIR = 1 << 31
_MIXER = 0x9E3779B1
_TRIGRAM_MIXERS = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35], np.uint32)
_FIRST_DAY = datetime.min.replace(tzinfo=UTC)


def comparable(text: str) -> str:
    return " ".join(fold_case(text).split())


def signature_of(folded: str) -> NDArray[np.uint64]:
    """One bit for each character trigram."""
    letters = np.frombuffer(f"  {folded} ".encode("utf-32-le", "surrogatepass"), "<u4")
    bits = np.zeros(SIGNATURE_BITS, bool)
    bits[np.correlate(letters, _TRIGRAM_MIXERS) >> 24] = True
    return np.packbits(bits).view("<u8")


def stem_terms(folded: str) -> list[int]:
    return [zlib.crc32(stem.encode()) % _PAIR for stem in stems(folded)]


def pair_term(first: int, second: int) -> int:
    return (first * _MIXER + second) % _PAIR + _PAIR


def search_columns(entry: Entry, key: int) -> dict[str, Any]:
    """Packed, so that a million rows become arrays without a Python object for each field."""
    folded = comparable(entry.source.text)
    reviewed, moment = standing(entry.reviewed, entry.edited_at)
    date = (in_utc(moment) - _FIRST_DAY) // timedelta(microseconds=1)
    words = stem_terms(folded)
    terms = {*words, *(pair_term(*pair) for pair in pairwise(words))}
    return {
        "search_record": struct.pack("<qq?", key, date, reviewed)
        + signature_of(folded).tobytes()
        + folded.encode(errors="replace"),
        "search_terms": struct.pack(f"<{len(terms)}I", *terms),
    }
