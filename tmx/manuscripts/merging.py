"""Putting an edited XLIFF's translations into the manuscript that it was extracted from."""

import unicodedata
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path, PureWindowsPath

from lang.codes import LanguageError
from tmx.documents import xliff1_marks as marks
from tmx.documents.bilingual import UNWRITABLE, status_of
from tmx.documents.document import VOUCHED_FOR, Status, Unit
from tmx.documents.xliff_inline import InlineCodes
from tmx.documents.xml_file import Element, XmlFile
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.limits import check_segments, check_size
from tmx.manuscripts.manuscript import Manuscript
from tmx.segment import Segment

_SEGMENTS = ".//{*}mrk[@mtype='seg']"


@dataclass
class Merged:
    """The places of the segments, by what became of them."""

    translated: list[str] = field(default_factory=list)
    untranslated: list[str] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)
    """Of the translated: those that are still marked as drafts."""
    broken_tags: list[str] = field(default_factory=list)
    """Of the translated: those whose tags had to be mended."""


class EditedXliff:
    """Read by whole units, since a tool may have cut them into segments and left tags between those."""

    def __init__(self, path: Path) -> None:
        check_size(path)
        self._xml = xml = XmlFile(path)
        # Converters add files without units, to carry the original.
        files = [file for file in xml.root.iterfind("{*}file") if file.find(".//{*}trans-unit") is not None]
        if len(files) != 1:
            raise xml.error(xml.root, "not the XLIFF 1.2 of one manuscript, as tashih extract writes it")
        (file,) = files
        self.original = PureWindowsPath(file.get("original", "")).name
        try:
            self.languages = Languages.of(file.get("source-language", ""), file.get("target-language", ""))
        except LanguageError as error:
            raise xml.error(file, str(error)) from error
        units = map(self._unit, file.iter(xml.namespace + "trans-unit"))
        self._units = [unit for unit in units if unit.source.text.strip()]
        for unit in self._units:
            check_segments(path, f"segment {unit.place}", unit.target)

    def _unit(self, element: Element) -> Unit:
        codes = InlineCodes(self._xml.required_child(element, "source"), lambda node, kind: "")
        written = self._xml.child(element, "target")
        target = None if written is None or _has_empty_segment(written, element) else codes.read(written)
        of_unit = marks.unit_status(element, written)
        stated = {marks.segment_status(of_unit, one) for one in marks.trados_segments(element).values()}
        marked = next((one for one in (Status.REJECTED, Status.DRAFT, *stated) if one in stated), of_unit)
        # A locked segment's translation is meant to stay.
        status = status_of(codes.source, target, Status.CONFIRMED if marked is Status.LOCKED else marked)
        return Unit(self.original, element.get("id", ""), codes.source, target, status)

    def merge_into(self, manuscript: Manuscript, path: Path) -> Merged:
        merged = Merged()
        for own, edited in self._matched(manuscript.units, path):
            if edited.target is None or edited.status in (Status.EMPTY, Status.LOCKED, Status.REJECTED):
                if any(map(str.isalpha, own.source.text)):
                    merged.untranslated.append(own.place)
                continue
            merged.translated.append(own.place)
            if edited.status not in (*VOUCHED_FOR, Status.UNMARKED):
                merged.unconfirmed.append(own.place)
            if not manuscript.put(own, edited.target):
                merged.broken_tags.append(own.place)
        return merged

    def _matched(self, units: list[Unit], path: Path) -> list[tuple[Unit, Unit]]:
        """By id, or in order where a tool has renumbered the units. Either way each source must agree."""
        by_id = {unit.place: unit for unit in self._units}
        keeps_ids = len(self._units) == len(units) and all(unit.place in by_id for unit in units)
        pairs = list(zip_longest(units, [by_id[unit.place] for unit in units] if keeps_ids else self._units))
        for own, edited in pairs:
            if not (own and edited and _essence(own.source) == _essence(edited.source)):
                raise InputError(f"{path}: {self._difference(units, own, edited)}")
        return pairs

    def _difference(self, units: list[Unit], own: Unit | None, edited: Unit | None) -> str:
        xliff = self._xml.path
        shared = {_essence(unit.source) for unit in units} & {_essence(unit.source) for unit in self._units}
        if 2 * len(shared) < min(len(units), len(self._units)) or not shared:
            return f"not the manuscript that {xliff} was extracted from ({self.original}), or it has changed"
        if own and edited:
            where = f"segment {own.place} differs"
        else:
            where = f"segment {own.place} is not in it" if own else "its last segments are gone"
        return (
            f"has changed since {xliff} was extracted: {where}; "
            "learn that file, then extract and translate again"
        )


def _has_empty_segment(target: Element, unit: Element) -> bool:
    """Half a translation would silently drop the rest of the sentence."""

    def with_text(content: Element) -> set[str | None]:
        found = content.iterfind(_SEGMENTS)
        return {mark.get("mid") for mark in found if "".join(map(str, mark.itertext())).strip()}

    segmented = unit.find("{*}seg-source")
    if segmented is None or target.find(_SEGMENTS) is None:
        return False
    return not with_text(segmented) <= with_text(target)


def _essence(source: Segment) -> str:
    """The text and tags, whatever a tool did to white space."""
    return "".join(unicodedata.normalize("NFC", UNWRITABLE.sub("", str(source))).split())
