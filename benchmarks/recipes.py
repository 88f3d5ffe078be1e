"""How other systems adapt, with t5-small: learn a stream's history, then score its next segments."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import torch
import transformers
from rapidfuzz import fuzz, process

from benchmarks import recipes_modernmt
from benchmarks.data import arguments, read_rows
from benchmarks.peer import Peer, convert
from benchmarks.recipes_tuning import Example, Learner
from lang.codes import Pair
from lang.folding import fold_case
from nmt.engine.search import SearchSettings
from nmt.metrics.ter import TerCounts, count_edits
from nmt.models.checkpoint import Checkpoint
from nmt.models.loading import Model
from server.settings import Settings

MODEL = "google-t5/t5-small"
FUZZY_THRESHOLD = 85
BATCH_TOKENS = 400
OPUS_CAT_RATE = 2e-5


def with_fuzzy_rule(stream: Sequence[Example], history: int, outputs: Sequence[str]) -> list[str]:
    """A good match among all earlier segments replaces the output. Of equal matches the newest wins."""
    sources = [fold_case(example.source) for example in stream]
    chosen = []
    for turn, output in enumerate(outputs, history):
        newest_first = sources[:turn][::-1]
        best = process.extractOne(
            sources[turn], newest_first, scorer=fuzz.ratio, score_cutoff=FUZZY_THRESHOLD
        )
        chosen.append(stream[turn - 1 - best[2]].target if best else output)
    return chosen


def ter(outputs: Sequence[str], examples: Sequence[Example]) -> str:
    counts = (count_edits(output, example.target) for output, example in zip(outputs, examples, strict=True))
    return f"{sum(counts, TerCounts(0, 0)).rate:.1f}"


def decoded_by_peer(learner: Learner, examples: Sequence[Example]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        checkpoint = Path(scratch, "checkpoint")
        learner.model.save_pretrained(checkpoint)
        transformers.AutoTokenizer.from_pretrained(learner.model.name_or_path).save_pretrained(checkpoint)
        engine = Peer(convert(checkpoint, Path(scratch, "converted")), learner.dialect, batch=32)
        return engine([example.source for example in examples])


def fine_tune(
    learner: Learner, stream: Sequence[Example], history: int, rate: float, epochs: int, dropout: bool
) -> str:
    scored = stream[history:]

    def scores() -> str:
        outputs = decoded_by_peer(learner, scored)
        with_matches = with_fuzzy_rule(stream, history, outputs)
        return f"{ter(outputs, scored)} (with the fuzzy rule {ter(with_matches, scored)})"

    plain, start = scores(), time.process_time()
    batches = learner.batches(stream[:history], BATCH_TOKENS, epochs)
    learner.tune(batches, rate, dropout)
    seconds = time.process_time() - start
    return f"plain {plain}, tuned {scores()}; {len(batches)} steps in {seconds:.0f} CPU seconds"


def per_sentence(learner: Learner, stream: Sequence[Example], history: int) -> str:
    scored = stream[history:]
    plain = recipes_modernmt.translate(learner, [example.source for example in scored])
    start = time.process_time()
    adapted = [
        recipes_modernmt.translate_adapted(learner, stream[:turn], example.source)
        for turn, example in enumerate(scored, history)
    ]
    seconds = (time.process_time() - start) / len(scored)
    with_matches = with_fuzzy_rule(stream, history, plain)
    return (
        f"plain {ter(plain, scored)} (with the fuzzy rule {ter(with_matches, scored)}), "
        f"adapted {ter(adapted, scored)}; {seconds:.2f} CPU seconds a segment"
    )


RECIPES = {
    "opus-cat": partial(fine_tune, rate=OPUS_CAT_RATE, epochs=1, dropout=False),
    "well-tuned": partial(fine_tune, rate=5e-4, epochs=3, dropout=True),
    "modernmt": per_sentence,
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("recipe", choices=RECIPES)
    parser.add_argument("--streams", nargs="+", default=["postgres-messages", "libreoffice-calc"])
    parser.add_argument("--history", type=int, default=1000)
    parser.add_argument("--segments", type=int, default=500)
    parser.add_argument("--bfloat16", action="store_true", help="for the products while tuning")
    options = parser.parse_args()
    torch.set_num_threads(1)
    transformers.logging.disable_progress_bar()
    with closing(Model(MODEL, Settings.from_environment().cache, SearchSettings(), "cpu")) as model:
        dialect = model.manifest.dialect(model.folder, Pair("en", "de"))
    learner = Learner(Checkpoint(MODEL).fetch(), dialect, options.bfloat16)
    for name in options.streams:
        rows = read_rows(options.data, f"streams/en-de.{name}")[: options.history + options.segments]
        stream = [Example(row["source"], row["target"]) for row in rows]
        result = RECIPES[options.recipe](learner, stream, options.history)
        print(f"{options.recipe}, {name}, {len(stream) - options.history} segments: {result}", flush=True)
        learner.restore()


if __name__ == "__main__":
    main()
