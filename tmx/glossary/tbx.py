"""TBX: the 2008 standard (`martif`), that of 2019 in both of its styles, and the first TBX-Min."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from tmx.errors import InputError
from tmx.glossary.concepts import Concept, Designation, Status, status_named
from tmx.safe_xml import iterate_xml

_ROOTS = ("{*}martif", "{*}tbx", "{*}TBX")
_CONCEPTS = ("{*}termEntry", "{*}conceptEntry", "{*}entry")
_LANGUAGES = ("{*}langSet", "{*}langSec", "{*}langGroup")
_TERM_GROUPS = ("{*}tig", "{*}ntig", "{*}termSec", "{*}termGroup")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ABOUT_STATUS = re.compile("status|normativeAuthori[sz]ation|usage$", re.IGNORECASE)
_FLAG = re.compile("forbidden|deprecated", re.IGNORECASE)


def tbx_concepts(path: Path) -> Iterator[Concept]:
    is_tbx = False
    for element in iterate_xml(path, _CONCEPTS + _ROOTS):
        if element.getparent() is None:
            is_tbx = True
        else:
            yield list(_designations(element))
    if not is_tbx:
        raise InputError(f"{path}: not TBX, whose root element is martif or tbx")


def _designations(concept: etree._Element) -> Iterator[Designation]:
    concept_deprecated = _status(concept) is Status.DEPRECATED
    for section in concept.iterchildren(*_LANGUAGES):
        language = section.get(_XML_LANG) or section.get("lang") or ""
        all_deprecated = concept_deprecated or _status(section) is Status.DEPRECATED
        for group in section.iterchildren(*_TERM_GROUPS):
            for term in group.iter("{*}term"):
                text = etree.tostring(term, method="text", encoding="unicode", with_tail=False)
                yield Designation(language, text, Status.DEPRECATED if all_deprecated else _status(group))


def _status(level: etree._Element) -> Status:
    """What a concept, a language or a term says of itself. A deprecation outweighs all else."""
    lower_levels = set(level.iterchildren(*_LANGUAGES, *_TERM_GROUPS))
    notes = (note for child in level if child not in lower_levels for note in child.iter("{*}*"))
    stated = set(map(_stated, notes)) - {Status.UNSTATED}
    return Status.DEPRECATED if Status.DEPRECATED in stated else min(stated, default=Status.UNSTATED)


def _stated(note: etree._Element) -> Status:
    """The category is the `type` of a general element such as `termNote`, or the element's own name."""
    category, value = note.get("type") or etree.QName(note).localname, (note.text or "").strip()
    if _FLAG.search(category) and value.lower() in ("true", "yes", "1"):
        return Status.DEPRECATED
    status = status_named(value) if _ABOUT_STATUS.search(category) else None
    return Status.UNSTATED if status is None else status
