"""One `trans-unit` of XLIFF 1, which holds one segment or, with `seg-source`, several."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml import etree

from tmx.documents import xliff1_marks as marks
from tmx.documents.bilingual import TOOL, label, status_of, words
from tmx.documents.document import Edit, Maker, Status, Suggestion, Unit
from tmx.documents.xliff_inline import InlineCodes, NativeCode
from tmx.documents.xliff_shown import (
    Proposal,
    find_shown,
    names_memory,
    names_mt,
    note_heading,
    note_texts,
    remove_notes,
    remove_ours,
)
from tmx.documents.xml_file import XML_LANG, XML_SPACE, Element, XmlFile, add_after, add_twin, empty
from tmx.segment import Segment

_WHOLE = ""
"""The key of the only segment of a unit without `seg-source`. Other keys are `mid`s."""
_NESTED_MID = "mid:"
"""The schema lets `alt-trans/@mid` name only a child of `seg-source`; others are named in `extradata`."""
_OTHERS_WERE = "others:"
"""One state serves the whole target, so `extype` keeps what it was for the segments that we did not fill."""


class TransUnit:
    def __init__(self, xml: XmlFile, element: Element, native: NativeCode, target_lang: str | None) -> None:
        self._xml, self._element, self._native = xml, element, native
        # One walk over the children, since each look-up in lxml costs as much.
        children = {child.tag: child for child in reversed(element)}
        source = children.pop(xml.namespace + "source", None)
        self._source = xml.required_child(element, "source") if source is None else source
        self._segmented = children.pop(xml.namespace + "seg-source", None)
        self._target = children.pop(xml.namespace + "target", None)
        self._trados = marks.trados_segments(element) if children else {}
        self._has_notes = xml.namespace + "note" in children
        has_proposals = xml.namespace + "alt-trans" in children or marks.MQ + "insertedmatch" in children
        self._proposals = self._read_proposals(target_lang) if has_proposals else {}
        self._status = marks.unit_status(element, self._target)
        self._sources = self._segments(self._segmented)
        self._targets = self._segments(self._target) if self._sources else {}
        self._last_note: Element | None = None
        self._with_text: set[str] = set()
        """The segments that have a target which is not ours to mark."""
        self._statuses: dict[str, Status] = {}
        if not self._sources:
            self._sources = {_WHOLE: self._source}
            self._targets = {} if self._target is None else {_WHOLE: self._target}
        elif self._target is not None and not self._targets and self._is_translated_whole(self._target):
            if len(self._sources) > 1:
                self._sources = {_WHOLE: self._source}
            self._targets = dict.fromkeys(self._sources, self._target)
        self.size = len(self._sources)

    def _segments(self, content: Element | None) -> dict[str, Element]:
        found: dict[str, Element] = {}
        for mark in () if content is None else content.iter(self._xml.namespace + "mrk"):
            if mark.get("mtype") == "seg":
                mid = mark.get("mid") or str(len(found) + 1)
                if mid in found:
                    raise self._xml.error(mark, f"two segments have the mid {mid!r}")
                found[mid] = mark
        return found

    def _is_translated_whole(self, target: Element) -> bool:
        """Some tools ignore `seg-source`, and write a target without its marks."""
        codes = InlineCodes(self._source, self._native)
        return status_of(codes.source, codes.read(target), self._status) is not Status.EMPTY

    def _read_proposals(self, target_lang: str | None) -> dict[str, list[Proposal]]:
        found = defaultdict(list)
        for element in self._element.iterchildren(
            self._xml.namespace + "alt-trans", marks.MQ + "insertedmatch"
        ):
            target = self._xml.child(element, "target")
            if target is None or element.get("alttranstype") in ("rejected", "reference"):
                continue
            makers = [
                element.get(name, "") for name in ("origin", "source", "tool", "tool-id", "match-quality")
            ]
            qualifier, described = target.get("state-qualifier"), " ".join(makers)
            is_mt = qualifier in marks.MT_QUALIFIERS or names_mt(described)
            rated = "match-quality" in element.attrib or "matchrate" in element.attrib
            is_match = rated or qualifier in marks.MEMORY_QUALIFIERS or names_memory(described)
            language = target.get(XML_LANG) or element.get(XML_LANG)
            if language and target_lang and language[:2].lower() != target_lang[:2].lower():
                continue
            extra = element.get("extradata", "")
            mid = (
                extra.removeprefix(_NESTED_MID)
                if extra.startswith(_NESTED_MID)
                else element.get("mid", _WHOLE)
            )
            found[mid].append(Proposal.of(element, target, next(filter(None, makers), ""), is_mt, is_match))
        return found

    def read(self, document: str) -> Iterator[tuple[str, Unit]]:
        """Each segment with its key. Its place may not yet be unique in the file."""
        ours = {
            key: proposal for key, found in self._proposals.items() for proposal in found if proposal.ours
        }
        of_others = self._status_of_others(ours)
        for key, content in self._sources.items():
            codes = InlineCodes(content, self._native)
            target = codes.read(self._targets[key]) if key in self._targets else None
            trados = self._trados.get(key)
            marked = marks.segment_status(self._status if key in ours else of_others, trados)
            status = status_of(codes.source, target, marked, self._element.get("approved") == "yes")
            self._statuses[key] = status
            if status not in (Status.EMPTY, Status.LOCKED):
                self._with_text.add(key)
            shown, maker = self._shown(key, codes, target, ours)
            place = "/".join(filter(None, [self._element.get("id") or self._element.get("resname"), key]))
            author, edited_at = marks.last_change(self._element, trados)
            unit = Unit(
                document, place or "unit", codes.source, target, status, shown, author, edited_at, maker
            )
            yield key, unit

    def _status_of_others(self, ours: dict[str, Proposal]) -> Status:
        if self._status is Status.DRAFT and _WHOLE not in self._sources:
            before = {proposal.element.get("extype") for proposal in ours.values()}
            for status in (Status.UNMARKED, Status.CONFIRMED, Status.REVIEWED, Status.REJECTED):
                if before == {_OTHERS_WERE + status}:
                    return status
        return self._status

    def _shown(
        self, key: str, codes: InlineCodes, target: Segment | None, ours: dict[str, Proposal]
    ) -> tuple[Suggestion | None, Maker]:
        if key == _WHOLE and ours and _WHOLE not in ours:
            # Another tool has joined the segments that we filled.
            first, *_ = ours.values()
            text = " ".join(codes.read(proposal.target).text for proposal in ours.values())
            maker = Maker(first.origin or "mt", first.engine, ours=True)
            return Suggestion(Segment.of([text]), maker.origin, maker.engine), maker
        proposals = self._proposals.get(key, [])
        if key != _WHOLE and len(self._sources) == 1:
            proposals = proposals + self._proposals.get(_WHOLE, [])
        marked = marks.maker_of(self._element, self._target, self._trados.get(key))
        return find_shown(proposals, codes, target, marked)

    def fill(self, key: str, suggestion: Suggestion, with_notes: bool) -> None:
        self._with_text.discard(key)
        codes, text = self._put(key, suggestion.target, Status.DRAFT)
        assert self._target is not None
        self._target.set("state", marks.NEEDS_REVIEW)
        if "state-qualifier" in self._target.attrib and not self._with_text:
            del self._target.attrib["state-qualifier"]
        # XLIFF 1.0 has no qualifiers, and one would also describe the unit's other segments.
        if suggestion.origin != "copy" and not self._with_text and self._xml.root.get("version") != "1.0":
            self._target.set(
                "state-qualifier", "mt-suggestion" if suggestion.origin == "mt" else "exact-match"
            )
        system = label(suggestion) if with_notes else TOOL
        marks.mark_for_review(self._element, self._trados.get(key), suggestion, system)
        if with_notes:
            self._add_alt_trans(key, codes, text, suggestion)
            if suggestion.notes or self._has_notes:
                self._replace_notes(key, suggestion.notes)

    def edit(self, key: str, edit: Edit) -> None:
        self._put(key, edit.target, edit.status)
        assert self._target is not None
        marks.mark_target(self._element, self._target, self._statuses.values())
        marks.mark_edited(self._element, self._trados.get(key), edit)
        if self._has_notes:
            self._replace_notes(key, ())

    def _put(self, key: str, target: Segment, status: Status) -> tuple[InlineCodes, Segment]:
        if self._last_note is None:
            self._prepare()
        self._statuses[key] = status
        codes = InlineCodes(self._sources[key], self._native)
        text = codes.writable(target)
        self._write(codes, text, self._targets[key])
        return codes, text

    def _replace_notes(self, key: str, notes: Sequence[str]) -> None:
        heading, tag = note_heading(key, self.size), self._xml.namespace + "note"
        remove_notes([note for note in self._element.iterchildren(tag) if is_our_note(note)], heading)
        self._last_note = self._last_standard_child()
        for text in note_texts(heading, notes):
            self._last_note = add_after(self._last_note, tag)
            self._last_note.set("from", TOOL)
            self._last_note.text = text

    def _add_alt_trans(self, key: str, codes: InlineCodes, text: Segment, suggestion: Suggestion) -> None:
        assert self._last_note is not None
        self._last_note = kept = add_after(self._last_note, self._xml.namespace + "alt-trans")
        if (
            key != _WHOLE
            and self._sources[key].get("mid")
            and self._sources[key].getparent() is self._segmented
        ):
            kept.set("mid", key)
        elif key != _WHOLE:
            kept.set("extradata", _NESTED_MID + key)
        kept.set("origin", label(suggestion))
        if self._with_text:
            kept.set("extype", _OTHERS_WERE + self._status)
        codes.write(codes.source, etree.SubElement(kept, self._source.tag))
        self._write(codes, text, etree.SubElement(kept, self._xml.namespace + "target"))
        if space := self._source.get(XML_SPACE) or self._element.get(XML_SPACE):
            kept.set(XML_SPACE, space)
        remove_ours(self._proposals.pop(key, []))

    def _write(self, codes: InlineCodes, text: Segment, into: Element) -> None:
        codes.write(text, into)
        if into.tag == self._xml.namespace + "target":
            # The schema takes a `mid` here for a reference to a segment.
            for mark in into.iterchildren(self._xml.namespace + "mrk"):
                mark.attrib.pop("mid", "")

    def _prepare(self) -> None:
        """Give every segment its place in the target."""
        if self._target is None:
            anchor = self._source if self._segmented is None else self._segmented
            self._target = add_after(anchor, self._xml.namespace + "target")
            if space := self._source.get(XML_SPACE):
                self._target.set(XML_SPACE, space)
        if _WHOLE in self._sources:
            self._targets = {_WHOLE: self._target}
        else:
            self._add_segment_marks(self._target)
        self._last_note = self._last_standard_child()

    def _last_standard_child(self) -> Element:
        """Other tools' elements must stay last."""
        return next(self._element.iterchildren((self._xml.namespace or "{}") + "*", reversed=True))

    def _add_segment_marks(self, target: Element) -> None:
        assert self._segmented is not None
        if not self._targets:
            empty(target)
            target.text = self._segmented.text
            target.extend(deepcopy(child) for child in self._segmented)
            self._targets = self._segments(target)
            for mark in self._targets.values():
                empty(mark)
        previous = None
        for key, source in self._sources.items():
            if key not in self._targets:
                self._targets[key] = _add_mark(target, source, previous)
            mark = self._targets[key]
            previous = (source, mark)
            if len(mark) == 0 and not mark.text:
                codes = InlineCodes(source, self._native)
                if not words(codes.source):
                    codes.write(codes.source, mark)


def is_our_note(note: Element) -> bool:
    return note.get("from") == TOOL


def _add_mark(target: Element, source: Element, previous: tuple[Element, Element] | None) -> Element:
    """An empty twin of the `source` mark after that of the segment before, spaced as in the source."""
    mark = add_twin(target, source)
    if previous is None:
        target.insert(0, mark)
        mark.tail = target.text or source.tail
        target.text = None
    else:
        source_before, before = previous
        before.addnext(mark)
        mark.tail, before.tail = before.tail, source_before.tail
    return mark
