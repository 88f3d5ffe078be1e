"""The comparison of Sel and Hanbay (2022) at small scale: four architectures, then the Turkish model
continued with no gate, with the FFN and with the FAN.

Run it again to resume. Copies that are started on the same folder share the work.
"""

import argparse
import json
import random
import sys
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from benchmarks.data import arguments, read_rows
from benchmarks.paper_tables import ARCHITECTURES, CONTROL, FAN, FFN, NO_GATE, TURKISH, print_tables
from lang.codes import Pair
from nmt.models.checkpoint import Checkpoint
from nmt.pretraining.corpus import Batches, Text
from nmt.pretraining.folder import RunFolder
from nmt.pretraining.learner import Learner
from nmt.pretraining.trial import on_trial
from nmt.steps.loading import read_config, read_weights
from server.cli.train import train
from server.usecases.corpus.files import CorpusFiles
from server.usecases.train import read_corpus
from tmx.atomic import replacing

_PAIR = Pair("tr", "en")
_TESTS = {"abstracts": "streams/tr-en.cardiology-abstracts", "newstest2017": "testsets/tr-en.newstest2017"}
_WAITS_FOR = {FAN: TURKISH, FFN: TURKISH, NO_GATE: TURKISH, CONTROL: FAN}


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._corpora = sorted((options.data / "data" / "train").glob("tr-en.*"))
        corpus = read_corpus(CorpusFiles(self._corpora, None))
        if options.model and RunFolder(options.model).record["settings"]["corpus"] != corpus.fingerprint:
            sys.exit(f"{options.model} was trained on another corpus, so it may have seen the held-out text")
        self.tests = {"held-out training text": corpus.test[: options.sentences]}
        for name, table in _TESTS.items():
            pairs = [Text(row["source"], row["target"]) for row in read_rows(options.data, table)]
            self.tests[name] = random.Random(0).sample(pairs, min(options.sentences, len(pairs)))

    def finish(self) -> dict[str, dict]:
        """Each system's record and outputs."""
        systems = [TURKISH, FAN, FFN, *ARCHITECTURES, NO_GATE]
        if not self._options.no_control:
            systems.append(CONTROL)
        self._options.output.mkdir(parents=True, exist_ok=True)
        while left := [name for name in systems if not self._file(name).exists()]:
            if not any(self._try(name) for name in left if _WAITS_FOR.get(name) not in left):
                time.sleep(5)
        return {name: json.loads(self._file(name).read_bytes()) for name in systems}

    def _try(self, name: str) -> bool:
        """False if another copy is at it."""
        with suppress(Timeout), FileLock(self._options.output / f"{name}.lock", timeout=0):
            if not self._file(name).exists():
                folder = self._trained(name)
                result = json.dumps({"record": RunFolder(folder).record, "tests": self._outputs(folder)})
                with replacing(self._file(name)) as file:
                    file.write(result.encode())
            return True
        return False

    def _trained(self, name: str) -> Path:
        options, folder = self._options, self._folder(name)
        going_on = [f"--model={self._folder(TURKISH)}"]
        changes = [f"--set={change}" for change in options.set]
        if name == TURKISH:
            recipe = [] if options.model else [*changes, f"--minutes={options.base_minutes}"]
        elif name in ARCHITECTURES:
            recipe = [f"--preset={ARCHITECTURES[name]}", *changes, f"--minutes={options.minutes}"]
        elif name == CONTROL:
            recipe = [*going_on, f"--steps={RunFolder(self._folder(FAN)).record['checks'][-1]['step']}"]
        else:
            gate = [] if name == NO_GATE else [f"--fusion={name}", f"--lm={options.lm}"]
            recipe = [*going_on, *gate, f"--minutes={options.fusion_minutes}"]
        if recipe:
            print(f"{name}: tashih train {' '.join(recipe)}", file=sys.stderr)
            with redirect_stdout(sys.stderr):
                train.main([*map(str, self._corpora), f"--output={folder}", *recipe], standalone_mode=False)
        return folder

    @torch.no_grad()
    def _outputs(self, folder: Path) -> dict[str, dict]:
        """For each sentence: its translation, and the loss and length of its reference."""
        config, outputs = read_config(folder), {}
        learner = Learner(config, read_weights(folder)).to(self._device)
        with on_trial(folder, config, _PAIR, self._device) as translator:
            batches = Batches(translator.dialect, 1000)
            for name, pairs in self.tests.items():
                losses = {}
                for batch in batches.by_length(pairs):
                    lengths = [len(sample.target) - 1 for sample in batches.encoded(batch)]
                    parts = learner.token_losses(batches.encoded(batch)).split(lengths)
                    losses |= dict(zip(batch, parts, strict=True))
                outputs[name] = {
                    "texts": translator.unaided([pair.source for pair in pairs]),
                    "losses": [losses[pair].sum().item() for pair in pairs],
                    "tokens": [len(losses[pair]) for pair in pairs],
                }
        return outputs

    def _folder(self, name: str) -> Path:
        return (name == TURKISH and self._options.model) or self._options.output / name

    def _file(self, name: str) -> Path:
        return self._options.output / f"{name}.{self._options.sentences}.json"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for models and outputs")
    parser.add_argument("--model", type=Path, help="the Turkish model; without it, one is trained")
    parser.add_argument("--base-minutes", type=float, default=60, help="for the Turkish model")
    parser.add_argument("--minutes", type=float, default=15, help="for each architecture")
    parser.add_argument("--fusion-minutes", type=float, default=20, help="for each continuation")
    parser.add_argument("--set", action="append", default=[], help="NAME=VALUE, for every preset")
    parser.add_argument("--no-control", action="store_true", help=f"leave out {CONTROL}")
    parser.add_argument("--lm", default="google-bert/bert-base-uncased")
    parser.add_argument("--sentences", type=int, default=300, help="of each test set")
    options = parser.parse_args()
    # So that a failed download does not come hours later.
    Checkpoint(options.lm, "--lm").fetch()
    comparison = Comparison(options)
    references = {name: [pair.target for pair in pairs] for name, pairs in comparison.tests.items()}
    print_tables(comparison.finish(), references)


if __name__ == "__main__":
    main()
