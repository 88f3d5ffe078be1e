"""A manuscript's way to a CAT tool and back."""

from pathlib import Path

from tmx.documents.reading import open_manuscript
from tmx.errors import InputError
from tmx.exchange.languages import Languages, languages_of
from tmx.manuscripts.extracting import to_xliff
from tmx.manuscripts.merging import EditedXliff, Merged


def extract_manuscript(path: Path, wanted: Languages | None) -> tuple[bytes, int]:
    """The XLIFF, and how many segments it has."""
    manuscript = open_manuscript(path, wanted.source if wanted else "en")
    languages = languages_of(manuscript, str(path), wanted)
    if not manuscript.units:
        raise InputError(f"{path}: has no text to translate")
    return to_xliff(manuscript.units, path, languages), len(manuscript.units)


def merge_manuscript(edited: EditedXliff, path: Path) -> tuple[bytes, Merged]:
    manuscript = open_manuscript(path, edited.languages.source)
    merged = edited.merge_into(manuscript, path)
    return manuscript.to_bytes(edited.languages.target), merged
