"""Suggesting translations: from the memory where it has the source, else from the model."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lang.folding import fold_case
from nmt.engine.translator import Request, Translation
from server.system import System
from server.usecases.confidence import Word, word_confidences
from server.workspace import Workspace
from tmx.documents.document import Suggestion
from tmx.fuzzy.matcher import CLOSE_SCORE, Match
from tmx.placement import model_text, place_tags
from tmx.retagging import with_edges_of, with_tags_of
from tmx.segment import Segment
from tmx.store.entry import Entry
from tmx.store.matches import Lookup, exact_matches
from tmx.store.memories import Memory
from tmx.store.suggestions import Shown, record_suggestions

SHOWN_MATCHES, SHOWN_SCORE = 5, 50


@dataclass(frozen=True)
class SegmentRequest:
    source: Segment
    prefix: str = ""
    """How the translation must begin, with tags as OmegaT writes them."""
    document: str = ""
    place: str = ""
    terms: tuple[tuple[str, str], ...] = ()
    """Source and target terms. A suggestion that lacks one carries a warning."""
    free_tags: bool = True
    """Whether a translation may have other tags than its source, as it may in OmegaT but not in XLIFF."""


@dataclass(frozen=True)
class Recalled:
    """What a memory has to say of a segment. An empty one leaves the model on its own."""

    exact: Entry | None = None
    matches: list[Match] = field(default_factory=list)


@dataclass
class Offer:
    suggestion: Suggestion
    warnings: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    """Of the model's own text."""
    matches: list[Match] = field(default_factory=list)
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


def recall(workspace: Workspace, memory: Memory, requests: Sequence[SegmentRequest]) -> list[Recalled]:
    exact = exact_matches(workspace.store, memory, [Lookup(r.source, r.document, r.place) for r in requests])
    matches = workspace.matcher.find(memory, [request.source.text for request in requests])
    return [Recalled(entry, similar) for entry, similar in zip(exact, matches, strict=True)]


def record_offers(
    workspace: Workspace, memory: Memory, requests: Sequence[SegmentRequest], offers: Sequence[Offer]
) -> None:
    shown = [
        Shown(o.id, r.source, o.suggestion, r.document, r.place)
        for r, o in zip(requests, offers, strict=True)
    ]
    record_suggestions(workspace.store, memory, shown)


def suggest(
    system: System,
    requests: Sequence[SegmentRequest],
    recalled: Sequence[Recalled],
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Offer]:
    """The model is loaded only if some segment needs it."""
    offers: dict[int, Offer] = {}
    for index, target in _remembered(system, requests, [found.exact for found in recalled]).items():
        if str(target).startswith(requests[index].prefix):
            offers[index] = Offer(Suggestion(target, "memory"))
    for index, request in enumerate(requests):
        wordless = not any(map(str.isalpha, request.source.text))
        if index not in offers and wordless and str(request.source).startswith(request.prefix):
            offers[index] = Offer(Suggestion(request.source, "copy"))
    if rest := {index: request for index, request in enumerate(requests) if index not in offers}:
        asked = [
            Request(
                model_text(r.source),
                Segment.parse(r.prefix).text,
                bool(r.source.tags),
                examples_of(recalled[index]),
            )
            for index, r in rest.items()
        ]
        translations = system.translate(asked, progress)
        for index, translation in zip(rest, translations, strict=True):
            target = _tagged(rest[index], translation)
            words = word_confidences(translation, target)
            offers[index] = Offer(Suggestion(target, "mt", system.name), translation.warnings, words)
    for index, request in enumerate(requests):
        offers[index].matches = _worth_showing(recalled[index].matches)
        offers[index].warnings.extend(_missing_terms(request, offers[index].suggestion.target))
    return [offers[index] for index in range(len(requests))]


def examples_of(recalled: Recalled) -> tuple[tuple[str, str], ...]:
    ranked = sorted(recalled.matches, key=lambda match: match.precedence, reverse=True)
    return tuple((model_text(match.source), model_text(match.target)) for match in ranked if not match.spare)


def _worth_showing(matches: Sequence[Match]) -> list[Match]:
    return [
        match
        for rank, match in enumerate(matches)
        if match.score >= (SHOWN_SCORE if rank < SHOWN_MATCHES else CLOSE_SCORE)
    ]


def _missing_terms(request: SegmentRequest, target: Segment) -> list[str]:
    return [
        f"The term {wanted!r} is missing."
        for found, wanted in request.terms
        if fold_case(found) in fold_case(request.source.text)
        and fold_case(wanted) not in fold_case(target.text)
    ]


def _remembered(
    system: System, requests: Sequence[SegmentRequest], matches: Sequence[Entry | None]
) -> dict[int, Segment]:
    """Each match with its request's tags: where the translator put them if known, else by alignment."""
    targets: dict[int, Segment] = {}
    untagged: dict[int, str] = {}
    for index, (request, match) in enumerate(zip(requests, matches, strict=True)):
        if match is None:
            continue
        if request.free_tags and str(request.source) == str(match.source):
            targets[index] = match.target
        elif (target := with_tags_of(request.source, match.source, match.target)) is not None:
            targets[index] = with_edges_of(request.source, target)
        else:
            untagged[index] = model_text(match.target)
    if untagged:
        texts = [(model_text(requests[index].source), target) for index, target in untagged.items()]
        for (index, text), links in zip(untagged.items(), system.engine.align(texts), strict=True):
            source = requests[index].source
            targets[index] = with_edges_of(source, place_tags(source, text, links))
    return targets


def _tagged(request: SegmentRequest, translation: Translation) -> Segment:
    """The prefix as it was typed, then the rest with the tags that the prefix has not used."""
    prefix = Segment.parse(request.prefix)
    typed = len(prefix.text)
    rest = translation.text[typed:]
    if not request.source.tags:
        return Segment.of([*prefix.parts, rest])
    links = [
        (source, (start - typed, end - typed), weight) for source, (start, end), weight in translation.links
    ]
    return Segment.of([*prefix.parts, *place_tags(request.source, rest, links, used=prefix.tags).parts])
