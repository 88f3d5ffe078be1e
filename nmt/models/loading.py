"""A model, from its name to a checked translator."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from lang.codes import Pair
from nmt.engine.alignment import AlignmentHeads, choose_heads
from nmt.engine.cpu import Cpu
from nmt.engine.network import Device, Shape
from nmt.engine.scheduler import Scheduler
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Translator
from nmt.errors import ModelError
from nmt.models.cache import Progress, compiled_folder
from nmt.models.checkpoint import Checkpoint
from nmt.models.compiled import Manifest
from nmt.models.known_sentences import can_check, garbled_example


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
        device = _best_device() if device == "auto" else device
        checkpoint = Checkpoint(name)
        self.folder = compiled_folder(checkpoint, cache, device.partition(":")[0], progress)
        self.manifest = Manifest.read(self.folder)
        self.device = self._on_cpu() if device == "cpu" else _on_gpu(checkpoint, device)
        self.scheduler = Scheduler(self.device, search)

    def translator(self, pair: Pair) -> Translator:
        """The first time that a compiled model is asked for a pair, it must translate known sentences."""
        dialect = self.manifest.dialect(self.folder, pair)
        record = self.file_for(pair, "json")
        # A record that is missing or cut short is made again.
        with suppress(FileNotFoundError, ValueError):
            return Translator(dialect, self.scheduler, AlignmentHeads(*json.loads(record.read_bytes())))
        layers, heads, _ = self.manifest.shape
        aligning = choose_heads(dialect, self.scheduler, layers * heads)
        translator = Translator(dialect, self.scheduler, aligning)
        self._check(translator)
        record.write_text(json.dumps(aligning))
        return translator

    def file_for(self, pair: Pair, ending: str) -> Path:
        """A place for what has been found out about this model on one pair. Compiling again empties it."""
        (self.folder / "checked").mkdir(exist_ok=True)
        return self.folder / "checked" / f"{pair}.{ending}"

    def _check(self, translator: Translator) -> None:
        pair = translator.dialect.pair
        if example := garbled_example(translator):
            source, output = example
            raise ModelError(
                f"the model {self.name} is refused for {pair}: it turned {source!r} into {output[:60]!r}; "
                f"check the languages, or choose another model with --model"
            )
        if not all(map(can_check, pair)):
            self._progress(
                f"No known sentences for {pair}: checked only that {self.name} copies a number", 1, 1
            )

    def close(self) -> None:
        self.scheduler.close()

    def _on_cpu(self) -> Device:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return Cpu(self.folder, Shape(*self.manifest.shape), cores)


def _best_device() -> str:
    # Importing torch takes seconds, so it is asked only where there is a driver.
    if shutil.which("nvidia-smi"):
        import torch

        if torch.cuda.is_available():
            return "cuda"
    return "cpu"


def _on_gpu(checkpoint: Checkpoint, device: str) -> Device:
    from nmt.steps.gpu import TorchNetwork
    from nmt.steps.loading import load_steps

    steps = load_steps(checkpoint.fetch())
    try:
        return TorchNetwork(*steps, device)
    except (AssertionError, RuntimeError) as error:
        raise ModelError(f"cannot use the device {device} ({error}): set TASHIH_DEVICE=cpu") from error
