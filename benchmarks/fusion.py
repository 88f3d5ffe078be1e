"""TER with the memory on the English-German streams: each segment is translated, scored, then learned."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.confidence import areas_under_curve
from benchmarks.data import arguments, read_rows
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.fusion.served_gate import ServedGate
from nmt.metrics.ter import TerCounts, count_edits
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings
from server.system import System
from server.usecases.throwaway import Pairs, throwaway
from server.usecases.translation.suggest import Offer, Recalled, SegmentRequest, suggest
from tmx.segment import Segment

STREAMS = ["debian-handbook", "emea", "jrc-acquis", "libreoffice-calc", "postgres-messages"]


def stream(data: Path, name: str, reverse: bool = False) -> Pairs:
    """`news` stands for newstest2014."""
    rows = read_rows(data, "testsets/en-de.newstest2014" if name == "news" else f"streams/en-de.{name}")
    sides = ("target", "source") if reverse else ("source", "target")
    return [tuple(Segment.of([row[side]]) for side in sides) for row in rows]


def ter(offers: Sequence[Offer], pairs: Pairs) -> float:
    scored = zip(offers, pairs, strict=True)
    return sum(
        (count_edits(o.suggestion.target.text, target.text) for o, (_, target) in scored), TerCounts(0, 0)
    ).rate


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--streams", nargs="+", default=STREAMS, choices=[*STREAMS, "news"])
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--reverse", action="store_true", help="German to English")
    parser.add_argument("--start", type=int, default=0, help="where in the stream the history begins")
    parser.add_argument("--history", type=int, default=1000)
    parser.add_argument("--history-from", choices=STREAMS, help="another stream, and then nothing is learned")
    parser.add_argument("--segments", type=int, default=500)
    parser.add_argument("--every", type=int, default=1, help="score only every so many; all are learned")
    parser.add_argument("--gates", nargs="+", default=["fan"])
    parser.add_argument("--lms", nargs="+", default=["none"])
    parser.add_argument("--no-memory", action="store_true", help="to try a language model on its own")
    parser.add_argument("--confidence", action="store_true", help="also how well it finds the edited words")
    options = parser.parse_args()
    pair, settings = Pair("de", "en") if options.reverse else Pair("en", "de"), Settings.from_environment()
    saved: dict[str, float] = {}
    with closing(
        Models(settings, options.model, search=SearchSettings(batch_scale=COMMAND_BATCH_SCALE))
    ) as models:
        for name in options.streams:
            pairs = stream(options.data, name, options.reverse)[options.start :][
                : options.history + options.segments
            ]
            if options.no_memory:
                recalled = [Recalled()] * len(pairs[options.history :])
            elif options.history_from:
                other = stream(options.data, options.history_from, options.reverse)
                with throwaway(other[: options.history], pair) as past:
                    recalled = past.recall([source for source, _ in pairs[options.history :]])
            else:
                with throwaway(pairs[: options.history], pair) as past:
                    recalled = past.recall_then_learn(pairs[options.history :])
            scored, recalled = pairs[options.history :: options.every], recalled[:: options.every]
            requests = [SegmentRequest(source) for source, _ in scored]
            plain = ter(suggest(System(models, pair), requests, [Recalled()] * len(requests)), scored)
            print(f"{name}, {len(scored)} segments, plain: {plain:.2f}", flush=True)
            for gate in options.gates:
                models.fusion(pair).gate = ServedGate(gate, settings.cache)
                for lm in options.lms:
                    offers = suggest(System(models, pair, lm), requests, recalled)
                    system, rate = f"gate {gate}, LM {lm}", ter(offers, scored)
                    saved[system] = saved.get(system, 0) + plain - rate
                    print(f"    {system}: {rate:.2f}", flush=True)
                    if options.confidence:
                        fused, own = areas_under_curve(models.engine(pair), offers, scored)
                        print(f"        area under the ROC curve: {fused:.3f}; the decoder's own: {own:.3f}")
    for system, points in saved.items():
        print(f"Edits saved, {system}: {points:.1f}")


if __name__ == "__main__":
    main()
