"""Why a pair of texts is no good to train on. `corpus clean`, back-translation and retraining ask here."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import langcodes
import regex
from rapidfuzz import fuzz

from lang.codes import Pair
from lang.identification import in_wrong_language
from lang.proportion import size_in_letters
from nmt.corpus.words import bare, in_lower_case_words, plain_word

_RATIO_LEEWAY = 20
"""In characters: `Undo` may rightly become `Son işlemi geri al`."""
_FEWEST_FOREIGN_LETTERS, _FOREIGN_FOR_EACH_NATIVE = 3, 4
_LONGEST_NAME = 3
_MAYBE_A_COPY = 60
_MIXED_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}


class Reason(StrEnum):
    EMPTY = "empty"
    NO_WORDS = "no_words"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    UNTRANSLATED = "untranslated"
    WRONG_SCRIPT = "wrong_script"
    WRONG_LANGUAGE = "wrong_language"
    LENGTH_DIFFERENCE = "length_difference"
    LENGTH_RATIO = "length_ratio"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Rules:
    """Lengths are in characters, of each side as it is `written`."""

    shortest: int = 1
    longest: int = 1000
    greatest_ratio: float = 2.0
    greatest_difference: float = math.inf
    checks_language: bool = True
    checks_script: bool = True
    checks_copies: bool = True
    """Without this, only a whole sentence that is left untranslated is found, as in the wrong language."""
    lower_case_words: bool = False

    def written(self, text: str, language: str) -> str:
        return in_lower_case_words(text, language) if self.lower_case_words else text


PRESETS = {
    "default": Rules(),
    # Sel and Hanbay (2022), section 3.
    "paper": Rules(20, 400, greatest_ratio=math.inf, greatest_difference=150, lower_case_words=True),
}


def fault_of(source: str, target: str, pair: Pair, rules: Rules) -> Reason | None:
    """The first that it has. Languages are judged on the text as it is given, with its capitals."""
    written = rules.written(source, pair.source), rules.written(target, pair.target)
    if not (source and target):
        return Reason.EMPTY
    if fault := fault_of_size(*written, rules):
        return fault
    if rules.checks_copies and _is_untranslated(source, target, pair):
        return Reason.UNTRANSLATED
    if rules.checks_script and _in_wrong_script(source, target, pair):
        return Reason.WRONG_SCRIPT
    if rules.checks_language and in_wrong_language(source, target, pair):
        return Reason.WRONG_LANGUAGE
    if abs(len(written[0]) - len(written[1])) > rules.greatest_difference:
        return Reason.LENGTH_DIFFERENCE
    return Reason.LENGTH_RATIO if out_of_proportion(*written, rules) else None


def fault_of_size(source: str, target: str, rules: Rules) -> Reason | None:
    if not (any(map(str.isalpha, source)) and any(map(str.isalpha, target))):
        return Reason.NO_WORDS
    if min(len(source), len(target)) < rules.shortest:
        return Reason.TOO_SHORT
    return Reason.TOO_LONG if max(len(source), len(target)) > rules.longest else None


def out_of_proportion(one: str, other: str, rules: Rules) -> bool:
    shorter, longer = sorted((size_in_letters(one), size_in_letters(other)))
    return longer > rules.greatest_ratio * shorter + _RATIO_LEEWAY


def _is_untranslated(source: str, target: str, pair: Pair) -> bool:
    """One word may be the same in both languages, and within one script so may a name in capitals."""
    if not fuzz.ratio(source.lower(), target.lower(), score_cutoff=_MAYBE_A_COPY):
        return False
    if bare(source) != bare(target) or pair.source.partition("-")[0] == pair.target.partition("-")[0]:
        return False
    words = [word for word in map(plain_word, source.split()) if len(word) > 1]
    same_script = _letters_of(pair.source) == _letters_of(pair.target)
    is_name = len(words) <= _LONGEST_NAME and not any(map(str.islower, words))
    return len(words) > 1 and not (is_name and (same_script or source.isupper()))


def _in_wrong_script(source: str, target: str, pair: Pair) -> bool:
    return _is_foreign(source, target, *pair) or _is_foreign(target, source, pair.target, pair.source)


def _is_foreign(text: str, other_side: str, language: str, other_language: str) -> bool:
    native, foreign = _letters_of(language)
    if not foreign.search(text):
        return False
    # Names and commands stand on both sides, and an abbreviation may stand for words.
    shared = bare(other_side) if _letters_of(other_language)[0].search(other_side) else ""
    words = [word for word in map(plain_word, text.split()) if bare(word) not in shared]
    count = len(foreign.findall("".join(word for word in words if not (word.isupper() and len(word) < 6))))
    return count >= max(_FEWEST_FOREIGN_LETTERS, _FOREIGN_FOR_EACH_NATIVE * len(native.findall(text)))


@cache
def _letters_of(language: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """Those of its script, and all others. No letter is foreign to a script that Unicode does not name."""
    script = langcodes.Language.get(language).maximize().script or ""
    own = "".join(rf"\p{{Script={name}}}" for name in _MIXED_SCRIPTS.get(script, script).split())
    try:
        return regex.compile(f"[{own}]"), regex.compile(rf"[^{own}\p{{Common}}\p{{Inherited}}]")
    except regex.error:
        return regex.compile(r"\p{L}"), regex.compile("(?!)")
