"""XLIFF 1.0 to 1.2, with the dialects of Trados and memoQ."""

from dataclasses import replace

from lang.codes import LanguageError, language_key
from tmx.documents.bilingual import Places, parse_label
from tmx.documents.document import Edit, Status, Suggestion, Unit
from tmx.documents.xliff1_marks import trados_codes, unname_models
from tmx.documents.xliff1_unit import TransUnit, is_our_note
from tmx.documents.xliff_inline import NativeCode
from tmx.documents.xml_file import XML_LANG, Element, XmlFile, remove


class Xliff1Document:
    assumed_source_lang: str | None = None
    has_placeholders = False
    is_bilingual = True

    def __init__(self, xml: XmlFile, most: int | None = None) -> None:
        self._xml = xml
        files = list(xml.root.iterchildren(xml.namespace + "file"))
        # Converters add files without units, in any language, to carry the original.
        self._files = [
            file for file in files if file.find(f".//{xml.namespace}trans-unit") is not None
        ] or files
        self.source_lang = self._language("source")
        self.target_lang = self._language("target")
        self.units: list[Unit] = []
        self._homes: dict[str, tuple[Element, NativeCode, str]] = {}
        self._shared: dict[Element, TransUnit] = {}
        self._with_notes = True
        places = Places()
        for file in self._files:
            native, original = _native_codes(file), file.get("original", "")
            for element in xml.outermost(file, "trans-unit"):
                if most and len(self.units) >= most:
                    return
                trans_unit = TransUnit(xml, element, native, self.target_lang)
                xml.check_segment_count(element, trans_unit.size)
                for key, unit in trans_unit.read(original):
                    place = places.unique(unit.place)
                    self.units.append(unit if place == unit.place else replace(unit, place=place))
                    if unit.status is not Status.LOCKED:
                        self._homes[place] = (element, native, key)
                        # A unit of one segment is read again when it is filled, which saves memory.
                        if trans_unit.size > 1:
                            self._shared[element] = trans_unit

    def _language(self, side: str) -> str | None:
        first = None
        for file in self._files:
            tag = file.get(f"{side}-language")
            if not tag:
                content = file.find(f".//{self._xml.namespace}trans-unit/{self._xml.namespace}{side}")
                tag = None if content is None else content.get(XML_LANG)
            if first and tag and not _same_language(first, tag):
                raise self._xml.error(
                    file,
                    f"this <file> has the {side} language {tag} but an earlier one has {first}; split them",
                )
            first = first or tag
        return first

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        trans_unit, key = self._home_of(unit)
        trans_unit.fill(key, suggestion, self._with_notes)

    def edit(self, unit: Unit, edit: Edit) -> None:
        trans_unit, key = self._home_of(unit)
        trans_unit.edit(key, edit)

    def _home_of(self, unit: Unit) -> tuple[TransUnit, str]:
        element, native, key = self._homes[unit.place]
        return self._shared.get(element) or TransUnit(self._xml, element, native, self.target_lang), key

    def without_notes(self) -> None:
        self._with_notes = False
        for kept in list(
            self._xml.root.iter(self._xml.namespace + "alt-trans", self._xml.namespace + "note")
        ):
            if is_our_note(kept) or parse_label(kept.get("origin", "")):
                remove(kept)
        unname_models(self._xml.root)

    def to_bytes(self, target_lang: str) -> bytes:
        for file in self._files:
            if not file.get("target-language"):
                file.set("target-language", (self.target_lang or target_lang).replace("_", "-"))
        return self._xml.to_bytes()


def _native_codes(file: Element) -> NativeCode:
    codes = trados_codes(file)
    return lambda node, kind: codes.get((node.get("id"), kind), "")


def _same_language(one: str, other: str) -> bool:
    try:
        return one == other or language_key(one) == language_key(other)
    except LanguageError:
        return False
