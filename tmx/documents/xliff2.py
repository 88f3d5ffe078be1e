"""XLIFF 2.0 to 2.2."""

from tmx.documents.bilingual import TOOL, Places, parse_label
from tmx.documents.document import Edit, Status, Suggestion, Unit
from tmx.documents.xliff2_unit import MTC, UnitElement, remove_if_empty
from tmx.documents.xml_file import XML_LANG, Element, XmlFile, remove


class Xliff2Document:
    assumed_source_lang: str | None = None
    has_placeholders = False
    is_bilingual = True

    def __init__(self, xml: XmlFile, most: int | None = None) -> None:
        self._xml = xml
        self.source_lang = xml.root.get("srcLang") or None
        self.target_lang = xml.root.get("trgLang") or None
        self.units: list[Unit] = []
        self._homes: dict[str, tuple[Element, str]] = {}
        self._shared: dict[Element, UnitElement] = {}
        self._targets_to_label: list[Element] = []
        self._with_notes = True
        places = Places()
        for file in xml.root.iterchildren(xml.namespace + "file"):
            original = file.get("original", "")
            for element in xml.outermost(file, "unit"):
                if most and len(self.units) >= most:
                    return
                holder = UnitElement(xml, element, self._targets_to_label)
                xml.check_segment_count(element, len(holder.segments))
                for key, source, target, status, (shown, maker) in holder.read():
                    place = places.unique(f"{file.get('id', '')}/{element.get('id', '')}/{key}")
                    self.units.append(Unit(original, place, source, target, status, shown, maker=maker))
                    if status is not Status.LOCKED:
                        self._homes[place] = (element, key)
                        # A unit of one segment is read again when it is filled, which saves memory.
                        if len(holder.segments) > 1:
                            self._shared[element] = holder

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        holder, key = self._home_of(unit)
        holder.fill(key, suggestion, self._with_notes)

    def edit(self, unit: Unit, edit: Edit) -> None:
        holder, key = self._home_of(unit)
        holder.edit(key, edit)

    def _home_of(self, unit: Unit) -> tuple[UnitElement, str]:
        element, key = self._homes[unit.place]
        return self._shared.get(element) or UnitElement(self._xml, element, self._targets_to_label), key

    def without_notes(self) -> None:
        self._with_notes = False
        for kept in list(self._xml.root.iter(MTC + "match", self._xml.namespace + "note")):
            if kept.get("category") == TOOL or parse_label(kept.get("origin", "")):
                holder = kept.getparent()
                remove(kept)
                remove_if_empty(holder)

    def to_bytes(self, target_lang: str) -> bytes:
        language = self.target_lang or target_lang.replace("_", "-")
        self._xml.root.set("trgLang", language)
        for target in self._targets_to_label:
            target.set(XML_LANG, language)
        return self._xml.to_bytes()
