"""The languages that a file names, and those that the user asks for."""

from functools import lru_cache
from typing import NamedTuple

from lang.codes import LanguageError, Pair, language_key


class Languages(NamedTuple):
    """Two full tags, such as `tr-TR` and `en-GB`."""

    source: str
    target: str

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
