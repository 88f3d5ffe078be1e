"""Fields, content controls and bookmarks: which hold the author's words, and which a program's."""

import re
from dataclasses import dataclass

from tmx.documents.xml_file import Element, local_name
from tmx.manuscripts.docx_names import W, setting, w
from tmx.manuscripts.pieces import Role

_LISTS = {"TOC", "INDEX"}
_QUOTING = {"HYPERLINK", "REF", "STYLEREF", "TITLE"}
_COUNTING = {"SEQ", "REF", "STYLEREF", "PAGEREF", "PAGE", "NUMPAGES", "SECTIONPAGES"}
_INVISIBLE = {"XE", "TC", "TA", "RD", "SET"}
_NUMBER = re.compile(r"(?:\d+|[IVXLC]+|[ivxlc]+|[A-Z]\d*)(?:[.-]\d+)*[a-z]?")
_ADDRESS = re.compile(r"\s*(?:\w+://|www\.|doi:|10\.\d+/|[^\s@]+@)\S+\s*", re.IGNORECASE)
# Reference managers use bookmarks for a document that goes between Word and LibreOffice.
_CITATION_MARK = re.compile(r"\s*(?:ZOTERO_|Mendeley_|CSL_|JR_cite|JR_bib|JABREF_|ADDIN )", re.IGNORECASE)
_CITATION_TAG = re.compile(r"MENDELEY_|Citavi|EndNote|ZOTERO|paperpile|rw\.", re.IGNORECASE)
_CONTROLS_WITHOUT_PROSE = {
    *("citation", "bibliography", "equation", "picture", "checkbox"),
    *("date", "dropDownList", "comboBox", "showingPlcHdr"),
}


@dataclass(slots=True)
class Field:
    """A complex field, or a bookmark that serves as one."""

    end: Element | None = None
    separator: Element | None = None
    instruction: str = ""

    @property
    def is_list(self) -> bool:
        """Its entries are translated, so that they agree with the headings before anyone updates it."""
        return _name(self.instruction) in _LISTS | {"HYPERLINK"} and self.separator is not None


class Fields:
    def __init__(self, root: Element) -> None:
        self.starting_at = _fields(root)
        self.hiding: dict[Element, Element | None] = {}
        """The paragraphs that begin inside what must stay as it is, with the element that ends that."""
        end = None
        for element in root.iter(*w("p fldChar bookmarkStart bookmarkEnd")):
            if element is end:
                end = None
            elif end is not None and element.tag == W + "p":
                self.hiding[element] = end
            elif end is None and (field := self.starting_at.get(element)) and not field.is_list:
                end = field.end
        for control in filter(is_kept_control, root.iter(W + "sdt")):
            self.hiding |= dict.fromkeys(control.iter(W + "p"))


def _fields(root: Element) -> dict[Element, Field]:
    """By their first element. One that never ends is left out."""
    found: dict[Element, Field] = {}
    opened: list[Field] = []
    marks: dict[str | None, Field] = {}
    for element in root.iter(*w("fldChar instrText bookmarkStart bookmarkEnd")):
        kind = element.get(W + "fldCharType") or local_name(element)
        if kind == "begin":
            opened.append(found.setdefault(element, Field()))
        elif kind == "bookmarkStart" and _CITATION_MARK.match(element.get(W + "name", "")):
            marks[element.get(W + "id")] = found[element] = Field()
        elif kind == "bookmarkEnd" and element.get(W + "id") in marks:
            marks.pop(element.get(W + "id")).end = element
        elif opened and kind == "instrText":
            # Only the name matters, and a citation's data can be long.
            opened[-1].instruction = (opened[-1].instruction + (element.text or "")).lstrip()[:20]
        elif opened and kind == "separate":
            opened[-1].separator = element
        elif opened and kind == "end":
            opened.pop().end = element
    return {start: field for start, field in found.items() if field.end is not None}


def role_of_field(instruction: str, result: str) -> Role:
    """OPEN for a field whose result is translated."""
    name = _name(instruction)
    if name in _INVISIBLE:
        return Role.ANCHOR
    if name == "NOTEREF":
        return Role.NOTE
    if name in _COUNTING and _NUMBER.fullmatch(result):
        return Role.NUMBER
    if name in _LISTS or (name in _QUOTING and is_prose(result)):
        return Role.OPEN
    return Role.WORD


def is_prose(label: str) -> bool:
    """Whether the text of a link has words, and is not just its address."""
    return any(map(str.isalpha, label)) and not _ADDRESS.fullmatch(label)


def is_kept_control(control: Element) -> bool:
    settings = control.iterfind(f"{W}sdtPr/*")
    return any(local_name(one) in _CONTROLS_WITHOUT_PROSE for one in settings) or bool(
        _CITATION_TAG.match(setting(control, "sdtPr/tag"))
    )


def _name(instruction: str) -> str:
    return "".join(instruction.replace("\\", " ").split()[:1]).upper()
