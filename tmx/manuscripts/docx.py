"""Word documents. Only the parts with text are parsed, and only those that change are written anew."""

from collections.abc import Iterator
from pathlib import Path

import langcodes
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PACKAGE_URI, PackURI

from tmx.documents.archive import Archive
from tmx.documents.xml_file import Element, XmlFile
from tmx.manuscripts import docx_revisions as revisions
from tmx.manuscripts.docx_fields import Fields
from tmx.manuscripts.docx_initials import is_initial, set_initial, with_initial
from tmx.manuscripts.docx_names import COMPATIBILITY, W, setting
from tmx.manuscripts.docx_pieces import ParagraphReader
from tmx.manuscripts.docx_steps import ParagraphWriter
from tmx.manuscripts.docx_styles import Looks, kept_styles
from tmx.manuscripts.manuscript import Manuscript
from tmx.manuscripts.pieces import Paragraph
from tmx.safe_xml import parse_xml

_STORIES = {
    RELATIONSHIP_TYPE.FOOTNOTES: "footnotes-",
    RELATIONSHIP_TYPE.ENDNOTES: "endnotes-",
    RELATIONSHIP_TYPE.HEADER: "header-",
    RELATIONSHIP_TYPE.FOOTER: "footer-",
}


class DocxManuscript(Manuscript):
    def __init__(self, path: Path, language: str, most: int | None = None) -> None:
        self._archive = Archive(path, "Word document")
        # The names of parts ignore letter case.
        self._names = {name.lower(): name for name in self._archive.names}
        main = self._main_part()
        related = self._related(PackURI("/" + main))
        self._labels = {main: ""} | {
            name: label for kind, label in _STORIES.items() for name in related.get(kind, [])
        }
        self._parts = {name: XmlFile(self._archive.xml(name)) for name in self._labels}
        if self._parts[main].root.tag != W + "document":
            raise self._archive.error("not a Word document; save it from Word as .docx")
        self._kept_styles: set[str] = set()
        for name in related.get(RELATIONSHIP_TYPE.STYLES, [])[:1]:
            self._kept_styles = kept_styles(parse_xml(self._archive.xml(name)).getroot())
        self._changed = self._accept_changes(self._parts[main].root)
        self._paragraphs: list[tuple[str, Element, Paragraph]] = []
        super().__init__(path, self._read(), language, most)

    def _main_part(self) -> str:
        related = self._related(PACKAGE_URI)
        if any("purl.oclc.org/ooxml" in kind for kind in related):
            raise self._archive.error(
                'it is in Strict Open XML; save it from Word as "Word Document (.docx)"'
            )
        if RELATIONSHIP_TYPE.OFFICE_DOCUMENT not in related:
            raise self._archive.error("not a Word document; save it from Word as .docx")
        return related[RELATIONSHIP_TYPE.OFFICE_DOCUMENT][0]

    def _related(self, part: PackURI) -> dict[str, list[str]]:
        """The members that a part refers to, by the type of the relationship."""
        found: dict[str, list[str]] = {}
        if listing := self._names.get(part.rels_uri.membername.lower()):
            for link in parse_xml(self._archive.xml(listing)).iter("{*}Relationship"):
                target = PackURI.from_rel_ref(part.baseURI, link.get("Target", ""))
                if name := self._names.get(target.membername.lower()):
                    found.setdefault(link.get("Type", ""), []).append(name)
        return {kind: sorted(names) for kind, names in found.items()}

    def _accept_changes(self, body: Element) -> set[str]:
        """Returns the parts that had any."""
        changed = {name for name, part in self._parts.items() if revisions.has_changes(part.root)}
        notes = revisions.notes_referred_to(body)
        for name in changed:
            revisions.accept_changes(self._parts[name].root)
        deleted = notes - revisions.notes_referred_to(body)
        return changed | {
            name for name, part in self._parts.items() if revisions.remove_notes(part.root, deleted)
        }

    def _read(self) -> Iterator[Paragraph]:
        looks = Looks()
        for name, part in self._parts.items():
            fields = Fields(part.root)
            for number, element in enumerate(part.root.iter(W + "p"), 1):
                if setting(element, "pPr/pStyle") in self._kept_styles or is_initial(element):
                    continue
                pieces = list(ParagraphReader(element, fields, looks, self._kept_styles).pieces())
                paragraph = Paragraph(f"{self._labels[name]}p{number}", with_initial(element, pieces))
                for copy in element.iterancestors(COMPATIBILITY + "Choice", COMPATIBILITY + "Fallback"):
                    paragraph.alternatives = copy.getparent()
                    paragraph.is_fallback |= copy.tag == COMPATIBILITY + "Fallback"
                self._paragraphs.append((name, element, paragraph))
                yield paragraph

    def _write(self, target_lang: str) -> bytes:
        language = _proofing_language(target_lang)
        for name, element, paragraph in self._paragraphs:
            if paragraph.changed:
                ParagraphWriter(element, language).write(set_initial(element, paragraph.pieces))
                self._changed.add(name)
        return self._archive.to_bytes({name: self._parts[name].to_bytes() for name in self._changed})


def _proofing_language(tag: str) -> str:
    """Word's spelling checkers are for a language in a region."""
    given = langcodes.Language.get(langcodes.standardize_tag(tag))
    script = given.script if given.language != "zh" else None
    return "-".join(filter(None, [given.language, script, given.maximize().territory]))
