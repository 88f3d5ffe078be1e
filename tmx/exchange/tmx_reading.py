"""Reading TMX 1.1 to 1.4, streamed."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from lang.codes import Pair, language_key, regional_key
from tmx.errors import InputError
from tmx.exchange.controls import WithoutControls
from tmx.exchange.languages import Languages, OtherLanguages, fits, key_if_known
from tmx.exchange.synthetic import is_synthetic
from tmx.exchange.tmx_markup import XML_LANG, name_of
from tmx.exchange.tmx_properties import apply_own_properties, is_unedited_mt, last_change, read_properties
from tmx.exchange.tmx_segments import SegmentReader
from tmx.limits import check_segments, past_limit
from tmx.safe_xml import iterate_xml
from tmx.segment import Segment
from tmx.store.entry import Entry, Skip, folded

MAX_TRANSLATIONS = 100
"""Of one unit into one language. Each becomes an entry, with all that the unit says."""
SEGMENT_TYPES = ("block", "paragraph", "sentence", "phrase")
HEADER_DEFAULTS = {"segtype": "sentence", "datatype": "unknown"}
"""What an export's header says. A unit that came from a file which said otherwise carries its own."""


class TmxFile:
    """Opening reads the whole file once, to find its languages and any fault before anything is stored."""

    def __init__(self, path: Path, wanted: Languages | None) -> None:
        self._path = path
        self._wanted = wanted
        self._header: dict[str, str] = {}
        self._tags: set[str] = set()
        self._source_tags: set[str] = set()
        self._combinations: set[frozenset[str]] = set()
        self.size = 0
        self._survey()
        self.dropped_characters = self._filter.dropped
        self.pair = self._check(wanted.pair) if wanted else self._only_pair()

    def __iter__(self) -> Iterator[Entry | Skip]:
        return (verdict for _, verdict in self.with_places())

    def with_places(self) -> Iterator[tuple[str, Entry | Skip]]:
        for place, verdict in self.with_synthetic():
            if isinstance(verdict, Entry):
                start = verdict.start.target if verdict.start else None
                check_segments(self._path, place, verdict.source, verdict.target, start)
            yield place, Skip.SYNTHETIC if isinstance(verdict, Entry) and is_synthetic(verdict) else verdict

    def with_synthetic(self) -> Iterator[tuple[str, Entry | Skip]]:
        # Not by line: old tools write a whole memory on one.
        for number, unit in enumerate(iterate_xml(self._path, ("{*}tu",), WithoutControls), 1):
            place = f"unit {number}"
            variants = [(_language(variant), variant) for variant in unit.iterchildren("{*}tuv")]
            source_tag = self._wanted.source if self._wanted else ""
            sources = _choose(variants, self.pair.source, source_tag, self._source_language(unit))
            targets = _choose(variants, self.pair.target, self._wanted.target if self._wanted else "")
            if not (sources and targets):
                yield place, Skip.OTHER_LANGUAGES if len(variants) > 1 else Skip.EMPTY
                continue
            if len(targets) > MAX_TRANSLATIONS:
                raise past_limit(f"{self._path}, {place}", f"{MAX_TRANSLATIONS} translations in a unit")
            # Of several regions' translations the first is to be the current one.
            for target in reversed(targets):
                yield place, self._entry(unit, sources[0], target)

    def _filtered(self, stream: BinaryIO) -> WithoutControls:
        self._filter = WithoutControls(stream)
        return self._filter

    def _survey(self) -> None:
        for element in iterate_xml(self._path, ("{*}header", "{*}tu"), self._filtered):
            if name_of(element) == "header":
                if name_of(element.getroottree().getroot()) == "tmx":
                    self._header = {str(key): str(value) for key, value in element.items()} or {"srclang": ""}
                continue
            tags = [_language(variant) for variant in element.iterchildren("{*}tuv")]
            self.size += 1
            self._tags.update(tags)
            self._combinations.add(frozenset(tags))
            self._source_tags.add(self._source_language(element))
        if not (self._header or self._tags):
            raise InputError(f"{self._path}: not a TMX file: it has no <header> and no <tu>")

    def _check(self, pair: Pair) -> Pair:
        has_pair = (all(any(fits(tag, side) for tag in tags) for side in pair) for tags in self._combinations)
        if self._tags and not any(has_pair):
            raise OtherLanguages(f"{self._path}: no unit is in {pair}; the file has {self._listed()}")
        return pair

    def _only_pair(self) -> Pair:
        tags, source_tags = (list(filter(key_if_known, tags)) for tags in (self._tags, self._source_tags))
        one_language = len(set(map(language_key, tags))) == 1
        key_of = regional_key if one_language else language_key
        keys, sources = set(map(key_of, tags)), set(map(key_of, source_tags))
        if one_language and len(keys - {language_key(tags[0])}) < 2:
            raise InputError(f"{self._path}: a memory needs two languages, and it has only {self._listed()}")
        if len(keys) == 2 and len(sources) == 1 and sources < keys:
            return Pair(*sources, *keys - sources)
        raise InputError(f"{self._path}: the file has {self._listed()}; say which pair to learn with --pair")

    def _listed(self) -> str:
        return ", ".join(sorted({tag.lower() for tag in self._tags if tag})) or "no languages"

    def _source_language(self, unit: etree._Element) -> str:
        return unit.get("srclang") or self._header.get("srclang", "")

    def _entry(self, unit: etree._Element, source: etree._Element, target: etree._Element) -> Entry | Skip:
        source_segment, target_segment = self._segments(source, target)
        if not (folded(source_segment) and folded(target_segment)):
            return Skip.EMPTY
        ours: dict[str, str] = {}
        properties = {
            "unit": read_properties(unit, ours),
            "source": read_properties(source, {}),
            "target": read_properties(target, ours),
        }
        attributes = self._with_inherited(properties["unit"].get("attributes", {}))
        if attributes or "attributes" in properties["unit"]:
            properties["unit"]["attributes"] = attributes
        edited_at, author = last_change(properties)
        if is_unedited_mt(properties, author):
            return Skip.UNTOUCHED
        entry = Entry(
            source_segment,
            target_segment,
            _language(source),
            _language(target),
            author=author,
            edited_at=edited_at,
            properties={level: kept for level, kept in properties.items() if kept} or None,
        )
        if ours:
            apply_own_properties(entry, ours)
        return entry

    def _with_inherited(self, attributes: dict[str, str]) -> dict[str, str]:
        for name, default in HEADER_DEFAULTS.items():
            if self._header.get(name, default) != default:
                attributes.setdefault(name, self._header[name])
        if attributes.get("segtype") not in SEGMENT_TYPES:
            attributes.pop("segtype", None)
        return attributes

    def _segments(self, *variants: etree._Element) -> list[Segment]:
        segs = [next(variant.iterchildren("{*}seg"), None) for variant in variants]
        if any(seg is not None and len(seg) for seg in segs):
            reader = SegmentReader()
            return [Segment() if seg is None else reader.read(seg) for seg in segs]
        texts = ["" if seg is None else seg.text or "" for seg in segs]
        # In its own project memory OmegaT writes tags as text.
        if self._header.get("creationtool") == "OmegaT":
            return [Segment.parse(text) for text in texts]
        return [Segment((text,)) for text in texts]


def _language(variant: etree._Element) -> str:
    return (variant.get(XML_LANG) or variant.get("lang") or "").strip()


def _choose(variants: list[tuple[str, etree._Element]], key: str, *preferred: str) -> list[etree._Element]:
    """The variants in a language; only those of a preferred region, where there are any."""
    fitting = [(tag, variant) for tag, variant in variants if fits(tag, key)]
    for region in preferred if len(fitting) > 1 else ():
        spelled = region.replace("_", "-").lower()
        exact = [variant for tag, variant in fitting if tag.replace("_", "-").lower() == spelled]
        if exact and "-" in spelled:
            return exact
    return [variant for _, variant in fitting]
