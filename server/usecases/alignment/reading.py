"""Reading what is to be aligned: the documents, their languages and a dictionary."""

from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from lang.detection import Detected, detect_language
from nmt.alignment.side import Text
from server.usecases.alignment.folders import documents_in
from tmx.documents.prose import read_lines, read_prose
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.glossary.concepts import Status
from tmx.glossary.reading import read_glossary

MOST_SENTENCES = 100_000
_DETECTED_FROM = 100
"""Sentences."""


class Document(NamedTuple):
    lines: list[str]
    """Its sentences, and the empty lines of a file that was split already."""
    text: Text
    line_of_sentence: list[int]


def read_document(path: Path, language: str, presplit: bool) -> Document:
    """An `InputError` for whatever keeps it from being read."""
    try:
        if presplit:
            lines = read_lines(path)
            kept = [number for number, line in enumerate(lines) if line]
            starts = [index for index, number in enumerate(kept) if number and not lines[number - 1]]
        else:
            paragraphs = read_prose(path, language)
            lines = list(chain.from_iterable(paragraphs))
            kept, starts = list(range(len(lines))), list(accumulate(map(len, paragraphs)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not kept:
        raise InputError(f"{path}: the document has no text")
    if len(kept) > MOST_SENTENCES:
        raise InputError(f"{path}: more than the limit of {MOST_SENTENCES:,} sentences; split it")
    return Document(lines, Text([lines[number] for number in kept], frozenset(starts)), kept)


def language_of(path: Path, presplit: bool) -> Detected:
    """Of a document, or of the first in a folder."""
    sentences: list[str] = []
    for file in documents_in(path):
        # An ending such as `.de` is a language's code.
        language = file.suffix[1:].lower() if len(file.suffix) == 3 and file.suffix.lower() != ".md" else "en"
        with suppress(*[InputError] * path.is_dir()):
            sentences += read_document(file, language, presplit).text.sentences
        if len(sentences) >= _DETECTED_FROM:
            break
    if not sentences:
        raise InputError(f"{path}: none of its files can be read as text, Word, Markdown or PDF")
    # A thesis begins with names, and with abstracts in both languages.
    return detect_language(" ".join(sentences[:: 1 + len(sentences) // 15]))


def read_dictionary(path: Path, languages: Languages) -> list[tuple[str, str]]:
    """A glossary, or Hunalign's `.dic`."""
    if path.suffix.lower() != ".dic":
        listed, _ = read_glossary(path, languages)
        return [(term.source, term.target) for term in listed if term.status is not Status.DEPRECATED]
    entries = []
    for number, line in enumerate(read_lines(path), 1):
        target, separator, source = line.partition("@")
        if line and not separator:
            raise InputError(f"{path}, line {number}: an entry is written `target phrase @ source phrase`")
        entries.append((source, target))
    return entries
