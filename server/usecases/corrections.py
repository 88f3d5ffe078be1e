"""Correcting a translation in the memory itself."""

from server.workspace import Workspace
from tmx.errors import InputError
from tmx.segment import Segment, Tag
from tmx.store.browsing import Stored
from tmx.store.corrections import add_correction, find_entry
from tmx.store.entry import folded
from tmx.store.memories import Memory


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
