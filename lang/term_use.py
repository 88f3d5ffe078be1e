"""Whether a translation uses the terms that were found in its source."""

from collections.abc import Sequence

from lang.rewriting import Span, overlap
from lang.terms import TermHit, term_spans


def used_spans(hits: Sequence[TermHit], translation: str, language: str) -> list[Span | None]:
    """For each hit, a place with one of its allowed translations. Hits of one term take a place each."""
    free = {targets: _spans(translation, targets, language) for targets in {hit.targets for hit in hits}}
    return [free[hit.targets].pop(0) if free[hit.targets] else None for hit in hits]


def deprecated_spans(hits: Sequence[TermHit], translation: str, language: str) -> list[tuple[Span, str]]:
    """Not inside an allowed translation, as `scale` is in `rating scale`."""
    barred = dict.fromkeys(term for hit in hits for term in hit.deprecated)
    found = [(span, term) for term in barred for span in term_spans(translation, term, language)]
    allowed = _spans(translation, [term for hit in hits for term in hit.targets], language) if found else []
    return [((a, b), term) for (a, b), term in found if not any(c <= a and b <= d for c, d in allowed)]


def in_term(span: Span, hits: Sequence[TermHit]) -> bool:
    """Whether a part of the source belongs to a term that has a translation."""
    return any(hit.targets and overlap(span, hit.span) for hit in hits)


def _spans(translation: str, terms: Sequence[str], language: str) -> list[Span]:
    return sorted({span for term in set(terms) for span in term_spans(translation, term, language)})
