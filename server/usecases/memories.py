"""Choosing a memory from what the user has named, exporting it, and correcting its entries."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lang.codes import Pair
from server.usecases.post_edits import score_pending
from server.workspace import Workspace
from tmx.atomic import replacing
from tmx.errors import InputError, NotFound
from tmx.exchange.spreadsheet import SEPARATOR_BY_ENDING
from tmx.exchange.tables import spreadsheet_pieces, write_tsv
from tmx.exchange.tmx_writing import tmx_pieces, write_tmx
from tmx.segment import Segment, Tag
from tmx.store.browsing import Stored
from tmx.store.corrections import add_correction, find_entry
from tmx.store.entry import folded
from tmx.store.log import all_entries
from tmx.store.memories import Memory, resolve_memory, stored_memories
from tmx.store.totals import ImportSummary, imports_of

EXPORT_ENDINGS = (".tmx", *SEPARATOR_BY_ENDING)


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


def export_memory(workspace: Workspace, pair: Pair | None, name: str | None, path: Path) -> int:
    """Write the whole log as TMX, TSV or CSV, by the ending. Gives the number of segments."""
    ending = path.suffix.lower()
    if ending not in EXPORT_ENDINGS:
        raise InputError(f"{path}: an export ends in .tmx or .tsv, or in .csv for a spreadsheet")
    store, memory = workspace.store, choose_memory(workspace, pair, name)
    with replacing(path) as stream:
        if ending == ".tsv":
            return write_tsv(stream, lambda: all_entries(store, memory))
        if ending == ".csv":
            return sum(1 for _ in map(stream.write, exported_entries(workspace, memory, ending))) - 1
        score_pending(store, memory)
        return write_tmx(stream, all_entries(store, memory), memory.pair.source)


def exported_entries(
    workspace: Workspace, memory: Memory, ending: str, only_author: str | None = None
) -> Iterator[bytes]:
    """The whole log, piece by piece. A table is safe to open in a spreadsheet.

    With `only_author` nobody else is named, since an entry tells its author's time and TER.
    """
    entries = all_entries(workspace.store, memory)
    if only_author is not None:
        entries = (one if one.author == only_author else replace(one, author=None) for one in entries)
    if ending == ".tmx":
        return tmx_pieces(entries, memory.pair.source)
    return spreadsheet_pieces(entries, SEPARATOR_BY_ENDING[ending])


def correct_entry(workspace: Workspace, memory: Memory, entry_id: int, written: str, author: str) -> Stored:
    """`written` may have the entry's tags, as OmegaT writes them. What only looks like a tag stays text."""
    stored = find_entry(workspace.store, memory, entry_id)
    tags = {str(tag): tag for tag in stored.entry.source.tags + stored.entry.target.tags}
    target = Segment.of(
        tags.get(str(part), str(part)) if isinstance(part, Tag) else part
        for part in Segment.parse(written).parts
    )
    if not folded(target):
        raise InputError("a translation must have text; to be rid of the entry, forget it")
    return add_correction(workspace.store, stored, target, author)


def _ambiguous(found: list[Memory]) -> InputError:
    return InputError(
        f"there are several memories: {', '.join(map(str, found))}; choose with --pair and --memory"
    )
