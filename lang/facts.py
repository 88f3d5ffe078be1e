"""The words on which a sentence's truth hangs: numbers, names and negations."""

import re
from collections import Counter

from lang.folding import fold_case

WORD = re.compile(r"\w+(?:['’]t\b)?")
"""The ending keeps English `don't` in one piece."""
_DIGITS = re.compile(r"\d+(?:[.,\s]\d{3}(?!\d))*")

_NEGATIONS = {
    "de": "nicht|nichts|nie|niemals|niemand\\w*|kein(e[mnrs]?)?|keinerlei|keinesfalls|weder|ohne",
    "en": "not|no|never|none|nothing|nobody|neither|cannot|without|\\w+n['’]t",
    "es": "no|nunca|jamás|nada|nadie|ningun[oa]?|ningún|sin",
    "fr": "ne|n|jamais|rien|aucune?|sans",
    "it": "non|mai|niente|nessun[oa]?|senza",
    "nl": "niet|niets|nooit|niemand|geen|zonder",
    "pt": "não|nunca|nada|ninguém|nenhuma?|sem",
    "ro": "nu|niciodată|nimic|nimeni|nici(un|o)|fără",
    "ru": "не|нет|никогда|ничего|без",
    # Folded, so ı is i. A verb is negated by -mA before its tense, and a noun by -sIz.
    "tr": (
        "değil\\w*|yok(tur|tu|muş|sa)?|hiç(bir\\w*)?|asla|\\w{3,}s[iuü]z(d[iuü]r?|l[iuü][kğ]\\w*)?"
        "|\\w{2,}m(?:[iuü]yor|[ae](?:di|d[ae]n$|miş|z$|z[dlms]|y[ae]c[ae][kğ]"
        "|m[ae]|y[ae]n|yin$|sin$|y[ae]r[ae]k))\\w*"
    ),
}
_NUMERALS = {
    "de": "null zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig hundert tausend",
    "en": (
        "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
        "hundred thousand million billion half twice first second third fourth fifth"
    ),
    "fr": "zéro deux trois quatre cinq six sept huit neuf dix onze douze vingt cent mille",
    "tr": (
        "sifir iki üç dört beş alti yedi sekiz dokuz on yirmi otuz kirk elli altmiş yetmiş seksen doksan yüz "
        "bin milyon milyar yarim birinci ikinci üçüncü dördüncü beşinci"
    ),
}


def knows_negation(language: str) -> bool:
    return language in _NEGATIONS


def is_negation(word: str, language: str) -> bool:
    return knows_negation(language) and bool(re.fullmatch(_NEGATIONS[language], fold_case(word)))


def count_negations(text: str, language: str) -> int:
    return sum(is_negation(word, language) for word in WORD.findall(text))


def is_number(word: str, language: str) -> bool:
    return any(map(str.isdigit, word)) or fold_case(word) in _NUMERALS.get(language, "").split()


def numbers(text: str) -> Counter[str]:
    """Runs of digits, whatever parts their thousands: `1.250` and `1,250` are both 1250."""
    return Counter(re.sub(r"\D", "", run) for run in _DIGITS.findall(text))
