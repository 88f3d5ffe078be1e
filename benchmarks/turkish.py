"""Edits saved on the Turkish streams with a Marian model, beside OPUS-CAT's recipe on the same model."""

from collections.abc import Sequence
from contextlib import closing

import transformers

from benchmarks import recipes
from benchmarks.data import arguments, read_rows
from benchmarks.recipes_tuning import Example, Learner
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.fusion.settings import FusionSettings
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings
from server.usecases.replaying.replay import replay_stream
from server.usecases.replaying.scores import ter_by_system
from tmx.segment import Segment

PAIR = Pair("tr", "en")
STREAMS = ["cardiology-abstracts", "libreoffice-writer", "libreoffice-calc"]
PARTS = ["fused", "retrained", "peer"]


def ours(models: Models, stream: Sequence[Example], history: int, retrain: bool) -> tuple[float, float]:
    """TER of the plain model, and with the memory."""
    pairs = [(Segment.of([source]), Segment.of([target])) for source, target in stream]
    replay = replay_stream(models, pairs, PAIR, history, retrain)
    models.unload()
    if job := replay.retraining:
        print(f"    {job['message']} {job['report'].get('scores')}")
    ter = ter_by_system(replay.turns)
    return ter["plain"], ter["adaptive"]


def peer(models: Models, stream: Sequence[Example], history: int) -> tuple[float, float]:
    """TER of its own plain decoding, and after tuning with the fuzzy rule."""
    learner = Learner(models.base(PAIR).checkpoint.fetch(), models.engine(PAIR).dialect)
    scored = stream[history:]
    plain = recipes.decoded_by_peer(learner, scored)
    learner.tune(learner.batches(stream[:history], recipes.BATCH_TOKENS, 1), recipes.OPUS_CAT_RATE, False)
    tuned = recipes.with_fuzzy_rule(stream, history, recipes.decoded_by_peer(learner, scored))
    return float(recipes.ter(plain, scored)), float(recipes.ter(tuned, scored))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", required=True, help="such as the folder from `tashih train`")
    parser.add_argument("--streams", nargs="+", default=STREAMS, choices=STREAMS)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--start", type=int, default=0, help="where in the stream the history begins")
    parser.add_argument("--history", type=int, default=1000)
    parser.add_argument("--segments", type=int, default=500)
    options = parser.parse_args()
    transformers.logging.disable_progress_bar()
    search, fusion = SearchSettings(batch_scale=COMMAND_BATCH_SCALE), FusionSettings(lm="none")
    saved = dict.fromkeys(options.parts, 0.0)
    with closing(Models(Settings.from_environment(), options.model, search=search, fusion=fusion)) as models:
        for name in options.streams:
            rows = read_rows(options.data, f"streams/tr-en.{name}")[options.start :]
            stream = [Example(row["source"], row["target"]) for row in rows]
            stream = stream[: options.history + options.segments]
            for part in options.parts:
                if part == "peer":
                    before, after = peer(models, stream, options.history)
                else:
                    before, after = ours(models, stream, options.history, retrain=part == "retrained")
                saved[part] += before - after
                print(f"{name}, {part}: plain {before:.1f}, then {after:.1f}", flush=True)
    print("Edits saved:", ", ".join(f"{part} {points:.1f}" for part, points in saved.items()))


if __name__ == "__main__":
    main()
