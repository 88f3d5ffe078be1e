"""One `unit` of XLIFF 2."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml import etree

from tmx.documents.bilingual import TOOL, label, status_of, words
from tmx.documents.document import Edit, Maker, Status, Suggestion
from tmx.documents.xliff2_marks import maker_of, mark_edited, mark_for_review, segment_status
from tmx.documents.xliff_inline import InlineCodes, protected_span
from tmx.documents.xliff_shown import (
    Proposal,
    find_shown,
    note_heading,
    note_texts,
    remove_notes,
    remove_ours,
)
from tmx.documents.xml_file import (
    XML_LANG,
    XML_SPACE,
    Element,
    XmlFile,
    add_after,
    inherited,
    local_name,
    remove,
)
from tmx.segment import Segment, TagKind

_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"
MTC = f"{{{_MATCHES}}}"
_DATA_REFERENCES = ("dataRef", "dataRefStart", "dataRefEnd")


class UnitElement:
    """A `unit`: segments that share their matches, their native codes and a scope for ids."""

    def __init__(self, xml: XmlFile, element: Element, targets_to_label: list[Element]) -> None:
        self._xml, self._element, self._targets_to_label = xml, element, targets_to_label
        self._parts = list(element.iterchildren(xml.namespace + "segment", xml.namespace + "ignorable"))
        original = xml.child(element, "originalData")
        self._data = {} if original is None else {data.get("id"): data for data in original}
        self.segments = self._name_segments()
        self._matches = next(element.iterchildren(MTC + "matches"), None)
        self._proposals = self._read_proposals()
        self._orders: dict[Element, int] | None = None

    def _name_segments(self) -> dict[str, Element]:
        """A segment without an id is named now as it will be when a match has to refer to it."""
        segments: dict[str, Element] = {}
        taken = {node.get("id") for part in self._parts for node in part.iter("*")}
        for part in self._parts:
            if local_name(part) == "segment":
                key = part.get("id")
                if key in segments:
                    raise self._xml.error(part, f"two segments of one unit have the id {key!r}")
                if not key:
                    key = f"s{len(segments) + 1}"
                    while key in taken:
                        key += "_"
                segments[key] = part
        return segments

    def _native(self, node: Element, kind: TagKind) -> str:
        reference = node.get("dataRef") or node.get("dataRefEnd" if kind is TagKind.CLOSE else "dataRefStart")
        if not reference or reference not in self._data:
            return ""
        return InlineCodes(self._data[reference], lambda node, kind: "").source.text

    def _codes(self, part: Element) -> InlineCodes:
        return InlineCodes(self._xml.required_child(part, "source"), self._native)

    def read(self) -> Iterator[tuple[str, Segment, Segment | None, Status, tuple[Suggestion | None, Maker]]]:
        translatable = inherited(self._element, "translate") != "no"
        protected = self._under_open_protection()
        for key, segment in self.segments.items():
            codes = self._codes(segment)
            content = self._xml.child(segment, "target")
            target = None if content is None else codes.read(content)
            marked = segment_status(segment) if translatable and segment not in protected else Status.LOCKED
            status = status_of(codes.source, target, marked)
            shown = find_shown(self._proposals.get(key, []), codes, target, maker_of(segment))
            yield key, codes.source, target, status, shown

    def _under_open_protection(self) -> set[Element]:
        """The segments touched by a do-not-translate span that does not end where it began."""
        touched: set[Element] = set()
        opened: set[str | None] = set()
        for part in self._parts:
            if opened:
                touched.add(part)
            source = self._xml.required_child(part, "source")
            for mark in source.iter(self._xml.namespace + "sm", self._xml.namespace + "em"):
                if mark.get("translate") == "no" and not protected_span(mark):
                    opened.add(mark.get("id"))
                    touched.add(part)
                opened.discard(mark.get("startRef"))
        return touched

    def _read_proposals(self) -> dict[str, list[Proposal]]:
        """By segment. A match refers to a segment or to a span in it."""
        if self._matches is None:
            return {}
        keys = {node.get("id"): key for key, segment in self.segments.items() for node in segment.iter("*")}
        keys |= {key: key for key in self.segments}
        found = defaultdict(list)
        for match in self._matches.iterchildren(MTC + "match"):
            target = self._xml.child(match, "target")
            referred = match.get("ref", "").rpartition("/")[2].removeprefix("#").removeprefix("t=")
            if target is not None and referred in keys and match.get("reference") != "yes":
                kind, maker = match.get("type", "tm"), match.get("origin", "")
                found[keys[referred]].append(Proposal.of(match, target, maker, kind == "mt", kind != "other"))
        return found

    def fill(self, key: str, suggestion: Suggestion, with_notes: bool) -> None:
        codes, text = self._put(key, suggestion.target)
        self.segments[key].set("id", key)
        mark_for_review(self.segments[key])
        if with_notes:
            self._add_match(key, codes, text, suggestion)
            self._replace_notes(key, suggestion.notes)

    def edit(self, key: str, edit: Edit) -> None:
        self._put(key, edit.target)
        mark_edited(self.segments[key], edit.status)
        self._replace_notes(key, ())

    def _put(self, key: str, target: Segment) -> tuple[InlineCodes, Segment]:
        if self._orders is None:
            self._orders = {}
            if len(self._parts) > 1:
                self._orders = self._free_orders()
                self._copy_parts_without_text()
        segment = self.segments[key]
        codes = self._codes(segment)
        text = codes.writable(target)
        codes.write(text, self._target(segment), code_points=True)
        return codes, text

    def _replace_notes(self, key: str, texts: Sequence[str]) -> None:
        namespace, heading = self._xml.namespace, note_heading(key, len(self.segments))
        notes = self._xml.child(self._element, "notes")
        if notes is None:
            if not texts:
                return
            notes = etree.SubElement(self._element, namespace + "notes")
            # After the modules' elements, and before the rest of the core's.
            next(self._element.iterchildren((namespace or "{}") + "*")).addprevious(notes)
            notes.tail = self._element.text
        remove_notes([note for note in notes if note.get("category") == TOOL], heading)
        for text in note_texts(heading, texts):
            etree.SubElement(notes, namespace + "note", category=TOOL, appliesTo="target").text = text
        remove_if_empty(notes)

    def _free_orders(self) -> dict[Element, int]:
        """An `order` for each part without a target whose own position another target has taken."""
        targets = [self._xml.child(part, "target") for part in self._parts]
        orders = [
            None if target is None else target.get("order", str(at)) for at, target in enumerate(targets, 1)
        ]
        taken = set(orders)
        free = (at for at, order in enumerate(orders, 1) if order is not None and str(at) not in taken)
        return {
            part: next(free, at)
            for at, (part, order) in enumerate(zip(self._parts, orders, strict=True), 1)
            if order is None and str(at) in taken
        }

    def _copy_parts_without_text(self) -> None:
        """Their codes may be the partners of those that we write. Bare ignorable space needs no target."""
        for part in self._parts:
            target, codes = self._xml.child(part, "target"), self._codes(part)
            needed = codes.source.tags if local_name(part) == "ignorable" else not words(codes.source)
            if needed and (target is None or not codes.read(target).parts):
                codes.write(codes.source, self._target(part), code_points=True)

    def _target(self, part: Element) -> Element:
        source = self._xml.required_child(part, "source")
        target = self._xml.child(part, "target")
        if target is None:
            target = add_after(source, self._xml.namespace + "target")
            if self._orders and part in self._orders:
                target.set("order", str(self._orders[part]))
            if inherited(part, XML_LANG):
                self._targets_to_label.append(target)
        if space := source.get(XML_SPACE):
            target.set(XML_SPACE, space)
        return target

    def _add_match(self, key: str, codes: InlineCodes, text: Segment, suggestion: Suggestion) -> None:
        if self._matches is None:
            prefixes = None if _MATCHES in self._element.nsmap.values() else {"mtc": _MATCHES}
            self._matches = etree.SubElement(self._element, MTC + "matches", nsmap=prefixes)
            self._element.insert(0, self._matches)
            self._matches.tail = self._element.text
        kind = {"mt": "mt", "memory": "tm", "copy": "other"}[suggestion.origin]
        match = etree.SubElement(
            self._matches, MTC + "match", ref=f"#{key}", type=kind, origin=label(suggestion)
        )
        for name, content in (("source", codes.source), ("target", text)):
            side = etree.SubElement(match, self._xml.namespace + name)
            codes.write(content, side, code_points=True)
            if len(side):
                _stand_alone(side)
        used = dict.fromkeys(node.get(name) for node in side.iter("*") for name in _DATA_REFERENCES)
        if data := [self._data[reference] for reference in used if reference and reference in self._data]:
            original = etree.SubElement(match, self._xml.namespace + "originalData")
            match.insert(0, original)
            original.extend(deepcopy(entry) for entry in data)
            for entry in original:
                entry.tail = None
        remove_ours(self._proposals.pop(key, []))


def remove_if_empty(holder: Element | None) -> None:
    """The schema allows no empty `notes` or `matches`."""
    if holder is not None and holder.find("*") is None:
        remove(holder)


def _stand_alone(content: Element) -> None:
    """A match is a scope of its own: nothing in it may refer to a code in another segment."""
    nodes = list(content.iterdescendants("*"))
    ids = {node.get("id") for node in nodes}
    ended = {node.get("startRef") for node in nodes}
    for node in nodes:
        name, start = local_name(node), node.get("startRef")
        if (base := node.get("copyOf")) and base not in ids:
            del node.attrib["copyOf"]
        lone = node.get("id") not in ended if name in ("sc", "sm") else start and start not in ids
        if lone and name in ("sm", "em"):
            # An annotation cannot be isolated.
            node.tag = "lone"
        elif lone:
            node.set("isolated", "yes")
            if start:
                node.set("id", start)
                del node.attrib["startRef"]
    etree.strip_tags(content, "lone")
