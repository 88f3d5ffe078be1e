"""Rough word stems, by which the forms of a term meet. They are stored, so a change needs a migration."""

import re
from functools import lru_cache

from lang.folding import fold_case

_WORD = re.compile(r"\w+")
_STEM_LETTERS = 5
_LONGEST_INFLECTED = 20
_VOWEL = "[aeiouöü]"
_SOFTENED = str.maketrans("pçtkg", "bcdğğ")

# The endings may come in any order, so that a root which itself looks inflected (`veri`) is cut at the
# same place in all of its forms.
_SHORT_ROOT = re.compile(
    rf"""
    ({_VOWEL}(?!{_VOWEL}).|su|.{{3,4}}?)
    (?!(?<=[aou].)e|(?<=[aou]..)e)          # No vowel harmony: `note` is not a form of `not`.
    (?:(?<!{_VOWEL})[aeiuü] | (?<={_VOWEL})(?:[nys]|yl[ae]) | l[ae]r | [dt][ae](?:ki)? | [dt][iuü]r)*
    (?:ed|ing)?(?:(?<!s)s)?                 # English
    """,
    re.VERBOSE,
)


def stems(text: str) -> list[str]:
    """One for each `\\w+` word, in order: `Ölçeğin` meets `ölçek`, and `ağları` meets `ağ`."""
    return [_stem(word) for word in _WORD.findall(text)]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    word = fold_case(word)
    if any(map(str.isdigit, word)):
        return word
    short = _SHORT_ROOT.fullmatch(word) if len(word) <= _LONGEST_INFLECTED else None
    stem = short[1] if short else word[:_STEM_LETTERS]
    return stem[:-1] + stem[-1].translate(_SOFTENED) if len(stem) > 2 else stem
