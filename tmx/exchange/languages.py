"""The languages that a file names, and those that the user asks for."""

from functools import lru_cache
from typing import NamedTuple, Self

from lang.codes import LanguageError, Pair, language_key, regional_key, split_pair
from tmx.documents.document import Document
from tmx.errors import InputError


class OtherLanguages(InputError):
    """A file that is not in the pair which the user has asked for."""


class Languages(NamedTuple):
    """Two full tags, such as `tr-TR` and `en-GB`."""

    source: str
    target: str

    @classmethod
    def of(cls, source: str, target: str) -> Self:
        """Refuses two tags that are no pair."""
        Pair.of(source, target)
        return cls(source, target)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls.of(*split_pair(text))

    @property
    def pair(self) -> Pair:
        return Pair.of(self.source, self.target)


@lru_cache(maxsize=1024)
def key_if_known(tag: str | None) -> str | None:
    """None for no tag, and for one such as `*all*` that is no language."""
    try:
        return language_key(tag) if tag else None
    except LanguageError:
        return None


def fits(tag: str, side: str) -> bool:
    """Whether text with this tag belongs on that side of a pair."""
    key = key_if_known(tag)
    return key is not None and side in (key, regional_key(tag))


def languages_of(document: Document, name: str, wanted: Languages | None) -> Languages:
    """The file's own tags where they name languages, else those of --pair, else the format's convention."""
    source, target = (
        tag if key_if_known(tag) else None for tag in (document.source_lang, document.target_lang)
    )
    stated = " ".join(f"{word} {tag}" for word, tag in (("from", source), ("to", target)) if tag)
    if wanted:
        found = Languages(source or wanted.source, target or wanted.target)
        if not all(map(fits, found, wanted.pair)):
            raise OtherLanguages(f"{name}: the file is {stated}, not {wanted.pair}")
        return found
    source = source or document.assumed_source_lang
    if not (source and target):
        missing = "target language" if source else "source language" if target else "languages"
        raise InputError(f"{name} does not name its {missing}; give --pair SRC-TRG, such as tr-en")
    try:
        return Languages.of(source, target)
    except LanguageError as error:
        hint = "" if document.source_lang else "; name the source language with --pair"
        raise InputError(f"{name}: {error}{hint}") from error
