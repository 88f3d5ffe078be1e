"""Turkish inflection, read backwards: the dictionary forms that a lower-case word may stand for.

A stemmer will not do: it parts `çeşitleme` from `çeşitlemesi`, and joins `ağı` with `akım`.
"""

import re
from collections.abc import Iterator
from functools import cache

_VOWELS = "aeıioöuü"
_VOWEL = re.compile(f"[{_VOWELS}]")
_NARROW = dict(zip(_VOWELS, "ıiıiuüuü", strict=True))
_WIDE = dict(zip(_VOWELS, "aeaeaeae", strict=True))
_FRONTED = str.maketrans("aou", "eöü")
_SOFT = {"p": "b", "ç": "c", "t": "d", "k": "ğ", "g": "ğ"}
_HARD = {"b": "p", "c": "ç", "d": "t", "ğ": "kg", "g": "k"}


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words of one syllable keep their last consonant (`akı`, never `ağı`), except these.
_SOFTENING = _listed(
    "ant art bant borç but cenk cep cilt çok denk dert dip dört genç gök grup güç harç harp hınç kalp kap "
    "kulp kurt lop öç renk taç tat tunç tüp uç yok yurt"
)
_DROPPING = _listed(
    "ağız akıl alın asıl asır azim bağır beyin boyun böğür burun cisim cürüm devir emir fasıl fikir geniz "
    "göğüs gönül hacim hapis hasım haciz hüküm ilim isim izin kabir karın kasıt kayıp kayıt keşif keyif "
    "kısım kutup lafız metin meyil nabız nakil nakit nakış nefis nehir nesil nesir nutuk oğul omuz ömür "
    "özür rahim rehin resim sabır seyir şahıs şehir şekil tavır ufuk vakıf vakit vasıf zehir zihin zulüm akit"
)
_DOUBLING = _listed("af hac had hak hal hat haz his ret sır şık tıp üs zam zan zıt")
_FRONT_SUFFIXED = _listed("alp golf gol had hal harf harp kalp rol sol vals")
"""Besides longer loans in -l and -at: `kontrolü`, `saati`."""

# Words in their own right, though they look like a shorter word with suffixes.
_NOT_INFLECTED = _listed(
    "ada alan altın ama ara arka ayın bile birden birim boyun böyle daha deneyim değer diye dolayı doğu "
    "ekle elde fazla gelişim gene girişim göre hala hatta hava ile ise için kadar kadın kalın kara karın "
    "katı kere koyun neden oda onlar onun oyun posta sayı sonra süre sıra tanı yada yakın yapı yarın yayın "
    "yazı yaşam yeniden yine yüzde çünkü ölçü önce önem üstün"
)
_NOT_VERBS = _listed("çakmak damak ekmek emek ırmak ilmek kaymak parmak tokmak yamak yemek yumak")


@cache
def _pattern(suffixes: str) -> re.Pattern[str]:
    """In the grammars' notation: A and I are vowels in harmony, D is d or t, and Y, S, N and J are the
    letters y, s, n and I that keep two vowels or two consonants apart."""
    after_vowel, after_consonant = f"(?<=[{_VOWELS}])", f"(?<![{_VOWELS}])"
    letters = {
        "A": "[ae]",
        "I": "[ıiuü]",
        "D": "(?:(?<=[çfhkpsşt])t|(?<![çfhkpsşt])d)",
        "J": f"(?:{after_consonant}[ıiuü]|{after_vowel})",
        **{buffer: f"(?:{after_vowel}{buffer.lower()}|{after_consonant})" for buffer in "YSN"},
    }
    return re.compile(re.sub("[AIDJYSN]", lambda letter: letters[letter[0]], suffixes), re.VERBOSE)


_KI = "(?: ki (?: lAr (?:I|A|dAn?|In|lA)? | n(?:I|A|dAn?|In) | ylA )? )?"
_CASE = f"(?: YI | YA | DAn | YlA | (?:DA|NIn) {_KI} )?"
_CASE_AFTER_THIRD_PERSON = f"(?: nI | nA | ndAn | ylA | (?:ndA|nIn) {_KI} )?"
_COPULA = "(?: (?: DIr | YDI | YmIş (?:tIr)? | YsA ) (?:lAr)? | Yken )?"
# `Your` in the singular is left out, and `my` after a narrow vowel: `sorun` and `verim` are other words.
_NOUN = f"""
    (?P<plural>lAr)?
    (?: (?P<third>SI) {_CASE_AFTER_THIRD_PERSON} | (?P<person> J[mn]Iz | (?P<my>(?<!I)Jm) )? {_CASE} )
    (?: (?<![ae]n) (?<!In) {_COPULA} | DIr )?   # `saptandı` and `bulundu` are verbs.
"""
_VERB = f"""
    (?: Il | (?<=l)In | (?<=[{_VOWELS}])n (?:Il)? )?  (?: YAbil | (?:YA)? m(?:A|(?=Iyor)) )?
    (?: (?: DI | sA ) (?:m|n|k|nIz|lAr)?
      | (?: mIş | Jyor | YAcA[kğ] | mAktA | mAlI | (?:A|J)r | (?<=mA)z ) (?:YIm|YIz|sIn|sInIz|lAr)? {_COPULA}
      | (?: YAn | DI[kğ] | YAcA[kğ] | mA ) {_NOUN}
      | mAk | mAksIzIn | mAdAn | YArAk | YIp | YIncA | YIn (?:Iz)? | YAlIm )
"""
_UNCHANGING = re.compile(r"(?<=k)[ie]|(?<=y)o|(?<=b)i")
"""The vowels of -ki, -ken, -yor and -bil, which ignore harmony."""
_AFTER_APOSTROPHE = (
    "(?:lI|sIz)? (?:lAr)? (?: s?I | I?[mn]Iz )? (?: [yn]?(?:I|A|In) | n?[dt]An? | y?lA )? (?:ki \\w*)?"
    "(?: y?[dt]Ir? | y?mIş | y?sA )?"
)
"""Loose, since these follow the sound of a name or an acronym, which its letters do not tell."""


