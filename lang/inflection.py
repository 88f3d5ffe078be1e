"""The dictionary forms that a written word may stand for. Many are no words, and so meet no term."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lang import suffixes
from lang.folding import fold_case

_LONGEST_INFLECTED = 60
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_UNDOTTED_BY_KEYBOARD = re.compile("[^İı]*[eiöüEÖÜ][^İı]*|I[mnMN].*")
"""`Internet` and `VERI` cannot have a dotless i."""
_TURKISH_TENSE = re.compile("(?:...d[ıiuü]k?|(?:m[ıiuü]şt|m[ae]kt[ae]d|m[ae]l[ıi]d)[ıiuü]r?|yor)$")
_NO_UMLAUT = str.maketrans("äöü", "aou")


@lru_cache
def _rules(table: str) -> list[tuple[re.Pattern[str], list[str]]]:
    """Each rule is `ending>what may have stood there,or this`; the ending is a regular expression."""
    halves = (rule.rpartition(">") for rule in table.split())
    return [(re.compile(f"(?:{ending})$"), replacements.split(",")) for ending, _, replacements in halves]


_NOUNS = {
    "de": """
        's> (?<=...)e[mns]?>,e,er,es (?<=...)er>e,es (?<=e[lr])n> (?<=..[^s])s> (?<=in)nen> (?<=[iu]s)se[ns]?>
        (?<=...)(?:en|a)>um (?<=...)en>us,a (?<=[al]l)ien> (?<=ip)ien> izes>ex,ix
        (?:(?<=bild|feld|geld|kind|lied|leid|rett)|(?<=licht|sicht|child|geist))ern?>
        (?:(?<=ig|al|iv|är|os)|(?<=ich|sch|bar|ell|end|sam|aft|ent|ant))er>
    """,
    "en": """
        's> (?<=.[^s'])s> (?:(?<=[sxzo])|(?<=[cs]h))es> ies>y (?<=..)ves>f,fe (?<=[sx])es>is
        (?<=...)ices>ex,ix (?<=....)a>um,on (?<=ma)ta> (?<=...)i>us (?<=...a)e> men>man (?<=child)ren>
        feet>foot teeth>tooth ^mice>mouse ^people>person ^data>datum ^corpora>corpus ^genera>genus
    """,
    "es": "(?<=..)s> (?<=...)es> ones>ón ces>z (?<=....)as?>o",
    "fr": "(?<=..)[sx]> aux>al,ail (?<=....)es?> ves?>f lles?>l nnes?>n",
    "it": "(?<=...)i>o,e,a,io (?<=...)e>a (?<=[cg])hi>o (?<=[cg])he>a",
    "nl": "'s> (?<=...)(?:s|en|e)> heden>heid",
    "pt": "(?<=..)s> (?<=...)es> ões>ão (?<=[aeou])is>l ns>m (?<=....)as?>o",
    "ro": "(?<=...)(?:ul|ului|uri|urile|urilor|i|ii|ilor|e|ele|elor|ei|a|ea|le|lui|l)>,ă,e,u",
}
_VERBS = {
    "de": "(?<=...)(?:e|e?s?t|e?te[nt]?|e?test|e?te[mrs]|en|end|ende[mnrs]?)>en,n",
    "en": """
        ied>y (?<=..)ed>e (?<=..)ing>e (?<=.)ying>ie
        (?:(?<=[^aeiou]{2})|(?<=[aeiou]{2}.)|(?<=[wxyo])|(?<=.....)|(?<=^[aeiou]...)|(?<=ee))(?:ed|ing)>
    """,
}
_INFINITIVES = {"de": "[a-zäöü].*(?:en|eln|ern)", "es": ".*[aei]r", "fr": ".*(?:er|ir|re)", "it": ".*[aei]re"}
_NOT_INFLECTED = {"en": ("news", "does", "goods", "has", "his", "its", "was", "yes", "lens", "species")}
_STRONG_VERBS = """
    arise/arose/arisen become/became begin/began/begun break/broke/broken bring/brought build/built
    buy/bought choose/chose/chosen come/came draw/drew/drawn drive/drove/driven fall/fell/fallen
    feel/felt find/found get/got give/gave/given go/went/gone grow/grew/grown hide/hid/hidden hold/held
    keep/kept know/knew/known lead/led leave/left lose/lost make/made mean/meant meet/met pay/paid
    rise/rose/risen run/ran say/said see/saw/seen seek/sought sell/sold send/sent show/shown
    speak/spoke/spoken spend/spent take/took/taken teach/taught tell/told think/thought
    undergo/underwent/undergone understand/understood win/won write/wrote/written
