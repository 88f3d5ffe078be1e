"""Our adapter alone, without the gate, scored as the other recipes are: plain, then with the fuzzy rule."""

import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import torch

from benchmarks.data import arguments
from benchmarks.fusion import STREAMS, stream
from benchmarks.recipes import MODEL, ter, with_fuzzy_rule
from benchmarks.recipes_tuning import Example
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Request
from nmt.models.tuned import ADAPTER_FILE
from nmt.training.general_text import GeneralText
from nmt.training.recipe import Order, Recipe
from nmt.training.tuner import tune
from server.models import COMMAND_BATCH_SCALE, Models
from server.retraining.material import Stock, Translated, choose
from server.settings import Settings

PAIR = Pair("en", "de")

VARIANTS = {
    "default": lambda order: order,
    "even": lambda order: replace(order, samples=[sample._replace(weight=1.0) for sample in order.samples]),
    "one-epoch": lambda order: replace(order, recipe=replace(order.recipe, epochs=1)),
    "half-epoch": lambda order: replace(
        order, recipe=replace(order.recipe, epochs=1), samples=order.samples[::2]
    ),
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("variants", nargs="+", choices=VARIANTS)
    parser.add_argument(
        "--streams", nargs="+", choices=STREAMS, default=["postgres-messages", "libreoffice-calc"]
    )
    parser.add_argument("--start", type=int, default=0, help="where in the stream the history begins")
    parser.add_argument("--history", type=int, default=1000)
    parser.add_argument("--segments", type=int, default=500)
    options = parser.parse_args()
    torch.set_num_threads(1)
    settings, search = Settings.from_environment(), SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    with (
        closing(Models(settings, MODEL, search=search)) as models,
        closing(Models(settings, MODEL, search=replace(search, beam=1))) as quick,
    ):
        for name in options.streams:
            pairs = stream(options.data, name)[options.start :][: options.history + options.segments]
            examples = [Example(source.text, target.text) for source, target in pairs]
            current = dict(pairs[: options.history])
            stock = Stock([Translated(at, *pair) for at, pair in enumerate(current.items())], [], set())
            material = choose(stock, GeneralText.shipped("en"), quick.engine(PAIR), lambda done, total: None)
            recipe = Recipe.for_tokens(sum(sample.tokens for sample in material.samples))
            for variant in options.variants:
                with tempfile.TemporaryDirectory() as folder:
                    checkpoint, adapter = (
                        str(models.base(PAIR).checkpoint.fetch()),
                        f"{folder}/{ADAPTER_FILE}",
                    )
                    start = time.process_time()
                    tune(
                        VARIANTS[variant](
                            Order(checkpoint, None, adapter, "cpu", recipe, material.samples, material.checks)
                        )
                    )
                    seconds, scored = time.process_time() - start, examples[options.history :]
                    engine = models.fusion(PAIR, Path(folder)).translator
                    outputs = [done.text for done in engine.translate([Request(e.source) for e in scored])]
                    models.unload()
                with_matches = with_fuzzy_rule(examples, options.history, outputs)
                scores = f"{ter(outputs, scored)} (with the fuzzy rule {ter(with_matches, scored)})"
                print(
                    f"{variant}, {name}, {len(scored)} segments: {scores}; {seconds:.0f} CPU seconds",
                    flush=True,
                )


if __name__ == "__main__":
    main()
