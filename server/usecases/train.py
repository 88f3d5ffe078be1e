"""Training a model on corpus files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from nmt.pretraining.corpus import LONGEST, Corpus, Text
from nmt.pretraining.folder import CONFIG_FILE, RunFolder
from nmt.pretraining.history import Budget, History
from nmt.pretraining.plan import Plan
from server.usecases.replay_reading import one_for_each_unit, open_pairs
from tmx.errors import InputError
from tmx.exchange.languages import Languages


class CorpusFiles:
    """Opening them finds their faults and their languages."""

    def __init__(self, paths: Sequence[Path], languages: Languages | None) -> None:
        self._files = {path: open_pairs(path, languages) for path in paths}
        self.pair = self._files[paths[0]].pair
        for path, file in self._files.items():
            if file.pair != self.pair:
                raise InputError(f"{path} is {file.pair}, but {paths[0]} is {self.pair}: give one pair")

    def read(self) -> Corpus:
        """Without tags, as the model reads text."""
        pairs = []
        for path, file in self._files.items():
            read = (
                Text(*(" ".join(side.text.split()) for side in (entry.source, entry.target)))
                for entry in one_for_each_unit(file)
            )
            if not (usable := [pair for pair in read if max(map(len, pair)) <= LONGEST]):
                raise InputError(f"{path}: no segment has both sides, each within {LONGEST:,} characters")
            pairs += usable
        return Corpus.of(pairs, offered=sum(file.size for file in self._files.values()))


def train_model(
    corpus: Corpus,
    plan: Plan,
    budget: Budget,
    folder: RunFolder,
    device: str,
    precision: str,
    watch: Callable[[History], object],
) -> None:
    """Resumes a run that was stopped, and does nothing for one that has ended."""
    folder.check_is_for(plan.settings(corpus))
    if not folder.has(CONFIG_FILE):
        # Imported here so that bad input is refused before torch has loaded.
        from nmt.pretraining.run import run

        run(corpus, plan, budget, folder, device, precision, watch)
