"""Numbers: finding a source's in its translation, and writing them as the target's locale does."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from lang.codes import Pair
from lang.folding import fold_case
from lang.rewriting import Edit, Span

_NEAR = 10
"""How many numbers on either side tell how an author writes decimals."""
_SPACES = " \xa0\u202f"
_TIME = r"[0-2]?\d:[0-5]\d(?![\d.,]?\d)"
_SPACED = rf"(?<!\d[{_SPACES}])[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}}(?!\d))+(?:[.,]\d+)?"
_RUN = re.compile(rf"(?=\d)(?:{_TIME}|{_SPACED}|\d+(?:[.,]\d+)*)")
_GROUPED = re.compile(rf"([1-9]\d{{0,2}}([.,{_SPACES}])\d{{3}}(?:\2\d{{3}})*)(?:(?!\2)[.,](\d+))?")
_DECIMAL = re.compile(r"(0|[1-9]\d*)([.,])(\d+)")
_DATE = re.compile(r"[0-3]?\d\.([01]?\d)\.\d{4}")
_AFTERNOON = re.compile(r"(?:[.:]\d\d)? ?p\.? ?m\b\.?", re.IGNORECASE)
_CLOCK = re.compile(r" ?(?:[ap]\.? ?m\b|o'clock|Uhr\b|GMT|UTC|CET|BST)", re.IGNORECASE)
_LABELS = (
    "annex appendix article chapter clause eq equation fig figure item no paragraph point release rule "
    "section see step table v ver version § "
    "bölüm çizelge denklem ek grafik madde resim saat sürüm şekil tablo versiyon "
    "abb abbildung abschnitt anhang artikel kapitel nr tabelle "
    "annexe chapitre tableau"
)
_LABEL = re.compile(rf"(?:{_LABELS.replace(' ', '|')})s?\.?")
_ENUMERATION = re.compile(r"(?:\d[\d.]*(?:, | ?[/–-] ?| and | or | to | ve | und ))+$")
_LAST_WORD = re.compile(r"([^\W\d]+\.?|§)[ -]?$")
_CURRENCIES = {"EUR", "USD", "GBP", "CHF", "ECU", "TL", "TRY"}
_SIGN_BEFORE, _SIGN_AFTER = re.compile(r"([$€£₺¥₹]) ?$"), re.compile(r" ?([$€£₺¥₹])(?! ?\d)")
_PERCENT = re.compile(r"(?i)%|p(?:er|ro|our|or) ?[cz]i?ent|yüzde|процент")
_UNIT = re.compile(r" ?(?:%|per ?cent|[mb]illion|[kmµμ]?[glm]\b|[KMGT]i?B\b)")
_STATISTIC = re.compile(r"(?<![nN] )(?<![nN])[=<>≤≥±] ?[-−]?$")
_RANGE = r"\d(?:[\d.,]*\d)?(?: ?[-–±] ?\d(?:[\d.,]*\d)?)?"
_PERCENT_FIRST, _PERCENT_LAST = (
    re.compile(rf"(?<![\d%])% ?({_RANGE})"),
    re.compile(rf"(?<![\d.,])({_RANGE}) ?%"),
)


class Reading(Enum):
    QUANTITY = auto()
    """Written by the rules of the source's locale, and so to be written by the target's."""
    LABEL = auto()
    """A version, a section, a list of references: its marks stay as they are."""
    OPEN = auto()
    """A whole number, a date or a time, whose form is the translation's affair."""


class Number(NamedTuple):
    span: Span
    text: str
    """As the translation should have it."""
    reading: Reading
    percent: bool
    currency: str
    """The sign beside it, if any."""


class _Locale(NamedTuple):
    group: str
    decimal: str
    percent_first: bool


def writes_percent_first(language: str) -> bool:
    return _locale(language).percent_first


def speaks_of_percent(text: str) -> bool:
    return bool(_PERCENT.search(text))


def find_numbers(text: str, pair: Pair) -> list[Number]:
    runs = list(_RUN.finditer(text))
    percents = _percentages(text, pair.source) if "%" in text else set()
    numbers = []
    for index, run in enumerate(runs):
        percent, near = run.start() in percents, runs[max(0, index - _NEAR) : index + _NEAR]
        reading = Reading.OPEN if run[0].isdigit() else _reading(text, run, near, pair.source, percent)
        written = _localised(run[0], pair) if reading is Reading.QUANTITY else run[0]
        afternoon = _AFTERNOON.match(text, run.end())
        written += afternoon[0] if afternoon else ""
        sign = _currency_sign(text, run.span())
        numbers.append(Number(run.span(), written, reading, percent, text[slice(*sign)]))
    return numbers


