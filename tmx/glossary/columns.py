"""What the columns of a glossary's table mean, and the concept in each row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from babel import Locale

from lang.folding import fold_case
from tmx.errors import InputError
from tmx.exchange.languages import key_if_known
from tmx.exchange.spreadsheet import LITERAL, restored
from tmx.glossary.concepts import SOURCE, TARGET, Concept, Designation, Status, status_named

OMEGAT_ENDINGS = (".txt", ".tab", ".utf8")
READ_COLUMNS = 1000

_STATUS, _DEPRECATED, _NOTE = "status", "deprecated", "note"
_HEADINGS = {
    SOURCE: "source, src, original, kaynak, Quelle, Ausgangssprache",
    TARGET: "target, tgt, trg, translation, preferred, hedef, çeviri, karşılık, karşılığı, Ziel, Zielsprache",
    _STATUS: "status, state, usage, usage status, administrative status, target status, durum, kullanım",
    _DEPRECATED: "deprecated, forbidden, avoid, do not use, yasak, yasaklı, verboten",
    _NOTE: "note, comment, remark, info, definition, not, notlar, açıklama, yorum, Kommentar",
    LITERAL: LITERAL,
}
_FILLERS = re.compile(r"\b(?:terms?|terim|terimi|terimler|words?|text|language|lang|dil|is|begriff)\b")
_LANGUAGE_TAG = re.compile("[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2})?")
_NOT_LANGUAGES = ("id", "no", "nr", "mt")
_NAMING_LANGUAGES = ("en", "tr", "de", "fr", "es")
_YES = ("yes", "y", "true", "1", "x", "✓", "evet", "doğru", "ja", "wahr")
_NO = ("no", "n", "false", "0", "-", "hayir", "yanliş", "nein", "falsch")
_ALTERNATIVES = re.compile(r"[;|]|(?<=\s)/(?=\s)")


class Columns:
    def __init__(self, sides: dict[int, str], remarks: dict[int, str]) -> None:
        self._sides = sides
        self._remarks = {index: role for index, role in remarks.items() if role != LITERAL}
        self._literal = next((index for index, role in remarks.items() if role == LITERAL), -1)
        self.needed = list(sides)[:2]

    @classmethod
    def unnamed(cls, path: Path, first_rows: Sequence[Sequence[str]]) -> Self:
        """As OmegaT has them: source, target and comment. Refuses a table that is plainly something else."""
        filled = ([index for index, cell in enumerate(row) if cell.strip()] for row in first_rows)
        rows = [(row, used) for row, used in zip(first_rows, filled, strict=True) if len(used) > 1]
        first = min((used[0] for _, used in rows), default=0)
        numbered = len(rows) > 1 and all(row[first].strip().isdigit() for row, _ in rows[1:])
        wide = path.suffix.lower() not in OMEGAT_ENDINGS and all(len(used) > 3 for _, used in rows)
        if rows and (numbered or wide or _is_half_a_header(rows[0][0][first:])):
            raise InputError(f"{path}: no header row with the columns source and target, or two languages")
        return cls({first: SOURCE, first + 1: TARGET}, {first + 2: _NOTE})

    @classmethod
    def named(cls, names: Sequence[str]) -> Self | None:
        """None if the row is no header. Columns of the same name hold synonyms."""
        roles: dict[int, str] = {}
        languages: dict[int, str] = {}
        for index, name in enumerate(names[:READ_COLUMNS]):
            role, language = _meaning(name)
            if language:
                languages[index] = language
            if role:
                roles[index] = role
        sides = {index: role for index, role in roles.items() if role in (SOURCE, TARGET)}
        remarks = {index: role for index, role in roles.items() if index not in sides}
        if {SOURCE, TARGET} <= set(sides.values()):
            sides = {index: languages.get(index, role) for index, role in sides.items()}
        else:
            named = {index: tag for index, tag in languages.items() if index not in remarks}
            sides = named if len(set(named.values())) > 1 else sides | named  # `Terim`, `İngilizce`
        return cls(sides, remarks) if len(set(sides.values())) > 1 else None

    def concepts(self, path: Path, rows: Iterable[tuple[str, Sequence[str]]]) -> Iterator[Concept]:
        """Each row comes with its place."""
        for place, row in rows:
            cells = dict(enumerate(row))
            is_literal = fold_case(cells.get(self._literal, "").strip()) in _YES
            if is_literal or not (0 in self._sides and cells[0].startswith("#")):
                try:
                    yield self._concept(cells, is_literal)
                except ValueError as error:
                    raise InputError(f"{path}, {place}: {error}") from None

    def _concept(self, cells: dict[int, str], is_literal: bool) -> Concept:
        statuses = dict.fromkeys(self._sides, Status.UNSTATED)
        barred: Concept = []
        for index, role in self._remarks.items():
            if not (cell := cells.get(index, "").strip()):
                continue
            # One such column speaks of the row; of several, each speaks of the term on its left.
            several = list(self._remarks.values()).count(role) > 1
            about = [column for column in self._sides if column < index][-1:] if several else self._sides
            if role == _DEPRECATED and fold_case(cell) not in (*_YES, *_NO, role):
                barred += _designations(TARGET, cell, Status.DEPRECATED)
            elif (status := _status(role, cell)) is not Status.UNSTATED:
                statuses |= {column: status for column in about if statuses[column] is not Status.DEPRECATED}
        return [
            designation
            for index, side in self._sides.items()
            for designation in _designations(side, cells.get(index, ""), statuses[index], is_literal)
        ] + barred


def has_syntax(term: str) -> bool:
    """Whether a cell with this term would be read as a comment, or as several terms."""
    return term.startswith("#") or bool(_ALTERNATIVES.search(term))


def _is_half_a_header(row: Sequence[str]) -> bool:
    """`Term, Definition` is one, but `kaynak, source` is an entry."""
    (role, language), (next_role, _) = map(_meaning, row[:2])
    return bool(language or role in (SOURCE, TARGET)) and next_role in (_STATUS, _DEPRECATED, _NOTE)


def _designations(side: str, cell: str, status: Status, is_literal: bool = False) -> Concept:
    """`scale; gauge` is two terms."""
    text = restored(cell.strip())
    return [Designation(side, term, status) for term in ([text] if is_literal else _ALTERNATIVES.split(text))]


def _status(role: str, cell: str) -> Status:
    if role == _DEPRECATED:
        return Status.ADMITTED if fold_case(cell) in _NO else Status.DEPRECATED
    if role == _NOTE:
        # Only a word that stands alone: in `gauge is deprecated` it is another term that is.
        remarks = re.split("[;,.:()]", cell)
        return Status.DEPRECATED if Status.DEPRECATED in map(status_named, remarks) else Status.UNSTATED
    if (status := status_named(cell)) is None:
        raise ValueError(f"unknown status {cell[:40]!r}; write preferred, admitted or deprecated")
    return status


def _meaning(heading: str) -> tuple[str | None, str | None]:
    """The role and the language of a heading such as `Source term`, `Türkçe` or `Target (en-GB)`."""
    folded = fold_case(heading[:100])
    words = " ".join(re.findall(r"[^\W\d_]+", folded))
    rest = " ".join(_FILLERS.sub("", words).split())
    if not rest:
        return (SOURCE if words.startswith(("term", "terim")) else None), None
    if role := _roles().get(rest) or _roles().get(rest.removesuffix("s")):
        return role, None
    for heading_words, role in _roles().items():
        bare = re.sub(rf"(?<![^\W_]){heading_words}(?![^\W_])", "", folded, count=1)
        if bare != folded and (language := _language(bare)):
            return role, language
    return None, _language(folded)


def _language(folded: str) -> str | None:
    """A code, or a name in one of a few languages, perhaps with a region in brackets."""
    text = _FILLERS.sub("", folded.replace("_", "-")).strip(" -()[]:#0123456789")
    if _LANGUAGE_TAG.fullmatch(text) and text not in _NOT_LANGUAGES:
        key = key_if_known(text)
        if key and len(key.partition("-")[0]) == 2:
            return text
    return _language_names().get(re.split(r"\s*[-(]", text)[0])


@cache
def _roles() -> dict[str, str]:
    return {fold_case(word): role for role, words in _HEADINGS.items() for word in words.split(", ")}


@cache
def _language_names() -> dict[str, str]:
    return {
        fold_case(name): code
        for naming in _NAMING_LANGUAGES
        for code, name in Locale(naming).languages.items()
        if len(code) == 2
    }