"""
_IRREGULAR_ENGLISH = {
    form: forms.partition("/")[0] for forms in _STRONG_VERBS.split() for form in forms.split("/")[1:]
}


def spelling(word: str, language: str) -> str:
    """Without case or typography. Turkish keeps its two i's apart: `sinir` is a nerve, `sınır` a border."""
    if word.isascii() and language != "tr":
        return word.lower()
    word = unicodedata.normalize("NFC", word)
    word = _INVISIBLE.sub("", word).replace("’", "'").replace("ʼ", "'")
    if language != "tr":
        return fold_case(word)
    if "I" in word:
        word = word.replace("I", "i" if _UNDOTTED_BY_KEYBOARD.fullmatch(word.partition("'")[0]) else "ı")
    return word.lower().replace("i\u0307", "i").replace("â", "a").replace("î", "i").replace("û", "u")


@lru_cache(maxsize=1 << 16)
def base_forms(word: str, language: str, in_phrase: bool = False) -> dict[str, bool]:
    """Each form's spelling, and whether only a verb would be inflected so. Do not change the result."""
    spelt = spelling(word, language)
    if len(spelt) > _LONGEST_INFLECTED or spelt in _NOT_INFLECTED.get(language, ()):
        return {spelt: False}
    nouns: Iterable[str]
    verbs: Iterable[str]
    if language == "tr":
        nouns, verbs = suffixes.noun_bases(spelt, in_phrase), suffixes.infinitives(spelt)
    elif language == "de":
        nouns, verbs = _german_nouns(spelt, word.islower()), _german_verbs(spelt)
    elif language == "en":
        nouns, verbs = _replaced(spelt, _NOUNS["en"]), _english_verbs(spelt)
    else:
        nouns, verbs = _replaced(spelt, _NOUNS.get(language, "")), ()
    return dict.fromkeys(verbs, True) | dict.fromkeys([spelt, *nouns], False)


def is_conjugated(spelt: str, language: str) -> bool:
    """Whether the word is plainly a verb with a tense. Known for Turkish and English only."""
    if language == "tr":
        return bool(_TURKISH_TENSE.search(spelt)) and any(suffixes.infinitives(spelt))
    return language == "en" and (spelt in _IRREGULAR_ENGLISH or bool(re.fullmatch("..+[^e]ed", spelt)))


def is_infinitive(term: str, language: str) -> bool:
    last = term.rpartition(" ")[2]
    if language == "tr":
        return suffixes.is_infinitive(spelling(last, language))
    return language in _INFINITIVES and bool(re.fullmatch(_INFINITIVES[language], last))


def _replaced(word: str, table: str) -> Iterator[str]:
    for ending, replacements in _rules(table):
        if found := ending.search(word):
            yield from (word[: found.start()] + replacement for replacement in replacements)


def _english_verbs(word: str) -> Iterator[str]:
    yield from _replaced(word, _VERBS["en"])
    if doubled := re.fullmatch(r"(.+([^aeiou]))\2(?:ed|ing)", word):
        yield doubled[1]
    if word in _IRREGULAR_ENGLISH:
        yield _IRREGULAR_ENGLISH[word]


def _german_nouns(word: str, lower_case: bool) -> Iterator[str]:
    """Adjectives too. `-er` is not taken from every noun, for a `Drucker` is no `Druck`."""
    yield from _replaced(word, _NOUNS["de"])
    if lower_case and word.endswith("er"):
        yield word[:-2]
    if plural := re.fullmatch(r"(.*)([äöü]u?[^aeiouäöü]+)(e|en|er|ern|el|eln)", word):
        stem, ending = plural[1] + plural[2].translate(_NO_UMLAUT), plural[3]
        yield from () if ending == "e" else [stem + ending[:2]]  # Väter, Gärten, Mängeln
        yield from () if ending.startswith("el") else [stem]  # Anträge, Häuser


def _german_verbs(word: str) -> Iterator[str]:
    for form in {word, re.sub("ge(?=...)", "", word, count=1), re.sub("(?<=..)zu(?=...)", "", word, count=1)}:
        yield from _replaced(form, _VERBS["de"])
