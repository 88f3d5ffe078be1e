"""Letter case: changing it, and comparing text whatever it is."""

import unicodedata


def fold_case(text: str) -> str:
    """All four Turkish i's become one, so `IŞIK` meets `ışık` and `İLK` meets `ilk` in any language."""
    return unicodedata.normalize("NFC", text).replace("İ", "i").casefold().replace("ı", "i")


def lower(text: str, language: str) -> str:
    """`IŞIK` is `ışık` in Turkish. `İ` is a plain `i` in any language."""
    return (text.replace("I", "ı") if _has_dotless_i(language) else text).replace("İ", "i").lower()


def upper(text: str, language: str) -> str:
    return (text.replace("i", "İ") if _has_dotless_i(language) else text).upper()


def _has_dotless_i(language: str) -> bool:
    return language.partition("-")[0] in ("tr", "az")
