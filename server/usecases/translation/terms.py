"""The terms in a segment: those sent with it, then its memory's, then those of the memory's references."""

from collections.abc import Sequence

from lang.codes import Pair
from lang.terms import Term, TermFinder, TermHit, find_terms
from server.usecases.loaded_glossary import glossaries_read_by
from server.workspace import Workspace
from tmx.store.memories import Memory


def term_hits(
    workspace: Workspace,
    memory: Memory | None,
    pair: Pair,
    texts: Sequence[str],
    sent: Sequence[Sequence[tuple[str, str]]],
) -> list[list[TermHit]]:
    """For each text, with the (source, target) terms sent for it. Sees all that any process has stored."""
    stored = [one.finder for one in glossaries_read_by(workspace.store, memory)] if memory else []
    hits = []
    for text, pairs in zip(texts, sent, strict=True):
        finders = [sent_finder(pairs, pair), *stored] if pairs else stored
        hits.append(find_terms(text, finders) if finders else [])
    return hits


def sent_finder(terms: Sequence[tuple[str, str]], pair: Pair) -> TermFinder:
    own = [Term(source.strip(), target.strip()) for source, target in terms if target.strip()]
    return TermFinder(own, pair, expected=True)
