"""Finding the hand-back that `report FILE` means."""

from pathlib import Path
from typing import NamedTuple

from lang.codes import Pair
from server.usecases.learning.passes import holds
from tmx.documents.identity import file_key
from tmx.documents.reading import open_document
from tmx.errors import InputError, NotFound
from tmx.exchange.languages import fits, key_if_known
from tmx.store.database import Store
from tmx.store.hand_backs import HandBack, KnownFile, files_by_key, files_by_name, passes_of
from tmx.store.memories import stored_memories


class Found(NamedTuple):
    file: KnownFile
    hand_back: HandBack
    passes: list[int]
    is_stale: bool
    """Whether the file on disk is like no pass that has been handed back."""


def find_hand_back(
    store: Store, given: str, pair: Pair | None, memory: str | None, number: int | None
) -> Found:
    """A file is known by its content, or by its name if it is not there. The last pass that fits it."""
    document = open_document(Path(given), pair) if Path(given).is_file() else None
    if document:
        files = files_by_key(store, file_key(document.units))
        if (tag := document.target_lang) and key_if_known(tag):
            files = [file for file in files if fits(tag, file.memory.pair.target)]
    else:
        files = files_by_name(store, given)
    allowed = stored_memories(store, pair, memory)
    file = _only(given, [file for file in files if file.memory in allowed], is_on_disk=document is not None)
    passes = passes_of(store, file)
    fitting = [one for one in passes if (holds(one, document.units) if document else one.file_name == given)]
    chosen = [one for one in passes if one.pass_number == number] if number else fitting or passes
    numbers = [one.pass_number for one in passes]
    if not chosen:
        raise NotFound(f"{given} has no pass {number}, only {', '.join(map(str, numbers))}")
    return Found(file, chosen[-1], numbers, is_stale=document is not None and not fitting)


def _only(given: str, files: list[KnownFile], is_on_disk: bool) -> KnownFile:
    memories = sorted({str(file.memory) for file in files})
    if len(memories) > 1:
        raise InputError(
            f"{given} is in several memories: {', '.join(memories)}; choose with --memory and --pair"
        )
    if len(files) > 1:
        raise InputError(f"{len(files)} files have been handed back as {given}; give the path of one")
    if files:
        return files[0]
    if is_on_disk:
        raise NotFound(
            f"{given}: no work on this XLIFF or PO file has been handed back; "
            "edit or confirm its segments, then run `tashih learn` on it, with --no-teach to measure only"
        )
    raise NotFound(f"{given}: no such file, and none has been handed back under that name")
