"""Terms that a person types into a glossary, or corrects there."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lang.terms import Term, term_key
from server.usecases.glossary import Added, glossary_of, merge
from server.usecases.loaded_glossary import own_glossary
from server.workspace import Workspace
from tmx.errors import Conflict, NotFound
from tmx.glossary.concepts import Status
from tmx.glossary.reading import Listed, checked_term
from tmx.store.accounts.rights import Right
from tmx.store.glossaries.terms import changing_glossary, replace_terms
from tmx.store.memories import Memory


def right_to_add(typed: Sequence[Listed]) -> Right:
    """A status can forbid a term, or lift a ban."""
    return Right.WRITE if all(one.status is Status.UNSTATED for one in typed) else Right.REVIEW


def add_typed_terms(
    workspace: Workspace, memory: Memory, typed: Sequence[Listed], instead_of: Term | None = None
) -> Added:
    """All or none. They rank as the latest file would, but an admitted one stays behind the others."""

    def pair_of(term: Term | Listed) -> tuple[str, str]:
        return term_key(term.source, memory.pair.source), term.target.casefold()

    listed = list(map(checked_term, typed))
    admitted = {pair_of(one): Term(one.source, one.target) for one in listed if one.status is Status.ADMITTED}
    result = Added(Path(), memory, Counter())
    with changing_glossary(workspace.store):
        loaded = own_glossary(workspace.store, memory)
        replaced = {pair_of(instead_of)} if instead_of else set()
        rows = {
            row: pair_of(row.term)
            for key, _ in (*replaced, *admitted)
            for row in loaded.by_source.get(key, ())
        }
        if not replaced.issubset(rows.values()):
            raise NotFound("that term has been changed or removed meanwhile")
        doomed = {row for row, pair in rows.items() if pair in replaced or pair in admitted}
        glossary = glossary_of(loaded, (one.source for one in listed), without=doomed)
        first = merge(glossary, [one for one in listed if pair_of(one) not in admitted], result)
        if result.still_deprecated:
            source, target, _ = result.still_deprecated[0]
            raise Conflict(f"the glossary forbids {target!r} for {source!r}; a reviewer can change that")
        if doomed or first or admitted:
            replace_terms(workspace.store, memory, [row.id for row in doomed], first, [*admitted.values()])
    known = {pair for row, pair in rows.items() if pair in admitted and not row.term.deprecated}
    result.added += len(admitted) - len(known)
    result.known += len(known)
    return result
