"""Adding to a memory's glossary, listing it, removing from it, and suggesting terms for it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lang.codes import Pair
from lang.folding import fold_case
from lang.terms import Term, first_of_each, term_key
from server.usecases.loaded_glossary import LoadedGlossary, Shown, glossaries_read_by, own_glossary
from server.workspace import Workspace
from tmx.atomic import replacing
from tmx.errors import InputError, NotFound
from tmx.exchange.languages import Languages, fits, key_if_known
from tmx.glossary import writing
from tmx.glossary.concepts import Status, clean
from tmx.glossary.corrections import Correction, Edit, recurring_corrections
from tmx.glossary.reading import Listed, Skipped, languages_in, read_glossary
from tmx.store.glossaries.post_edits import latest_edits_of_mt
from tmx.store.glossaries.terms import StoredTerm, add_terms, changing_glossary, replace_terms
from tmx.store.memories import Memory, resolve_memory, stored_memories

MOST_EDITS = 20_000

Glossary = dict[str, dict[str, Term]]
"""What holds, by the source's key and the folded target. A source's preferred target comes first."""


@dataclass
class Added:
    path: Path
    memory: Memory
    skipped: Counter[Skipped]
    added: int = 0
    """Pairs that are new, or have a new status or rank."""
    deprecated: int = 0
    """Among those added."""
    known: int = 0
    still_deprecated: list[Listed] = field(default_factory=list)


def add_glossaries(
    workspace: Workspace, paths: Sequence[Path], languages: Languages | None, name: str | None
) -> list[Added]:
    """All go into one memory, at once or not at all. Of two files the later comes first."""
    languages = languages or _languages_of(workspace, paths[0], name)
    files = [read_glossary(path, languages) for path in paths]
    store = workspace.store
    memory = resolve_memory(store, languages.pair, name)
    results = [Added(path, memory, skipped) for path, (_, skipped) in zip(paths, files, strict=True)]
    with changing_glossary(store):
        sources = (one.source for listed, _ in files for one in listed)
        glossary = glossary_of(own_glossary(store, memory), sources)
        rows: list[tuple[Term, str]] = []
        for result, (listed, _) in zip(results, files, strict=True):
            rows[:0] = [(term, result.path.name) for term in merge(glossary, listed, result)]
        add_terms(store, memory, rows)
    return results


def glossary_of(
    loaded: LoadedGlossary, sources: Iterable[str], without: Container[StoredTerm] = ()
) -> Glossary:
    """What it says of these sources."""
    keys = (term_key(source, loaded.memory.pair.source) for source in sources)
    return {
        key: first_of_each(row.term for row in loaded.by_source[key] if row not in without)
        for key in keys
        if key in loaded.by_source
    }


def list_glossary(workspace: Workspace, memory: Memory) -> Sequence[Shown]:
    return own_glossary(workspace.store, memory).listed


def export_glossary(workspace: Workspace, memory: Memory, path: Path) -> int:
    """As TBX or a table, by the ending. Gives the number of terms."""
    if (ending := path.suffix.lower()) not in writing.ENDINGS:
        raise InputError(f"{path}: an export ends in one of {', '.join(writing.ENDINGS)}")
    shown = list_glossary(workspace, memory)
    with replacing(path) as stream:
        stream.writelines(exported_terms(shown, memory, ending))
    return len(shown)


def exported_terms(shown: Sequence[Shown], memory: Memory, ending: str) -> Iterator[bytes]:
    return writing.glossary_pieces([one[:3] for one in shown], memory.pair, ending)


def with_phrase(listed: Sequence[Shown], phrase: str) -> list[Shown]:
    """Those that have the phrase in their source or target, whatever its case."""
    wanted = fold_case(clean(phrase))
    return [one for one in listed if not wanted or wanted in fold_case(f"{one.source}\n{one.target}")]


def remove_from_glossary(
    workspace: Workspace, memory: Memory, sources: Sequence[str], target: str | None, file: str | None
) -> int:
    """The terms that meet all that is given, and so every term if nothing is. Gives their number."""
    store, language = workspace.store, memory.pair.source
    wanted = {term_key(source, language): source for source in sources}
    with changing_glossary(store):
        by_source = own_glossary(store, memory).by_source
        doomed = [
            (key, row)
            for key in wanted or by_source
            for row in by_source.get(key, ())
            if (target is None or row.term.target.casefold() == clean(target).casefold())
            and (file is None or row.file_name == Path(file).name)
        ]
        found = {key for key, _ in doomed}
        missing = [repr(source) for key, source in wanted.items() if key not in found]
        if missing or not doomed:
            conditions = [*missing[:1], target and f"translated as {target!r}", file and f"from {file}"]
            raise NotFound(" ".join([f"the glossary of {memory} has no term", *filter(None, conditions)]))
        replace_terms(store, memory, [row.id for _, row in doomed])
    return len({(key, row.term.target.casefold()) for key, row in doomed})


def suggest_terms(workspace: Workspace, memory: Memory, least: int) -> list[Correction]:
    """Recurring corrections on which neither the memory's glossary nor a reference's has had its say."""
    store, language = workspace.store, memory.pair.source
    edits = [Edit(*edit) for edit in latest_edits_of_mt(store, memory, MOST_EDITS)]
    found = recurring_corrections(edits, memory.pair, least)
    sources = [one.source for one in found]
    glossaries = [glossary_of(loaded, sources) for loaded in glossaries_read_by(store, memory)]
    return [
        one
        for one in found
        if not any(
            one.target.casefold() in known.get(term_key(one.source, language), ()) for known in glossaries
        )
    ]


def merge(glossary: Glossary, listed: Sequence[Listed], result: Added) -> list[Term]:
    """Update the glossary and the counts, and give the terms to store."""
    by_source: dict[str, list[Listed]] = {}
    for one in listed:
        by_source.setdefault(term_key(one.source, result.memory.pair.source), []).append(one)
    new: list[Term] = []
    for key, stated in by_source.items():
        before = glossary.get(key, {})
        barred = {one.target.casefold() for one in stated if one.status is Status.DEPRECATED}
        terms = []
        for source, target, status in sorted(stated, key=lambda one: one.status):
            old = before.get(target.casefold())
            # A list that knows nothing of statuses does not bring a deprecated term back.
            if status is Status.UNSTATED and old and old.deprecated and target.casefold() not in barred:
                result.still_deprecated.append(Listed(source, target, status))
            else:
                terms.append(Term(source, target, target.casefold() in barred))
        said = list(first_of_each(terms).values())
        glossary[key] = first_of_each([*said, *before.values()])
        if _ranked(glossary[key]) == _ranked(before):
            result.known += len(said)
        else:
            new += said
    result.added, result.deprecated = len(new), sum(term.deprecated for term in new)
    return new


def _ranked(terms: dict[str, Term]) -> tuple[list[Term], set[Term]]:
    return [t for t in terms.values() if not t.deprecated], {t for t in terms.values() if t.deprecated}


def _languages_of(workspace: Workspace, path: Path, name: str | None) -> Languages:
    """A termbase has no direction, so a pair that is in use counts for more than the order in the file."""
    tags = languages_in(path)
    in_use = {memory.pair for memory in stored_memories(workspace.store, name=name)}
    pairs = [p for p in in_use if not tags or all(any(fits(tag, side) for tag in tags) for side in p)]
    keys = [key for key in dict.fromkeys(map(key_if_known, tags)) if key]
    if not pairs and len(keys) == 2:
        pairs = [Pair(*keys)]
    if len(pairs) != 1:
        cause = f"has terms in {', '.join(keys)}" if keys else "does not name its languages"
        raise InputError(f"{path} {cause}; give --pair SRC-TRG, such as tr-en")
    return Languages(*pairs[0])
