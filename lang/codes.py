"""Language tags, and the pair of languages that a memory or a model serves."""

from functools import lru_cache
from typing import NamedTuple, Self

import langcodes


class LanguageError(ValueError):
    """A language tag or pair that cannot be understood."""


@lru_cache(maxsize=1024)
def language_key(tag: str) -> str:
    """The language without its region, and with its script only where that is not the usual one.

    `tr-TR`, `TR` and `tur` give `tr`; `zh-TW` gives `zh-Hant`.
    """
    try:
        parsed = langcodes.Language.get(langcodes.standardize_tag(tag.strip(), macro=True))
    except ValueError:
        parsed = langcodes.Language.make()
    bare = langcodes.Language.make(language=parsed.language)
    if parsed.language is None or not bare.is_valid():
        raise LanguageError(f"{tag!r} is not a language code such as tr or en-GB")
    script = parsed.maximize().script
    return parsed.language if script == bare.maximize().script else f"{parsed.language}-{script}"


@lru_cache(maxsize=1024)
def regional_key(tag: str) -> str:
    """The language key, and the region if the tag has one."""
    return "-".join(filter(None, [language_key(tag), langcodes.Language.get(tag.strip()).territory]))


class Pair(NamedTuple):
    """Two language keys. Regions share a pair, unless they are all that tells its sides apart."""

    source: str
    target: str

    @classmethod
    def of(cls, source_tag: str, target_tag: str) -> Self:
        pair = cls(language_key(source_tag), language_key(target_tag))
        if pair.source != pair.target:
            return pair
        regions = cls(regional_key(source_tag), regional_key(target_tag))
        if regions.source == regions.target or pair.source in regions:
            raise LanguageError(f"{source_tag} and {target_tag} are the same language")
        return regions

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `tr-en`, `tr_TR-en_GB`, `sr-Latn-en` or `tr-TR:en-GB`."""
        return cls.of(*split_pair(text))

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


def split_pair(text: str) -> tuple[str, str]:
    """The two tags of a pair as typed, regions included."""
    sides = text.split(":" if ":" in text else "-")
    if len(sides) == 2:
        return sides[0], sides[1]
    # Among several hyphens only letter case tells a region (en-GB) from a language.
    starts = [i for i, side in enumerate(sides) if i and len(side) <= 3 and side.islower()]
    if len(starts) != 1:
        raise LanguageError(f"{text!r} is not a language pair such as tr-en or tr-TR:en-GB")
    return "-".join(sides[: starts[0]]), "-".join(sides[starts[0] :])


def english_name(language: str) -> str:
    # Imported here because a warm start has no use for it.
    from translate.lang.data import languages

    bare = language.partition("-")[0]
    return languages[bare][0].partition(";")[0] if bare in languages else language
