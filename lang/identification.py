"""Whether a pair of texts is in the languages that it claims. In doubt, it is."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from lang.codes import Pair

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

FEWEST_BYTES = 20
FEWEST_COPIED_WORDS = 6
"""A shorter text that is the same on both sides may be a title or a command."""
LEAD, LEAD_PER_BYTE = 25, 0.5
"""By how much another language must be likelier, in nats. Close relatives stay below the second."""

_JUDGED_CHARACTERS = 300
_TYPICAL_WORDS_NEEDED = 3
_REMEMBERED_WORDS = 1 << 17
_NO_LANGUAGE = "zxx"
_LABELS = {"nb": "no", "fil": "tl", "sr-Latn": "sr", "zh-Hant": "zh"}
_PUNCTUATION = ".,;:!?…\"'“”‘’„«»()।"
_CODE = frozenset("0123456789%$&/\\_=<>{}[]@#|*+.:")


def in_wrong_language(source_text: str, target_text: str, pair: Pair) -> bool:
    """Swapped sides, a side in a third language, or a whole sentence left untranslated."""
    source, target = source_text[:_JUDGED_CHARACTERS].split(), target_text[:_JUDGED_CHARACTERS].split()
    if source == target:
        # Text in any other language, such as a cited title, is rightly left as it is.
        prose = [word for word in _prose(source) if word.islower()]
        return len(prose) >= FEWEST_COPIED_WORDS and _rival(prose, pair.target) == label_of(pair.source) != ""
    return _is_foreign(source, target, pair.source) or _is_foreign(target, source, pair.target)


def _is_foreign(words: list[str], other_side: list[str], language: str) -> bool:
    if len(" ".join(words).encode(errors="replace")) < FEWEST_BYTES or _looks_native(words, language):
        return False
    # Names, quotations and commands stand on both sides.
    shared = {word.lower() for word in _prose(other_side)}
    return _rival([word for word in _prose(words) if word.lower() not in shared], language) is not None


def _looks_native(words: list[str], language: str) -> bool:
    """Clears most good text from a cache of words, which costs far less than judging it whole."""
    known = _typical_words(language)
    others = [word for word in words if word not in known]
    if (typical := len(words) - len(others)) >= _TYPICAL_WORDS_NEEDED:
        return True
    for word in others:
        if _is_typical(word, language):
            if len(known) < _REMEMBERED_WORDS:
                known.add(word)
            if (typical := typical + 1) == _TYPICAL_WORDS_NEEDED:
                return True
    return False


@cache
def _typical_words(language: str) -> set[str]:
    """Those met so far. They mostly settle a text, so its new words need not be judged."""
    return set()


@lru_cache(maxsize=_REMEMBERED_WORDS)
def _is_typical(word: str, language: str) -> bool:
    return not word[0].isupper() and identifier().classify(f" {word} ")[0] == label_of(language)


def _prose(words: list[str]) -> list[str]:
    bare = (word.strip(_PUNCTUATION) for word in words)
    return [word for word in bare if word and _CODE.isdisjoint(word)]


def _rival(words: list[str], language: str) -> str | None:
    """The language that the words are clearly in, if that is another."""
    text, label = " ".join(words).lower().replace("i\u0307", "i"), label_of(language)
    size = len(text.encode(errors="replace"))
    if size < FEWEST_BYTES or not label or identifier().classify(text)[0] in (label, _NO_LANGUAGE):
        return None
    ranking = identifier().rank(text)
    best, score = ranking[0]
    return best if score - dict(ranking)[label] > max(LEAD, LEAD_PER_BYTE * size) else None


@cache
def label_of(language: str) -> str:
    """Empty for a language, or a script of it, that the identifier does not know."""
    # A pair of one language's regions ends in two capitals or three digits; a script has four letters.
    bare, _, last = language.rpartition("-")
    key = bare if bare and len(last) < 4 else language
    label = _LABELS.get(key, key)
    return label if label in identifier().labels else ""


@cache
def identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
