"""`replay --retrain` on the English-German streams, and each tuned model's BLEU on news."""

from collections.abc import Sequence
from contextlib import closing

import sacrebleu

from benchmarks.data import arguments, news
from benchmarks.fusion import STREAMS, stream
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Request
from nmt.fusion.settings import FusionSettings
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings
from server.system import System
from server.usecases.replaying.replay import go_through, retrain_on
from server.usecases.replaying.scores import ter_by_system
from server.usecases.throwaway import throwaway
from server.usecases.translation.systems import system_of


def bleu(system: System, sources: Sequence[str], references: Sequence[str]) -> float:
    outputs = [done.text for done in system.engine.translate(list(map(Request, sources)))]
    return sacrebleu.corpus_bleu(outputs, [references]).score


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--streams", nargs="+", default=STREAMS, choices=STREAMS)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--reverse", action="store_true", help="German to English")
    parser.add_argument("--start", type=int, default=0, help="where in the stream the history begins")
    parser.add_argument("--history", type=int, default=1000)
    parser.add_argument("--segments", type=int, default=500)
    parser.add_argument("--news", type=int, default=300, help="sentences of newstest2014")
    parser.add_argument("--lm", default="none")
    options = parser.parse_args()
    pair = Pair("de", "en") if options.reverse else Pair("en", "de")
    general = news(options.data, options.news)[:: -1 if options.reverse else 1]
    search, fusion = SearchSettings(batch_scale=COMMAND_BATCH_SCALE), FusionSettings(lm=options.lm)
    with closing(Models(Settings.from_environment(), options.model, search=search, fusion=fusion)) as models:
        print(f"News BLEU of the base model: {bleu(System(models, pair), *general):.2f}", flush=True)
        saved = 0.0
        for name in options.streams:
            pairs = stream(options.data, name, options.reverse)[options.start :]
            pairs = pairs[: options.history + options.segments]
            with throwaway(pairs[: options.history], pair) as past:
                job = retrain_on(past, models, lambda *_: None)
                ter = ter_by_system(go_through(past, models, pairs, options.history, lambda *_: None))
                on_news = bleu(system_of(past.workspace, models, past.memory), *general)
                models.unload()
            saved += ter["plain"] - ter["adaptive"]
            print(
                f"{name}: plain {ter['plain']:.2f}, adaptive {ter['adaptive']:.2f}; news BLEU {on_news:.2f}"
            )
            print(
                "   ", {key: value for key, value in job["report"].items() if key != "set_aside"}, flush=True
            )
    print(f"Edits saved: {saved:.1f}")


if __name__ == "__main__":
    main()
