"""A model, from its name to a checked translator."""

import json
import os
import shutil
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lang.codes import Pair
from nmt.engine.alignment import AlignmentHeads, choose_heads
from nmt.engine.cpu import Cpu
from nmt.engine.graphs import Graphs
from nmt.engine.network import Device, Shape
from nmt.engine.scheduler import Scheduler
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.errors import ModelError
from nmt.models.cache import compiled_folder
from nmt.models.checkpoint import Checkpoint
from nmt.models.checksums import remembered
from nmt.models.compiled import Manifest
from nmt.models.families import COMPILED
from nmt.models.known_sentences import TRAIN_MORE, can_check, garbled_example
from nmt.models.tuned import ADAPTER_FILE, Tuned
from nmt.progress import Progress


class Model:
    """One set of weights, shared by all the pairs that it translates."""

    def __init__(
        self,
        name: str,
        cache: Path,
        search: SearchSettings,
        device: str = "auto",
        progress: Progress = lambda stage, done, total: None,
    ) -> None:
        """`device` is `auto`, `cpu`, `cuda` or `cuda:N`."""
        self.name, self._progress = name, progress
        self.checkpoint, self.device_name = Checkpoint(name), _best_device() if device == "auto" else device
        self.folder = compiled_folder(self.checkpoint, cache, self.device_name.partition(":")[0], progress)
        self.manifest = Manifest.read(self.folder)
        self.can_be_tuned = self.manifest.family in COMPILED
        as_graphs = self.device_name == "cpu" and self.manifest.family in COMPILED
        self.device = self._on_cpu(self.folder) if as_graphs else self._in_torch(None)
        # Not all of the paper's other decoders can read several tokens of a beam in one step.
        self._search = search if self.manifest.family in COMPILED else replace(search, guesses=False)
        self.scheduler = Scheduler(self.device, self._search)

    @cached_property
    def fingerprint(self) -> str:
        record = self._found_out / "fingerprint"
        return remembered(record, lambda: self.checkpoint.fingerprint().encode()).decode()

    def tuned(self, folder: Path) -> Scheduler:
        """These weights with the folder's adapter. They are compiled there, since they hold users' text."""
        if self.device_name != "cpu":
            return Scheduler(self._in_torch(folder / ADAPTER_FILE), self._search)
        tuned = Tuned(self.checkpoint, self.folder, folder)
        graphs = compiled_folder(tuned, folder, "cpu", self._progress, "nmt.models.tuned_compiler")
        return Scheduler(self._on_cpu(graphs), self._search)

    def translator(self, pair: Pair) -> Translator:
        """The first time that a compiled model is asked for a pair, it must translate known sentences."""
        dialect = self.manifest.dialect(self.folder, pair)

        def checked_heads() -> bytes:
            layers, heads, _ = self.manifest.shape
            aligning = choose_heads(dialect, self.scheduler, layers * heads)
            self._check(Translator(dialect, self.scheduler, aligning))
            return json.dumps(aligning).encode()

        record = remembered(self.file_for(pair, "heads"), checked_heads)
        return Translator(dialect, self.scheduler, AlignmentHeads(*json.loads(record)))

    def file_for(self, pair: Pair, ending: str) -> Path:
        return self._found_out / f"{pair}.{ending}"

    @property
    def _found_out(self) -> Path:
        """A place for what has been found out about this model. Compiling again empties it."""
        (self.folder / "checked").mkdir(exist_ok=True)
        return self.folder / "checked"

    def _check(self, translator: Translator) -> None:
        pair = translator.dialect.pair
        if example := garbled_example(translator):
            source, output = example
            raise ModelError(
                f"the model {self.name} is refused for {pair}: it turned {source!r} into {output[:60]!r}; "
                f"{self._advice(pair)}"
            )
        if not all(map(can_check, pair)):
            self._progress(
                f"No known sentences for {pair}: checked only that {self.name} copies a number", 1, 1
            )

    def _advice(self, pair: Pair) -> str:
        # Imported here because a warm start has no use for it.
        from nmt.pretraining.folder import RECORD_FILE, RunFolder

        folder = RunFolder(self.checkpoint.fetch())
        if not folder.has(RECORD_FILE):
            return "check the languages, or choose another model with --model"
        trained_for = folder.record["settings"]["pair"]
        return TRAIN_MORE if trained_for == str(pair) else f"it was trained for {trained_for}"

    def close(self) -> None:
        self.scheduler.close()

    def _on_cpu(self, graphs: Path) -> Device:
        return Cpu(Graphs(graphs, tables=self.folder), Shape(*self.manifest.shape), usable_cores())

    def _in_torch(self, adapter: Path | None) -> Device:
        from nmt.steps.loading import in_torch, load_steps

        return in_torch(load_steps(self.checkpoint.fetch(), adapter), self.device_name)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _best_device() -> str:
    # Importing torch takes seconds, so it is asked only where there is a driver.
    if shutil.which("nvidia-smi"):
        import torch

        if torch.cuda.is_available():
            return "cuda"
    return "cpu"