def counterparts(numbers: Sequence[Number], translation: str) -> list[Span | None]:
    """Where each number is, whatever its marks. `10.30` may be `10:30`, and `6 p.m.` may be `18.00`."""
    waiting = defaultdict(list)
    for run in _RUN.finditer(translation) if numbers else ():
        waiting[_key(run[0])].append(run.span())
    found = [spans.pop(0) if (spans := waiting[_key(number.text)]) else None for number in numbers]
    if all(found):
        return found
    spare = sorted(span for spans in waiting.values() for span in spans)
    parts = defaultdict(list)
    for start, end in spare:
        for value in () if _GROUPED.fullmatch(translation, start, end) else _values(translation, start, end):
            parts[value].append((start, start))
    decimals = {(start, start) for start, end in spare if _is_decimal(translation, start, end)}
    for index, number in enumerate(numbers):
        if not found[index] and number.reading is not Reading.QUANTITY:
            place = _take_parts(number, parts)
            # `2` is not in `2.5`.
            found[index] = None if number.text.isdigit() and place in decimals else place
    return found


def localising(numbers: Sequence[Number], translation: str, language: str) -> Iterator[Edit]:
    """What gives the translation's numbers the right marks and signs. No digit changes."""
    spans = counterparts(numbers, translation)
    for number, span in zip(numbers, spans, strict=True):
        sign = _currency_sign(translation, span) if span and number.currency else (0, 0)
        if translation[slice(*sign)] not in ("", number.currency):
            yield sign, number.currency
        if not span or number.reading is Reading.OPEN or _CLOCK.match(translation, span[1]):
            continue
        written = translation[slice(*span)]
        # Thousands parted by spaces are right in any language.
        spaced = any(space in written for space in _SPACES) and not set(written) & set(".,")
        if written not in ("", number.text) and not spaced:
            yield span, number.text
    percents = [span for number, span in zip(numbers, spans, strict=True) if span and number.percent]
    if percents:
        yield from _percent_signs(percents, translation, language)


def _percent_signs(percentages: Sequence[Span], translation: str, language: str) -> Iterator[Edit]:
    """Each on its right side, and put back if the translation has lost them all."""
    first = writes_percent_first(language)
    if not speaks_of_percent(translation):
        yield from (
            ((start, start) if first else (end, end), "%") for start, end in percentages if start < end
        )
    misplaced = {start for start, _ in percentages} - _percentages(translation, language)
    for wrong in (_PERCENT_LAST if first else _PERCENT_FIRST).finditer(translation):
        if wrong.start(1) in misplaced:
            yield (wrong.start(), wrong.start(1)), "%" * first
            yield (wrong.end(1), wrong.end()), "%" * (not first)


def _currency_sign(text: str, number: Span) -> Span:
    """Empty if there is none. Models like to turn dollars into euros, at par."""
    start, end = number
    found = _SIGN_BEFORE.search(text, max(0, start - 2), start) or _SIGN_AFTER.match(text, end)
    return found.span(1) if found else (0, 0)


def _percentages(text: str, language: str) -> set[int]:
    """The offsets of their characters."""
    pattern = _PERCENT_FIRST if writes_percent_first(language) else _PERCENT_LAST
    return {at for found in pattern.finditer(text) for at in range(*found.span(1))}


def _reading(
    text: str, run: re.Match[str], runs: Sequence[re.Match[str]], language: str, percent: bool
) -> Reading:
    start, end = run.span()
    time = ":" in run[0] or _CLOCK.match(text, end) or _word_before(text, start).lower() == "saat"
    if time or _DATE.fullmatch(run[0]):
        return Reading.OPEN
    decimal = _locale(language).decimal
    whole, fraction = _parts(run[0], decimal)
    if not whole:
        return Reading.LABEL
    if percent or _UNIT.match(text, end):
        return Reading.QUANTITY if fraction or not percent else Reading.LABEL
    if _is_label(text, run) or _is_list(text, run, fraction):
        return Reading.LABEL
    if decimal == "," and re.fullmatch(r"\d+\.(?!000)\d+", run[0]):
        # Many authors write decimals with a point whatever their language: `t = 2.345`.
        marks = {
            found[2]
            for other in runs
            if (found := _DECIMAL.fullmatch(other[0]))
            and not _GROUPED.fullmatch(other[0])
            and not _is_label(text, other)
        }
        if marks == {"."} or (not marks and _STATISTIC.search(text, max(0, start - 4), start)):
            return Reading.LABEL
    return Reading.QUANTITY


