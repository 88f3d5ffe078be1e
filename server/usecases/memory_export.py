"""A memory's whole log as TMX or a table, in a file or as a download."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from lang.codes import Pair
from server.usecases.memories import choose_memory
from server.usecases.post_edits import score_pending
from server.workspace import Workspace
from tmx.atomic import replacing
from tmx.errors import InputError
from tmx.exchange.spreadsheet import SEPARATOR_BY_ENDING
from tmx.exchange.tables import spreadsheet_pieces, write_tsv
from tmx.exchange.tmx_writing import tmx_pieces
from tmx.store.entry import Entry
from tmx.store.log import all_entries
from tmx.store.memories import Memory

EXPORT_ENDINGS = (".tmx", *SEPARATOR_BY_ENDING)


def export_memory(workspace: Workspace, pair: Pair | None, name: str | None, path: Path) -> int:
    """Write the whole log as TMX, TSV or CSV, by the ending. Gives the number of segments."""
    ending = path.suffix.lower()
    if ending not in EXPORT_ENDINGS:
        raise InputError(f"{path}: an export ends in .tmx or .tsv, or in .csv for a spreadsheet")
    store, memory = workspace.store, choose_memory(workspace, pair, name)
    if ending == ".tmx":
        score_pending(store, memory)
    with replacing(path) as stream:
        if ending == ".tsv":
            return write_tsv(stream, lambda: all_entries(store, memory))
        written = count()
        entries = (entry for entry, _ in zip(all_entries(store, memory), written, strict=False))
        stream.writelines(_pieces(entries, memory, ending))
        return next(written)


def exported_entries(
    workspace: Workspace, memory: Memory, ending: str, only_author: str | None = None
) -> Iterator[bytes]:
    """The whole log, piece by piece. A table is safe to open in a spreadsheet.

    With `only_author` nobody else is named, since an entry tells its author's time and TER.
    """
    entries = all_entries(workspace.store, memory)
    if only_author is not None:
        entries = (one if one.author == only_author else replace(one, author=None) for one in entries)
    return _pieces(entries, memory, ending)


def _pieces(entries: Iterator[Entry], memory: Memory, ending: str) -> Iterator[bytes]:
    if ending == ".tmx":
        return tmx_pieces(entries, memory.pair.source)
    return spreadsheet_pieces(entries, SEPARATOR_BY_ENDING[ending])
