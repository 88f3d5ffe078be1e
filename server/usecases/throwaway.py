"""Memories that are made to answer one question: what would have been known at the time?"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lang.codes import Pair
from nmt.progress import Progress
from server.settings import Settings
from server.usecases.translation.suggest import Recalled, SegmentRequest, recall
from server.workspace import Workspace
from tmx.segment import Segment
from tmx.store.database import chunks
from tmx.store.entry import Entry
from tmx.store.log import SentEdit, append_edits
from tmx.store.memories import DEFAULT, Memory

Pairs = Sequence[tuple[Segment, Segment]]
_FIRST_DATE = datetime(2000, 1, 1, tzinfo=UTC)


class Throwaway:
    def __init__(self, workspace: Workspace, pair: Pair) -> None:
        self.workspace, self.memory, self._learned = workspace, Memory(pair, DEFAULT), 0

    def learn(self, pairs: Pairs) -> None:
        for chunk in chunks(enumerate(pairs, self._learned)):
            append_edits(self.workspace.store, self.memory, [self._edit(turn, *pair) for turn, pair in chunk])
        self._learned += len(pairs)

    def recall(self, sources: Sequence[Segment]) -> list[Recalled]:
        return recall(self.workspace, self.memory, list(map(SegmentRequest, sources)))

    def recall_then_learn(
        self, pairs: Pairs, progress: Progress = lambda stage, done, total: None
    ) -> list[Recalled]:
        """For each pair, what a memory of all earlier pairs, and no later one, gives for it."""
        recalled = []
        for source, target in pairs:
            recalled += self.recall([source])
            self.learn([(source, target)])
            progress("Learning", len(recalled), len(pairs))
        return recalled

    def _edit(self, turn: int, source: Segment, target: Segment) -> SentEdit:
        entry = Entry(source, target, *self.memory.pair, edited_at=_FIRST_DATE + timedelta(seconds=turn))
        return SentEdit(id=str(turn), digest=str(turn), entry=entry)


@contextmanager
def throwaway(history: Pairs, pair: Pair, inside: Path | None = None) -> Iterator[Throwaway]:
    """On SQLite in a temporary folder, whatever the settings say of the user's own data."""
    with tempfile.TemporaryDirectory(prefix="tashih-replay-", dir=inside) as folder:
        settings = replace(
            Settings.from_environment(), home=Path(folder), database_url=None, tuned_folder=None
        )
        with closing(Workspace(settings)) as workspace:
            made = Throwaway(workspace, pair)
            made.learn(history)
            yield made