def noun_bases(word: str, in_compound: bool = False) -> list[str]:
    """`in_compound` says that the word ends a phrase, whose own `-ı` gives way: `veri tabanları`."""
    name, apostrophe, ending = word.rpartition("'")
    if apostrophe:
        return [name] if _pattern(_AFTER_APOSTROPHE).fullmatch(ending) else []
    bases: list[str] = []
    grammar = _pattern(_NOUN)
    for cut in range(len(word), 1, -1):
        if not (suffixes := grammar.fullmatch(word, cut)):
            continue
        written, ending = word[:cut], word[cut:]
        for stem in _stems(written, ending):
            if suffixes["my"] and not suffixes["plural"] and stem == written and _syllables(stem) < 2:
                continue  # `akım`, `bölüm`
            bases.append(stem)
            if (suffixes["third"] or suffixes["person"]) and (in_compound or _syllables(stem) > 2):
                bases += _possessed(stem)
                if plural := suffixes["plural"]:
                    bases.append(stem + plural + _NARROW[plural[1]])
            if stem in _NOT_INFLECTED:
                return bases
    return bases


def infinitives(word: str) -> Iterator[str]:
    grammar = _pattern(_VERB)
    for cut in range(len(word) - 1, 1, -1) if word not in _NOT_INFLECTED else ():
        if not grammar.fullmatch(word, cut):
            continue
        stem, ending = word[:cut], word[cut:]
        if (vowels := _VOWEL.findall(stem)) and _in_harmony(vowels[-1], ending):
            wide = _WIDE[vowels[-1]]
            yield f"{stem}m{wide}k"
            if ending[0] in _VOWELS and stem.endswith("d"):  # `edildi`
                yield f"{stem[:-1]}tm{wide}k"
            if ending[1:].startswith("yor"):  # `inceliyor`
                yield f"{stem}{wide}m{wide}k"


def is_infinitive(word: str) -> bool:
    return word.endswith(("mak", "mek")) and word not in _NOT_VERBS


def _stems(written: str, ending: str) -> Iterator[str]:
    """The words that are written so before this ending, and whose vowels it suits."""
    stems = [written]
    if ending and ending[0] in _VOWELS:
        hardened = [written[:-1] + hard for hard in _HARD.get(written[-1], "")]
        stems += [stem for stem in hardened if _softened(stem) == written]
        for form in (written, *hardened):
            stems += _DROPPING.intersection(form[:-1] + vowel + form[-1] for vowel in "ıiuü")
            if written[-1] == written[-2]:
                stems += _DOUBLING.intersection([form[:-2] + form[-1]])
    if written.endswith("suy") and ending.startswith("u"):
        stems.append(written[:-1])
    for stem in stems:
        if not ending or any(_in_harmony(vowel, ending) for vowel in _last_vowels(stem)):
            yield stem


def _softened(stem: str) -> str:
    if stem[-1] not in _SOFT or (_syllables(stem) < 2 and stem not in _SOFTENING):
        return stem
    return stem[:-1] + ("g" if stem.endswith("nk") else _SOFT[stem[-1]])


def _possessed(stem: str) -> list[str]:
    """With the third person's suffix, in each way that it may be written."""
    forms = [stem, _softened(stem)]
    if stem[-1] in _VOWELS:
        forms = [stem + ("y" if stem == "su" else "s")]
    elif stem in _DROPPING:
        forms += [form[:-2] + form[-1] for form in forms]
    elif stem in _DOUBLING:
        forms += [form + form[-1] for form in forms]
    return [form + _NARROW[vowel] for form in forms for vowel in _last_vowels(stem)]


def _last_vowels(stem: str) -> str:
    """The vowel that suffixes follow, or each that they may."""
    vowels = _VOWEL.findall(stem)
    if not vowels:
        return _VOWELS
    if stem in _FRONT_SUFFIXED or (len(vowels) > 1 and stem.endswith(("al", "ol", "ul", "at"))):
        return vowels[-1] + vowels[-1].translate(_FRONTED)
    return vowels[-1]


def _in_harmony(last: str, ending: str) -> bool:
    free = {found.start() for found in _UNCHANGING.finditer(ending)}
    for at, vowel in enumerate(ending):
        if vowel in _VOWELS:
            if vowel not in (_NARROW[last], _WIDE[last]) and at not in free:
                return False
            last = vowel
    return True


def _syllables(word: str) -> int:
    return len(_VOWEL.findall(word))
