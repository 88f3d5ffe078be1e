"""A sentence's words, and the keys under which they meet those of another language."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from lang.folding import fold_case

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0e4e\u200c\u200d"
_TOKEN = re.compile(rf"(?:[^\W\d_{_UNSPACED}]+|[{_MARKS}]+)+|\d+|[^\s.।|。'’‘`_-]")
_SAME_MARK = str.maketrans("„“”«»‹›「」–—[]،؛؟、", '"""""""""--(),;?,')
_STEM_LETTERS = 5
# Consonants that spellings and scripts confuse. Vowels, h and y are left out.
_SOUNDS = {
    letter: group[0] for group in ("pbf", "vw", "kcgq", "td", "szjx", "l", "r", "nm") for letter in group
}
_NAMED_LETTER = re.compile(r"(?:LETTER|CHARACTER|SYLLABLE) (?:FINAL |SMALL )?(?:E(?=[FLMNRS]$))?(\w+)")
_NASAL_SIGN = re.compile("TIPPI|BINDI|ANUSVARA")
_REPEATED = re.compile(r"(.)(?=\1)")
_HISSED = re.compile("c(?=[eiy])|t(?=ion)")
_SOUND_LETTERS, _LONG_SOUND_LETTERS = 3, 4


class Keys(NamedTuple):
    """Empty where a token has none of that kind."""

    stem: str = ""
    number: str = ""
    mark: str = ""
    spelling: str = ""
    """How a word begins, without accents."""
    sound: str = ""
    """Its first consonants, in any alphabet: `Washington` meets `Вашингтон` and `ਵਾਸ਼ਿੰਗਟਨ`."""
    long_sound: str = ""


def tokens_of(sentence: str) -> list[str]:
    return _TOKEN.findall(sentence)


@lru_cache(maxsize=1 << 16)
def keys_of(token: str) -> Keys:
    if token.isdecimal():
        return Keys(number="".join(str(int(digit)) for digit in token).lstrip("0") or "0")
    if unicodedata.category(token[0])[0] not in "LM":
        return Keys(mark=unicodedata.normalize("NFKC", token).translate(_SAME_MARK))
    word = fold_case(token)
    bare = word if word.isascii() else "".join(map(_without_accents, word))
    sounds = _REPEATED.sub("", "".join(map(_sound, _HISSED.sub("s", bare).replace("x", "ks"))))
    return Keys(
        stem=word[:_STEM_LETTERS],
        spelling=bare[:_STEM_LETTERS] if len(bare) > 3 or not token.islower() else "",
        sound=sounds[:_SOUND_LETTERS] if len(sounds) > 1 and len(bare) > 3 else "",
        long_sound=sounds[:_LONG_SOUND_LETTERS] if len(sounds) >= _LONG_SOUND_LETTERS else "",
    )


@cache
def _without_accents(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


@cache
def _sound(letter: str) -> str:
    """Unicode names a letter by its sound: GURMUKHI LETTER KA, GREEK SMALL LETTER KAPPA."""
    name = unicodedata.name(letter, "")
    if named := _NAMED_LETTER.search(name):
        return _SOUNDS.get(named[1][0].lower(), "")
    return "n" if _NASAL_SIGN.search(name) else ""
