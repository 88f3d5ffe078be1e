"""Memory and time at the default model's size: a retraining, then a server with five tuned memories.

The weights are random, so the model's checks and the screening of pairs are left out; all else is real.
"""

import json
import shutil
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.data import arguments, big_marian, read_rows
from benchmarks.serving import learn, scratch_home, serving, tashih
from lang.codes import Pair
from server.models import Models
from server.retraining.clock import Clock
from server.retraining.options import RetrainOptions
from server.retraining.run import retrain
from server.settings import Settings
from server.usecases.retrain import queue_retraining
from server.workspace import Workspace
from tmx.store.memories import Memory
from tmx.store.retraining.versions import Learned, promote

PAIR, MEMORIES = Pair("en", "de"), ["a", "b", "c", "d", "e"]


class Peaks:
    """Of this process and its children together, by stage."""

    def __init__(self) -> None:
        self.stage, self.by_stage = "Starting", {}
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        root = psutil.Process()
        while not time.sleep(0.1):
            with suppress(psutil.NoSuchProcess):
                used = sum(process.memory_info().rss for process in (root, *root.children(recursive=True)))
                self.by_stage[self.stage] = max(self.by_stage.get(self.stage, 0), round(used / 1e6))


def first_use(data: Path, folder: Path) -> str:
    big_marian(data, folder)
    with patch("nmt.models.loading.garbled_example", return_value=None):
        models = Models(Settings.from_environment(), str(folder))
        models.fusion(PAIR)
        return models.fingerprint(PAIR)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--post-edits", type=int, default=1000)
    options = parser.parse_args()
    rows = read_rows(options.data, "streams/en-de.libreoffice-calc")
    pairs = list({row["source"]: row["target"] for row in rows}.items())
    with scratch_home() as home, patch.dict("os.environ", TASHIH_CACHE=str(home / "cache")):
        model = str(home / "model")
        with ProcessPoolExecutor(1) as apart:
            fingerprint = apart.submit(first_use, options.data, Path(model)).result()
        for name in MEMORIES:
            tashih("memory", "create", name, "--pair", str(PAIR))
            learn(pairs[: options.post_edits], "--pair", str(PAIR), "--memory", name)
        with closing(Workspace(Settings.from_environment())) as workspace:
            job, peaks = (
                queue_retraining(workspace, Memory(PAIR, "a"), RetrainOptions(model), claimed=True),
                Peaks(),
            )
            with patch("server.retraining.material.screen", lambda sources, *_: [None] * len(sources)):
                report = retrain(
                    workspace, job, Clock(lambda reading: setattr(peaks, "stage", reading.stage))
                ).report
            print(json.dumps(report), f"Peak MB: {json.dumps(peaks.by_stage)}", sep="\n", flush=True)
            folders = workspace.settings.tuned_models
            for name in MEMORIES:
                shutil.copytree(folders / job.folder, folders / name)
                described = {
                    "base": model,
                    "base_fingerprint": fingerprint,
                    "lm": None,
                    "report": report,
                }
                with workspace.store.writing() as connection:
                    promote(connection, Memory(PAIR, name), Learned(), None, folder=name, **described)
        with serving("--model", model, "--no-worker") as server:
            later = [source for source, _ in pairs[options.post_edits :]]
            for name in MEMORIES:
                server.translate(later[0], memory=name)
                served = server.translate(*later[1:13], memory=name)["model"]
                print(f"Memory {name}, served by {Path(served).name}: peak {server.peak()}", flush=True)


if __name__ == "__main__":
    main()
