"""Choosing a memory, or one of its imports, from what the user has named."""

from lang.codes import Pair
from server.workspace import Workspace
from tmx.errors import InputError, NotFound
from tmx.store.memories import Memory, resolve_memory, stored_memories
from tmx.store.totals import ImportSummary, imports_of


def choose_memories(workspace: Workspace, pair: Pair | None, name: str | None) -> list[Memory]:
    """At most one for each pair, so that two clients are never mixed. A pair's only memory needs no name."""
    store = workspace.store
    found = stored_memories(store, pair, name)
    if pair and len(found) != 1:
        return [resolve_memory(store, pair, name)]
    if name is not None and not found:
        raise NotFound(f"there is no memory {name!r}; see `tashih memory list`")
    if len({memory.pair for memory in found}) < len(found):
        raise _ambiguous(found)
    return found


def choose_memory(workspace: Workspace, pair: Pair | None, name: str | None) -> Memory:
    found = choose_memories(workspace, pair, name)
    if not found:
        raise NotFound("there is no memory yet; `tashih learn FILE` starts one")
    if len(found) > 1:
        raise _ambiguous(found)
    return found[0]


def choose_named(workspace: Workspace, pair: Pair | None, name: str) -> Memory:
    """Like `choose_memory`, but `default` needs no entries yet if only one pair is in use."""
    pairs = {memory.pair for memory in stored_memories(workspace.store)}
    if pair is None and len(pairs) == 1:
        [pair] = pairs
    return choose_memory(workspace, pair, name)


def find_import(
    workspace: Workspace, pair: Pair | None, name: str | None, import_id: int
) -> tuple[Memory, ImportSummary]:
    for memory in stored_memories(workspace.store, pair, name):
        for summary in imports_of(workspace.store, memory):
            if summary.id == import_id:
                return memory, summary
    raise NotFound(f"there is no import {import_id} here; see `tashih memory list`")


def _ambiguous(found: list[Memory]) -> InputError:
    return InputError(
        f"there are several memories: {', '.join(map(str, found))}; choose with --pair and --memory"
    )
