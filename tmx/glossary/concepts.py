"""What every kind of glossary holds: concepts, each with its terms in two or more languages."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from lang.folding import fold_case

SOURCE, TARGET = "source", "target"
"""Sides of a table whose languages are not named."""


class Status(IntEnum):
    """In the order of preference."""

    PREFERRED = 0
    UNSTATED = 1
    ADMITTED = 2
    DEPRECATED = 3


class Designation(NamedTuple):
    side: str
    """A language tag, `SOURCE` or `TARGET`."""
    text: str
    status: Status = Status.UNSTATED


Concept = list[Designation]

_STATUS_WORDS = {
    Status.PREFERRED: (
        "preferred, recommended, standardized, standardised, legal, regulated, "
        "tercih edilen, önerilen, bevorzugt, Vorzugsbenennung"
    ),
    Status.ADMITTED: (
        "admitted, allowed, accepted, permitted, approved, valid, active, ok, alternative, synonym, "
        "kabul, kabul edilen, onaylı, onaylandı, geçerli, erlaubt, zulässig, zugelassen"
    ),
    Status.DEPRECATED: (
        "deprecated, superseded, obsolete, outdated, forbidden, prohibited, banned, blocked, rejected, "
        "avoid, not recommended, not allowed, do not use, don't use, never use, nonterm, "
        "yasak, yasaklı, kullanma, kullanmayın, kullanılmaz, kullanılmamalı, önerilmez, önerilmeyen, "
        "eskimiş, verboten, veraltet, abgelehnt"
    ),
    Status.UNSTATED: "new, draft, proposed, pending, unknown, none, n/a, yeni, taslak, neu",
}
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u00ad\u200b\u2060\ufeff\ufffe\uffff]")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, fold_case(unicodedata.normalize("NFKC", text))))


_STATUSES = {_letters(word): status for status, words in _STATUS_WORDS.items() for word in words.split(",")}


def status_named(name: str) -> Status | None:
    """Reads TBX's `deprecatedTerm-admn-sts` and `notRecommended`, and what people type. None if unknown."""
    letters = _letters(name).removesuffix("admnsts")
    return _STATUSES.get(letters, _STATUSES.get(letters.removesuffix("term"))) if letters else Status.UNSTATED


def clean(term: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_CONTROLS.sub("", " ".join(term.split())).split()))
