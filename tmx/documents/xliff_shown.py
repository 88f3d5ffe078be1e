"""Which of the proposals kept in an XLIFF file the editor started from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from tmx.documents.bilingual import parse_label, words
from tmx.documents.document import Suggestion
from tmx.documents.xliff_inline import InlineCodes
from tmx.documents.xml_file import Element
from tmx.segment import Segment

_MT = re.compile(
    r"(?<![a-z])(n?mt|machine.?translat[a-z]*|google(.?translate)?|deepl|modernmt|systran|etranslation"
    r"|language.?weaver|(microsoft|bing|amazon|yandex).?translat[a-z]*)(?![a-z])"
)
_NOT_MT = re.compile(r"(?<![a-z])(tmx?|sdltm|memory|glossary|termbase)(?![a-z])")


def names_mt(description: str) -> bool:
    """XLIFF 1 leaves it to each tool how to say that a text is MT."""
    lowered = description.lower()
    return bool(_MT.search(lowered)) and not _NOT_MT.search(lowered)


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

    @classmethod
    def of(cls, element: Element, target: Element, maker: str, is_mt: bool) -> Self:
        source = next(element.iterchildren("{*}source"), None)
        own = parse_label(maker)
        origin, engine = own or ("mt" if is_mt else None, maker)
        return cls(element, source, target, origin, engine, ours=own is not None)


def remove_ours(proposals: Iterable[Proposal]) -> None:
    """For a segment that is filled again."""
    for proposal in proposals:
        if proposal.ours and (parent := proposal.element.getparent()) is not None:
            parent.remove(proposal.element)


def find_shown(
    proposals: Iterable[Proposal], codes: InlineCodes, target: Segment | None
) -> Suggestion | None:
    """Our own suggestion; else another tool's MT, by preference the one that equals the target.

    A wrong choice would make untouched text look edited. So a proposal for another source does not count,
    and a target that is another tool's memory match has no MT behind it.
    """
    untouched: list[Suggestion] = []
    edited: list[Suggestion] = []
    from_memory = False
    for proposal in proposals:
        text = codes.read(proposal.target)
        is_target = target is not None and words(text) == words(target)
        if proposal.origin is None:
            from_memory |= is_target
        elif proposal.source is None or words(codes.read(proposal.source)) == words(codes.source):
            suggestion = Suggestion(text, proposal.origin, proposal.engine)
            if proposal.ours:
                return suggestion
            if words(text):
                (untouched if is_target else edited).append(suggestion)
    return next(iter(untouched if from_memory else untouched + edited), None)
