"""A new segment with a memory of 5,000, beside plain CTranslate2: search, translation and recording."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.data import arguments
from benchmarks.fusion import STREAMS, stream
from benchmarks.peer import Peer, best_for_segments, convert, one_at_a_time, timed
from lang.codes import Pair
from nmt.models.checkpoint import Checkpoint
from server.models import Models
from server.settings import Settings
from server.system import System
from server.usecases.throwaway import throwaway
from server.usecases.translation.suggest import SegmentRequest, recall, record_offers, suggest
from server.usecases.translation.systems import read_ahead
from tmx.segment import Segment

PAIR, MODEL, MEMORY = Pair("en", "de"), "google-t5/t5-small", 5000
TURN = 10


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--stream", choices=STREAMS, default="libreoffice-calc")
    parser.add_argument("--segments", type=int, default=100)
    options = parser.parse_args()
    pairs = stream(options.data, options.stream)
    history = pairs[: min(MEMORY, len(pairs) - 3 * options.segments)]
    known = {source for source, _ in history}
    new = list(dict.fromkeys(source.text for source, _ in pairs[len(history) :] if source not in known))
    texts = new[:: max(1, len(new) // options.segments)][: options.segments]
    with (
        tempfile.TemporaryDirectory() as scratch,
        throwaway(history, PAIR) as past,
        closing(Models(Settings.from_environment(), MODEL)) as models,
    ):
        workspace, memory = past.workspace, past.memory
        converted = convert(Checkpoint(MODEL).fetch(), Path(scratch))
        peer = best_for_segments(partial(Peer, converted, models.engine(PAIR).dialect), texts[:8])

        def ours(sources: Sequence[str], lm: str) -> list[str]:
            requests = [SegmentRequest(Segment.of([source])) for source in sources]
            offers = suggest(System(models, PAIR, lm), requests, recall(workspace, memory, requests))
            record_offers(workspace, memory, requests, offers)
            return [offer.suggestion.target.text for offer in offers]

        def compare(case: str, lm: str = "none") -> None:
            ours(["The table is ready."], lm)
            systems = one_at_a_time(partial(ours, lm=lm)), one_at_a_time(peer)
            turns = [
                [timed(system, texts[at : at + TURN])[0] for system in systems]
                for at in range(0, len(texts), TURN)
            ]
            our_ms, peer_ms = (1000 * sum(seconds) / len(texts) for seconds in zip(*turns, strict=True))
            print(
                f"{case}: {our_ms:.0f} ms a segment, CTranslate2 {peer_ms:.0f}: {peer_ms / our_ms:.2f}x",
                flush=True,
            )

        compare(f"{len(history)} entries, none read yet")
        start = time.perf_counter()
        read_ahead(workspace, System(models, PAIR), memory).result()
        print(f"Reading the rest ahead took {time.perf_counter() - start:.0f} s")
        compare("Read ahead")
        compare("With multilingual BERT", lm="auto")


if __name__ == "__main__":
    main()
