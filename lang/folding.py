"""Comparing text whatever its letter case."""

import unicodedata

_ONE_I = str.maketrans("İIı", "iii")


def fold_case(text: str) -> str:
    """All four Turkish i's become one, so `IŞIK` meets `ışık` and `İLK` meets `ilk` in any language."""
    return unicodedata.normalize("NFC", text).translate(_ONE_I).casefold()
