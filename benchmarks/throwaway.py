"""Memories that last for one measurement."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from lang.codes import Pair
from server.settings import Settings
from server.usecases.post_edits import PostEdit, store_post_edits
from server.usecases.translate import Recalled, SegmentRequest, recall
from server.workspace import Workspace
from tmx.segment import Segment
from tmx.store.memories import DEFAULT, Memory

Pairs = list[tuple[Segment, Segment]]


@contextmanager
def memory_of(pairs: Pairs, pair: Pair) -> Iterator[tuple[Workspace, Memory]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Workspace(Settings(Path(folder), Path(folder)))) as workspace,
    ):
        edits = [PostEdit(str(uuid.uuid4()), str(source), str(target)) for source, target in pairs]
        store_post_edits(workspace, pair, None, edits, *pair)
        yield workspace, Memory(pair, DEFAULT)


def recalled_from(history: Pairs, pairs: Pairs, pair: Pair) -> list[Recalled]:
    """What a memory that learns nothing more gives for each pair's source."""
    with memory_of(history, pair) as (workspace, memory):
        return recall(workspace, memory, [SegmentRequest(source) for source, _ in pairs])
