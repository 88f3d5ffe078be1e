"""A small English-Punjabi model, trained with and without each augmentation.

A part of the interface strings stands for the parallel corpus, and the Punjabi side of the rest for text in
one language. Every model trains for the same number of steps. Run it again to resume.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF

from benchmarks.data import arguments
from benchmarks.paper_tables import print_table, sacrebleu_p, two_sided
from lang.codes import Pair
from nmt.corpus.words import in_lower_case_words
from nmt.metrics.significance import paired_bootstrap
from nmt.pretraining.folder import RunFolder
from nmt.pretraining.trial import on_trial
from nmt.steps.loading import read_config
from server.cli.main import tashih
from server.usecases.corpus.files import texts_of
from server.usecases.corpus.opening import open_pairs
from tmx.atomic import replacing
from tmx.exchange.corpus_files import read_rows
from tmx.exchange.languages import Languages
from tmx.exchange.tables import write_table

_PAIR = Pair("en", "pa")
_SIZES = "encoder_layers=2 decoder_layers=1 width=128 inner=256 vocabulary=3000 warm_up=200"
_BASELINE, _AUGMENTATIONS = "baseline", ("substitution", "back-translation")
_KINDS_OF_WORD = {"rare": range(1, 6), "unseen": range(1)}
"""By how often the Punjabi side of the parallel corpus has a word."""


class Experiment:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._folder = options, options.output
        self._folder.mkdir(parents=True, exist_ok=True)
        self.parallel, self.test = self._folder / "parallel.tsv", self._folder / "parts" / "test.tsv"

    def prepare(self) -> None:
        options, folder = self._options, self._folder
        corpora, clean = sorted((options.data / "data" / "train").glob("en-pa.*")), folder / "clean.tsv"
        _make(clean, "corpus", "clean", *corpora, "-o", clean)
        _make(
            self.test, "corpus", "split", clean, "--dev=0", f"--test={options.test}", "-o", self.test.parent
        )
        pairs = _read(self.test.with_name("train.tsv"))
        random.Random(0).shuffle(pairs)
        parallel, rest = pairs[: options.pairs], pairs[options.pairs :][: 2 * options.pairs]
        for path, rows in (self.parallel, parallel), (folder / "reversed.tsv", [p[::-1] for p in parallel]):
            with replacing(path) as stream:
                write_table(stream, ("source", "target"), rows.copy)
        (folder / "punjabi.txt").write_text("".join(f"{target}\n" for _, target in rest), "utf-8")

    def result(self, system: str) -> dict:
        """Its record, and its translations of the test."""
        file = self._folder / f"{system}.json"
        if not file.exists():
            model = self._trained(system, [self.parallel, *self._synthetic(system)], _PAIR)
            with on_trial(model, read_config(model), _PAIR) as translator:
                texts = translator.unaided([source for source, _ in _read(self.test)])
            with replacing(file) as stream:
                stream.write(json.dumps({"record": RunFolder(model).record, "texts": texts}).encode())
        return json.loads(file.read_bytes())

    def _synthetic(self, system: str) -> list[Path]:
        if system == _BASELINE:
            return []
        if system == "substitution":
            recipe = [self.parallel, f"--count={self._options.pairs // 3}", f"--lm={self._options.lm}"]
        else:
            backwards = self._trained("reverse", [self._folder / "reversed.tsv"], Pair(*reversed(_PAIR)))
            # Interface strings do not teach the everyday sentences by which a model is checked.
            recipe = [self._folder / "punjabi.txt", f"--model={backwards}", "--unchecked"]
        file = self._folder / f"{system}.tsv"
        _make(file, "corpus", "augment", *recipe, "-o", file)
        return [file]

    def _trained(self, name: str, corpora: Sequence[Path], pair: Pair) -> Path:
        model, budget = self._folder / name, [f"--steps={self._options.steps}", "--patience=1000"]
        sizes = [f"--set={size}" for size in _SIZES.split()]
        _make(model / "config.json", "train", *corpora, *sizes, *budget, "-o", model, pair=pair)
        return model


def _make(result: Path, *command: object, pair: Pair = _PAIR) -> None:
    if not result.exists():
        words = [*map(str, command), f"--pair={pair}"]
        print(f"[{time.process_time() / 60:.1f} CPU min] tashih {' '.join(words)}", file=sys.stderr)
        with redirect_stdout(sys.stderr):
            tashih.main(words, standalone_mode=False)


def _read(path: Path) -> list[tuple[str, str]]:
    return list(map(texts_of, read_rows(open_pairs(path, Languages(*_PAIR)))))


def _words(text: str) -> Counter[str]:
    """Punjabi ones. Names and placeholders are only copied."""
    return Counter(word for word in in_lower_case_words(text, _PAIR.target).split() if not word.isascii())


def print_scores(results: dict[str, dict], references: list[str], trained_on: list[str]) -> None:
    seen = Counter(word for text in trained_on for word in _words(text).elements())
    wanted = {
        kind: [Counter({w: n for w, n in _words(text).items() if seen[w] in times}) for text in references]
        for kind, times in _KINDS_OF_WORD.items()
    }

    def scores(texts: list[str], baseline: list[str]) -> list[tuple[float, float]]:
        """Each with the p of its difference from the baseline's."""
        found = [
            (metric.corpus_score(texts, [references]).score, sacrebleu_p(metric, baseline, texts, references))
            for metric in (BLEU(), CHRF())
        ]
        for words in wanted.values():
            missed = (
                [(own - _words(text)).total() for own, text in zip(words, system, strict=True)]
                for system in (baseline, texts)
            )
            comparison = paired_bootstrap(*missed, [own.total() for own in words])
            found.append((100 * (1 - comparison.new), two_sided(comparison)))
        return found

    rows = []
    for name, result in results.items():
        pairs, shown = result["record"]["pairs"], "{:.1f}" if name == _BASELINE else "{:.1f} (p {:.3f})"
        found = scores(result["texts"], results[_BASELINE]["texts"])
        sizes = f"{pairs['training'] - pairs['synthetic']:,}", f"{pairs['synthetic']:,}"
        rows.append([name, *sizes, *(shown.format(*score) for score in found)])
    recalls = [f"Recall of {sum(map(Counter.total, words)):,} {kind} words" for kind, words in wanted.items()]
    print_table([f"{len(references):,} strings", "Real pairs", "Synthetic", "BLEU", "chrF", *recalls], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for corpora and models")
    parser.add_argument("--pairs", type=int, default=10_000, help="in the parallel corpus")
    parser.add_argument("--test", type=int, default=2000, help="pairs that are held out")
    parser.add_argument("--steps", type=int, default=1200, help="for each of the four models")
    parser.add_argument("--lm", default="google-bert/bert-base-uncased")
    experiment = Experiment(parser.parse_args())
    experiment.prepare()
    results = {system: experiment.result(system) for system in (_BASELINE, *_AUGMENTATIONS)}
    print_scores(
        results, *([target for _, target in _read(path)] for path in (experiment.test, experiment.parallel))
    )
    print(f"This run took {time.process_time() / 60:.1f} CPU minutes.")


if __name__ == "__main__":
    main()
