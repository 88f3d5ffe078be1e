"""The terms that a glossary file has for a pair of languages."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from lang.codes import regional_key
from tmx.errors import InputError
from tmx.exchange.languages import Languages, fits, key_if_known
from tmx.glossary.columns import OMEGAT_ENDINGS
from tmx.glossary.concepts import SOURCE, TARGET, Concept, Status, clean
from tmx.glossary.tbx import tbx_concepts
from tmx.glossary.text import text_concepts

_TBX_ENDINGS = (".tbx", ".tbxm", ".xml")
_TEXT_ENDINGS = (".csv", ".tsv", *OMEGAT_ENDINGS)
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm")
ENDINGS = (*_TBX_ENDINGS, *_TEXT_ENDINGS, *_WORKBOOK_ENDINGS)
MOST_TERMS = 500_000
LONGEST_TERM = 200


class Skipped(StrEnum):
    INCOMPLETE = "incomplete"
    TOO_LONG = "too_long"


class Listed(NamedTuple):
    source: str
    target: str
    status: Status


def languages_in(path: Path) -> list[str]:
    """In the order in which they first appear. Empty for a file that names none."""
    sides = dict.fromkeys(term.side for concept in _concepts(path) for term in concept)
    return [side for side in sides if side not in (SOURCE, TARGET) and key_if_known(side)]


def read_glossary(path: Path, languages: Languages) -> tuple[list[Listed], Counter[Skipped]]:
    """Every source term of a concept with every target term, in the file's order."""
    listed: list[Listed] = []
    skipped: Counter[Skipped] = Counter()
    pair = languages.pair
    for concept in _concepts(path):
        sources = _on_side(concept, SOURCE, pair.source)
        targets = _in_region(_on_side(concept, TARGET, pair.target), languages.target)
        if len(listed) + len(sources) * len(targets) > MOST_TERMS:
            raise InputError(f"{path}: over {MOST_TERMS:,} terms")
        if not (sources and targets):
            skipped[Skipped.INCOMPLETE] += 1
        for source in sources:
            for target in targets:
                if max(len(source.text), len(target.text)) > LONGEST_TERM:
                    skipped[Skipped.TOO_LONG] += 1
                else:
                    listed.append(Listed(source.text, target.text, target.status))
    if skipped[Skipped.INCOMPLETE] and not listed:
        if found := languages_in(path):
            raise InputError(
                f"{path}: no entry has both {pair.source} and {pair.target}; it has {', '.join(found)}"
            )
        takes_tabs = path.suffix.lower() in (".tsv", *OMEGAT_ENDINGS)
        hint = " (without a header, a tab parts them)" if takes_tabs else ""
        raise InputError(f"{path}: no row has both a source and a target{hint}")
    return listed, skipped


def checked_term(typed: Listed) -> Listed:
    """Cleaned as a file's terms are. What a file would have skipped is an error."""
    source, target = clean(typed.source), clean(typed.target)
    if not (_is_term(source) and _is_term(target)):
        raise InputError("a term and its translation must each have a letter or a digit")
    if max(len(source), len(target)) > LONGEST_TERM:
        raise InputError(f"a term and its translation may each have {LONGEST_TERM} characters")
    return Listed(source, target, typed.status)


def _is_term(text: str) -> bool:
    return any(map(str.isalnum, text))


def _concepts(path: Path) -> Iterator[Concept]:
    ending = path.suffix.lower()
    if not path.stat().st_size:
        raise InputError(f"{path}: the file is empty")
    if ending in _TBX_ENDINGS:
        return tbx_concepts(path)
    if ending in _TEXT_ENDINGS:
        return text_concepts(path)
    if ending in _WORKBOOK_ENDINGS:
        from tmx.glossary.xlsx import xlsx_concepts  # openpyxl is slow to import.

        return xlsx_concepts(path)
    raise InputError(f"{path}: a glossary ends in .tbx, .csv, .tsv, .xlsx, or OmegaT's .txt, .tab or .utf8")


def _on_side(concept: Concept, side: str, language: str) -> Concept:
    terms = (term for term in concept if term.side == side or fits(term.side, language))
    return [term._replace(text=clean(term.text)) for term in terms if _is_term(term.text)]


def _in_region(terms: Concept, wanted: str) -> Concept:
    """With en-GB asked for, en-US counts only where the concept has nothing closer."""
    region, language = regional_key(wanted), key_if_known(wanted)
    tagged = [term for term in terms if term.side != TARGET]
    foreign = {term for term in tagged if regional_key(term.side) not in (region, language)}
    if region == language or foreign.issuperset(tagged):
        return terms
    return [term for term in terms if term not in foreign]
