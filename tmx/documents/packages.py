"""memoQ's and Trados's packages: zip archives around XLIFF files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lang.codes import regional_key
from tmx.documents.archive import Archive
from tmx.documents.bilingual import Places
from tmx.documents.document import BilingualDocument, Document, Edit, Suggestion, Unit
from tmx.documents.xliff import read_xliff
from tmx.exchange.languages import fits, key_if_known
from tmx.safe_xml import parse_xml

_FROM_MEMOQ = "export the document from memoQ as plain XLIFF (Export Bilingual, .mqxliff)"
_FROM_TRADOS = (
    "open the package in Trados Studio, and take the .sdlxliff files from its target language's folder"
)


class Package:
    """The units of several XLIFF files. All else in the archive is written back as it was."""

    assumed_source_lang: str | None = None
    has_placeholders = False
    is_bilingual = True

    def __init__(self, archive: Archive, names: Sequence[str], most: int | None) -> None:
        self._archive = archive
        self._documents: dict[str, BilingualDocument] = {}
        for name in names:
            self._documents[name] = read_xliff(archive.xml(name), most)
            if most and sum(len(document.units) for document in self._documents.values()) >= most:
                break
        self.source_lang = self._documents[names[0]].source_lang
        self.target_lang = self._documents[names[0]].target_lang
        self.units: list[Unit] = []
        self._homes: dict[str, tuple[Document, Unit]] = {}
        places = Places()
        for name, document in self._documents.items():
            if _languages(document) != _languages(self):
                raise archive.error(f"{name} is not in the languages of {names[0]}; unzip the package")
            for unit in document.units:
                place = places.unique(unit.place)
                self.units.append(unit if place == unit.place else replace(unit, place=place))
                self._homes[place] = (document, unit)

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        document, own = self._homes[unit.place]
        document.fill(own, suggestion)

    def edit(self, unit: Unit, edit: Edit) -> None:
        document, own = self._homes[unit.place]
        document.edit(own, edit)

    def without_notes(self) -> None:
        for document in self._documents.values():
            document.without_notes()

    def to_bytes(self, target_lang: str) -> bytes:
        return self._archive.to_bytes(
            {name: document.to_bytes(target_lang) for name, document in self._documents.items()}
        )


def _languages(document: Document) -> tuple[str | None, str | None]:
    return key_if_known(document.source_lang), key_if_known(document.target_lang)


def read_memoq_package(path: Path, most: int | None) -> Package:
    archive = Archive(path, "memoQ package")
    names = _ending_in(archive, ".mqxliff")
    if not names:
        raise archive.error(f"holds no .mqxliff file; {_FROM_MEMOQ}")
    return Package(archive, names, most)


def read_trados_package(path: Path, wanted: str | None, most: int | None) -> Package:
    """Each language has a folder. That of the source holds copies, which Trados never translates."""
    archive = Archive(path, "Trados package")
    projects = _ending_in(archive, ".sdlproj")
    if len(projects) != 1:
        raise archive.error(f"holds {len(projects)} project files, not one; {_FROM_TRADOS}")
    directions = parse_xml(archive.xml(projects[0])).iter("{*}LanguageDirection")
    files: dict[str, list[str]] = {}
    for name in _ending_in(archive, ".sdlxliff"):
        files.setdefault(name.replace("\\", "/").partition("/")[0].lower(), []).append(name)
    targets = {direction.get("TargetLanguageCode", "") for direction in directions}
    present = sorted(target for target in targets if target.lower() in files)
    if not present:
        raise archive.error(f"holds no .sdlxliff file in a target language; {_FROM_TRADOS}")
    chosen = present if wanted is None or len(present) == 1 else _closest(present, wanted)
    if len(chosen) != 1:
        raise archive.error(
            f"its target languages are {', '.join(present)}; choose one, as in --pair SRC:{present[0]}"
        )
    return Package(archive, files[chosen[0].lower()], most)


def _closest(tags: Sequence[str], wanted: str) -> list[str]:
    same_region = [tag for tag in tags if fits(tag, regional_key(wanted))]
    return same_region or [tag for tag in tags if key_if_known(tag) == key_if_known(wanted)]


def _ending_in(archive: Archive, ending: str) -> list[str]:
    # macOS adds a twin of each file when it zips a folder.
    return [name for name in archive.names if name.lower().endswith(ending) and "__MACOSX/" not in name]
