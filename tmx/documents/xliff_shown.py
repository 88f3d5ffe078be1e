"""What an XLIFF file keeps beside a target: the proposal that the editor started from, and our notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from tmx.documents.bilingual import one_line, parse_label, words
from tmx.documents.document import Maker, Suggestion
from tmx.documents.xliff_inline import InlineCodes
from tmx.documents.xml_file import Element, remove
from tmx.segment import Segment

_MT = re.compile(
    r"(?<![a-z])(n?mt|machine.?translat[a-z]*|google(.?translate)?|deepl|modernmt|systran|etranslation"
    r"|language.?weaver|(microsoft|bing|amazon|yandex).?translat[a-z]*)(?![a-z])"
)
_NOT_MT = re.compile(r"(?<![a-z])(tmx?|sdltm|memory|glossary|termbase)(?![a-z])")


def names_memory(description: str) -> bool:
    return bool(_NOT_MT.search(description.lower()))


def names_mt(description: str) -> bool:
    """XLIFF 1 leaves it to each tool how to say that a text is MT."""
    return bool(_MT.search(description.lower())) and not names_memory(description)


@dataclass(frozen=True, slots=True)
class Proposal:
    """An `alt-trans` or a match."""

    element: Element
    source: Element | None
    target: Element
    origin: str | None
    """None for another tool's proposal that is not MT."""
    engine: str
    ours: bool
    is_match: bool
    """Whether it says that it comes from a translation memory."""

    @classmethod
    def of(cls, element: Element, target: Element, maker: str, is_mt: bool, is_match: bool) -> Self:
        source = next(element.iterchildren("{*}source"), None)
        own = parse_label(maker)
        origin, engine = own or ("mt" if is_mt else None, maker)
        return cls(element, source, target, origin, engine, own is not None, is_match)


def remove_ours(proposals: Iterable[Proposal]) -> None:
    """For a segment that is filled again."""
    for proposal in proposals:
        if proposal.ours:
            remove(proposal.element)


def note_heading(key: str, segments: int) -> str:
    """A note belongs to a whole unit, so it names its segment where there are several."""
    return f"Segment {key}: " if segments > 1 else ""


def note_texts(heading: str, notes: Iterable[str]) -> list[str]:
    return [heading + one_line(note) for note in notes]


def remove_notes(notes: Iterable[Element], heading: str = "") -> None:
    for note in notes:
        if (note.text or "").startswith(heading):
            remove(note)


def find_shown(
    proposals: Sequence[Proposal], codes: InlineCodes, target: Segment | None, marked: Maker
) -> tuple[Suggestion | None, Maker]:
    """Our own suggestion; else another tool's MT, by preference the one that equals the target.

    A wrong choice would make untouched text look edited. So a proposal for another source does not count,
    and a target that is another tool's memory match has no MT behind it.
    Also gives the target's maker: the one that is `marked`, or that of a proposal with the same text.
    """
    untouched: list[Suggestion] = []
    edited: list[Suggestion] = []
    maker = marked
    if not proposals:
        return None, maker
    source_words, target_words = words(codes.source), target and words(target)
    for proposal in proposals:
        text = codes.read(proposal.target)
        is_target = words(text) == target_words
        if proposal.origin is None:
            if is_target and not maker.origin:
                maker = Maker("memory" if proposal.is_match else "unknown", proposal.engine)
        elif proposal.source is None or words(codes.read(proposal.source)) == source_words:
            suggestion = Suggestion(text, proposal.origin, proposal.engine)
            if proposal.ours:
                origin = "human" if marked.origin == "human" else proposal.origin
                return suggestion, Maker(origin, proposal.engine, ours=True)
            if words(text):
                (untouched if is_target else edited).append(suggestion)
    if untouched and marked.origin in ("", "mt") and not marked.ours:
        return untouched[0], Maker("mt", marked.engine or untouched[0].engine)
    if marked.origin == "memory" or marked.ours:
        return None, maker
    return next(iter(untouched if maker.origin in ("memory", "unknown") else untouched + edited), None), maker
