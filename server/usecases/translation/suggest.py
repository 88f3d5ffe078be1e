"""Suggesting translations: from the memory where it has the source, else from the model."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lang.codes import Pair
from lang.sentences import has_words
from lang.term_use import deprecated_spans
from lang.terms import TermHit
from lang.verbatim import without_verbatim
from nmt.engine.translator import Request, Translation
from server.system import System
from server.usecases.translation.checks import warnings_about
from server.usecases.translation.confidence import Word, word_confidences
from server.usecases.translation.terms import sent_finder, term_hits
from server.workspace import Workspace
from tmx.documents.document import Suggestion
from tmx.fuzzy.matcher import CLOSE_SCORE, Match
from tmx.placement import begun_text, model_text, place_tags, untagged
from tmx.retagging import localised_copy, with_edges_of, with_tags_of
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
    """Source and target terms, which come before the glossary's."""
    free_tags: bool = True
    """Whether a translation may have other tags than its source, as it may in OmegaT but not in XLIFF."""
    from_program: bool = False
    """A program's message, in which `%1` is a placeholder even if the language writes percentages so."""


@dataclass(frozen=True)
class Recalled:
    """What a memory has to say of a segment. An empty one leaves the model on its own."""

    exact: Entry | None = None
    matches: list[Match] = field(default_factory=list)
    terms: list[TermHit] = field(default_factory=list)
    """The glossary's and the request's, with spans in the source's `model_text`."""


@dataclass
class Offer:
    suggestion: Suggestion
    warnings: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    """Of the model's own text."""
    matches: list[Match] = field(default_factory=list)

    @cached_property
    def id(self) -> str:
        return str(uuid.uuid4())


def recall(
    workspace: Workspace, memory: Memory, requests: Sequence[SegmentRequest], similar_always: bool = True
) -> list[Recalled]:
    """Unless `similar_always`, similar entries are sought only for what the model will translate."""
    exact = exact_matches(workspace.store, memory, [Lookup(r.source, r.document, r.place) for r in requests])
    texts = [_searched_for_terms(request, memory.pair) for request in requests]
    terms = term_hits(workspace, memory, memory.pair, texts, [request.terms for request in requests])
    wanting = [
        index
        for index, (entry, hits) in enumerate(zip(exact, terms, strict=True))
        if similar_always
        or (_barred(entry, hits, memory.pair) if entry else has_words(texts[index], memory.pair.source))
    ]
    # Even a search for nothing would first read the whole memory's index.
    found = workspace.matcher.find(memory, [requests[at].source.text for at in wanting]) if wanting else []
    similar = dict(zip(wanting, found, strict=True))
    return [Recalled(entry, similar.get(index, []), terms[index]) for index, entry in enumerate(exact)]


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
    with_words: bool = True,
) -> list[Offer]:
    """The model is loaded only if some segment needs it."""
    pair, offers = system.pair, {}
    terms = [_terms(request, found, pair) for request, found in zip(requests, recalled, strict=True)]
    barred = [_barred(found.exact, hits, pair) for found, hits in zip(recalled, terms, strict=True)]
    usable = [None if term else found.exact for found, term in zip(recalled, barred, strict=True)]
    for index, target in _remembered(system, requests, usable).items():
        if str(target).startswith(requests[index].prefix):
            offers[index] = Offer(Suggestion(target, "memory"))
    for index, request in enumerate(requests):
        if not (index in offers or terms[index] or has_words(model_text(request.source), pair.source)):
            copy = localised_copy(request.source, pair, request.from_program)
            if str(copy).startswith(request.prefix):
                offers[index] = Offer(Suggestion(copy, "copy"))
    if rest := [index for index in range(len(requests)) if index not in offers]:
        asked = [_for_the_model(requests[index], recalled[index], terms[index]) for index in rest]
        for index, translation in zip(rest, system.translate(asked, progress), strict=True):
            target = _tagged(requests[index], translation)
            words = word_confidences(translation, target) if with_words else []
            offers[index] = Offer(Suggestion(target, "mt", system.name), list(translation.warnings), words)
    for index, request in enumerate(requests):
        offer = offers[index]
        offer.matches = worth_showing(recalled[index].matches)
        if barred[index]:
            offer.warnings.append(f"The memory's translation was not used: {barred[index]!r} is deprecated.")
        if offer.suggestion.origin != "copy":
            texts = model_text(request.source), model_text(offer.suggestion.target)
            offer.warnings += warnings_about(*texts, pair, terms[index], request.from_program)
    return [offers[index] for index in range(len(requests))]


def examples_of(recalled: Recalled) -> tuple[tuple[str, str], ...]:
    ranked = sorted(recalled.matches, key=lambda match: match.precedence, reverse=True)
    return tuple((model_text(match.source), model_text(match.target)) for match in ranked if not match.spare)


def _for_the_model(request: SegmentRequest, recalled: Recalled, terms: Sequence[TermHit]) -> Request:
    source, prefix = request.source, begun_text(request.source, Segment.parse(request.prefix))
    examples = examples_of(recalled)
    return Request(
        model_text(source), prefix, bool(source.tags), examples, tuple(terms), request.from_program
    )


def _terms(request: SegmentRequest, recalled: Recalled, pair: Pair) -> list[TermHit]:
    if recalled.terms or not request.terms:
        return recalled.terms
    return sent_finder(request.terms, pair).find(_searched_for_terms(request, pair))


def _searched_for_terms(request: SegmentRequest, pair: Pair) -> str:
    return without_verbatim(model_text(request.source), pair.source)


def _barred(match: Entry | None, terms: Sequence[TermHit], pair: Pair) -> str:
    """A deprecated term in an exact match. The model then translates, with the match as an example."""
    found = deprecated_spans(terms, model_text(match.target), pair.target) if match and terms else []
    return found[0][1] if found else ""


def worth_showing(matches: Sequence[Match]) -> list[Match]:
    return [
        match
        for rank, match in enumerate(matches)
        if match.score >= (SHOWN_SCORE if rank < SHOWN_MATCHES else CLOSE_SCORE)
    ]


def _remembered(
    system: System, requests: Sequence[SegmentRequest], matches: Sequence[Entry | None]
) -> dict[int, Segment]:
    """Each match with its request's tags: where the translator put them if known, else by alignment."""
    targets: dict[int, Segment] = {}
    bare: dict[int, str] = {}
    for index, (request, match) in enumerate(zip(requests, matches, strict=True)):
        if match is None:
            continue
        if request.free_tags and str(request.source) == str(match.source):
            targets[index] = match.target
        elif (target := with_tags_of(request.source, match.source, match.target)) is not None:
            targets[index] = with_edges_of(request.source, target)
        else:
            bare[index] = untagged(match.target)
    if bare:
        texts = [(model_text(requests[index].source), target) for index, target in bare.items()]
        aligned = system.engine.align(texts, system.background)
        for (index, text), links in zip(bare.items(), aligned, strict=True):
            source = requests[index].source
            targets[index] = with_edges_of(source, place_tags(source, text, links))
    return targets


def _tagged(request: SegmentRequest, translation: Translation) -> Segment:
    """The prefix as it was typed, then the rest with the tags that the prefix has not used."""
    prefix = Segment.parse(request.prefix)
    typed = len(begun_text(request.source, prefix))
    rest = translation.text[typed:]
    if not request.source.tags:
        return Segment.of([*prefix.parts, rest])
    links = [
        (source, (start - typed, end - typed), weight) for source, (start, end), weight in translation.links
    ]
    return Segment.of([*prefix.parts, *place_tags(request.source, rest, links, used=prefix.tags).parts])