def _is_label(text: str, run: re.Match[str]) -> bool:
    """After `Table` or `version`, after a product's name, or at the head of a title."""
    earlier = _ENUMERATION.search(text, max(0, run.start() - 30), run.start())
    start = earlier.start() if earlier and "." in earlier[0] else run.start()
    word = _word_before(text, start)
    if _LABEL.fullmatch(fold_case(word)):
        return True
    if not _DECIMAL.fullmatch(run[0]) or "," in run[0] or _GROUPED.fullmatch(run[0]) or run[0][0] == "0":
        return False
    if not text[:start].strip():
        return bool(re.match(r"\.?$|\.? +[^\W\da-zçğıöşü]", text[run.end() :]))
    named = word.isupper() or (word[:1].isupper() and (run[0].endswith(".0") or start > len(word) + 1))
    return named and word not in _CURRENCIES and not word.endswith(".")


def _is_list(text: str, run: re.Match[str], fraction: str) -> bool:
    """References, as in `[3,4]`, and a function's arguments."""
    before = text[max(0, run.start() - 2) : run.start()]
    bracketed = before.endswith("[") and text.startswith("]", run.end())
    return "," in run[0] and (bracketed or (not fraction and bool(re.fullmatch(r"\w\(", before))))


def _word_before(text: str, start: int) -> str:
    found = _LAST_WORD.search(text, max(0, start - 30), start)
    return found[1] if found else ""


def _parts(written: str, decimal: str) -> tuple[str, str]:
    """The digits before and after the decimal mark, thousands parted by spaces. Empty if it is no number."""
    whole, _, fraction = written.partition(decimal)
    grouped = _GROUPED.fullmatch(whole)
    if (fraction and not fraction.isdigit()) or not (whole.isdigit() or (grouped and not grouped[3])):
        return "", ""
    return re.sub(r"\D", " ", whole), fraction


def _localised(written: str, pair: Pair) -> str:
    whole, fraction = _parts(written, _locale(pair.source).decimal)
    group, decimal, _ = _locale(pair.target)
    return whole.replace(" ", group) + (decimal + fraction if fraction else "")


def _key(written: str) -> str:
    if grouped := _GROUPED.fullmatch(written):
        return re.sub(r"\D", "", grouped[1]) + (f".{grouped[3]}" if grouped[3] else "")
    return written.replace(",", ".")


def _is_decimal(text: str, start: int, end: int) -> bool:
    return bool(_DECIMAL.fullmatch(text, start, end) and not _CLOCK.match(text, end))


def _values(text: str, start: int, end: int) -> Iterator[str]:
    """The runs of digits in a span. An hour after noon also counts as on a 24-hour clock."""
    for index, part in enumerate(re.findall(r"\d+", text[start:end])):
        yield part.lstrip("0")
        if not index and len(part) < 3 and _AFTERNOON.match(text, start + len(part)):
            yield str(int(part) + 12)


def _take_parts(number: Number, parts: dict[str, list[Span]]) -> Span | None:
    """An empty span, where the translation has the number's first part, if it has them all."""
    wanted = [part.lstrip("0") for part in re.findall(r"\d+", number.text)]
    if _DATE.fullmatch(number.text):
        del wanted[1]  # The month may be a word.
    elif number.reading is Reading.OPEN and wanted[1:] == [""]:
        del wanted[1]  # A full hour needs no minutes.
    if len(wanted[0]) < 3 and _AFTERNOON.search(number.text) and not parts[wanted[0]]:
        wanted[0] = str(int(wanted[0] or 0) + 12)
    if any(len(parts[part]) < wanted.count(part) for part in wanted):
        return None
    taken = [parts[part].pop(0) for part in wanted]
    return taken[0]


@cache
def _locale(language: str) -> _Locale:
    # Imported here because most sentences have no use for it.
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol, get_group_symbol

    try:
        locale = Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        locale = Locale("root")
    percent_first = locale.percent_formats[None].pattern.startswith("%")
    return _Locale(get_group_symbol(locale), get_decimal_symbol(locale), percent_first)
