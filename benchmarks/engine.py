"""Our engine beside CTranslate2 at its best threads and batch size: int8, beam 4, taking turns in one run.

Single segments and a file, of news with the plain model and of a stream with the gate and a memory.
"""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import sacrebleu

from benchmarks.data import arguments, big_marian, news
from benchmarks.fusion import STREAMS, stream
from benchmarks.peer import Peer, System, best_for_files, best_for_segments, convert, one_at_a_time, timed
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Request
from nmt.metrics.ter import TerCounts, count_edits
from nmt.models.checkpoint import Checkpoint
from nmt.models.loading import Model
from server.models import COMMAND_BATCH_SCALE, Models
from server.readings import erase_readings
from server.settings import Settings
from server.usecases.throwaway import Pairs, Throwaway, throwaway
from server.usecases.translation.suggest import SegmentRequest, recall, record_offers, suggest
from server.usecases.translation.systems import read_ahead, system_of
from tmx.segment import Segment

PAIR, MODEL = Pair("en", "de"), "google-t5/t5-small"
MARIAN_OUTPUT_TOKENS = 30
TURN = 10
"""Single segments are timed in turns of this many, so that a busy moment falls on both engines."""


class Race(NamedTuple):
    """The peer at its best for some text. Every so many of the file's segments are also sent one by one."""

    sources: list[str]
    references: list[str] | None
    every: int
    for_segments: Peer
    for_files: Peer

    @classmethod
    def of(
        cls, make_peer: Callable[..., Peer], sources: list[str], references: list[str] | None, singles: int
    ) -> "Race":
        peers = best_for_segments(make_peer, sources[:6]), best_for_files(make_peer, sources[::4])
        print("CTranslate2 is best at {} for segments, and {} for a file".format(*peers), flush=True)
        return cls(sources, references, max(1, len(sources) // singles), *peers)

    def singly(self, case: str, ours: System) -> None:
        sources = self.sources[:: self.every]
        turns = [sources[start : start + TURN] for start in range(0, len(sources), TURN)]
        systems = one_at_a_time(ours), one_at_a_time(self.for_segments)
        self._run(f"{case}, one at a time", systems, turns, self.every)

    def as_file(self, case: str, ours: System) -> None:
        self._run(f"{case}, whole file", (ours, self.for_files), [self.sources], 1)

    def _run(self, case: str, systems: Sequence[System], turns: list[list[str]], every: int) -> None:
        runs = list(zip(*([timed(system, turn) for system in systems] for turn in turns), strict=True))
        count = sum(map(len, turns))
        ours, theirs = (1000 * sum(seconds for seconds, _ in run) / count for run in runs)
        line = f"{case} ({count}): {ours:.1f} ms a segment, CTranslate2 {theirs:.1f}: {theirs / ours:.2f}x"
        if self.references:
            outputs = ([text for _, texts in run for text in texts] for run in runs)
            line += "; {}, CTranslate2 {}".format(*(_scores(o, self.references[::every]) for o in outputs))
        print(line, flush=True)


def _scores(texts: list[str], references: list[str]) -> str:
    ter = sum(map(count_edits, texts, references), TerCounts(0, 0)).rate
    return f"BLEU {sacrebleu.corpus_bleu(texts, [references]).score:.1f} TER {ter:.1f}"


def plain(race: Race, models: Models) -> None:
    def ours(texts: Sequence[str]) -> list[str]:
        return [found.text for found in models.engine(PAIR).translate(list(map(Request, texts)))]

    ours(race.sources[:1]), ours(race.sources[:20])
    race.singly("plain", ours)
    race.as_file("plain", ours)


def unseen(pairs: Pairs, entries: int, count: int) -> tuple[Pairs, list[str], list[str]]:
    """A history, and sources from after it that it lacks, with their references: so no exact match."""
    history = pairs[: min(entries, len(pairs) - 2 * count)]
    known = {source.text for source, _ in history}
    new = {source.text: target.text for source, target in pairs[len(history) :] if source.text not in known}
    return history, list(new)[:count], list(new.values())[:count]


def with_memory(race: Race, past: Throwaway, new_models: Callable[[], Models], lm: str) -> None:
    """Each `Models` stands for a new process: it has read nothing, though its home may have."""
    workspace, memory = past.workspace, past.memory

    def ours(models: Models, texts: Sequence[str]) -> list[str]:
        system = replace(system_of(workspace, models, memory), lm=lm)
        requests = [SegmentRequest(Segment.of([text])) for text in texts]
        offers = suggest(system, requests, recall(workspace, memory, requests), with_words=len(texts) == 1)
        record_offers(workspace, memory, requests, offers)
        return [offer.suggestion.target.text for offer in offers]

    def loaded(models: Models) -> System:
        ours(models, ["The table is ready."])
        return partial(ours, models)

    for run in race.singly, race.as_file:
        erase_readings(workspace.settings)
        with closing(new_models()) as models:
            run("memory never read", loaded(models))
    with closing(new_models()) as models:
        race.as_file("memory read by an earlier command", loaded(models))
    with closing(new_models()) as models:
        read_ahead(workspace, system_of(workspace, models, memory), memory).result()
        race.singly("memory read ahead", loaded(models))
        race.as_file("memory read ahead", loaded(models))


def marian(data: Path, sources: list[str], singles: int, search: SearchSettings, scratch: Path) -> None:
    checkpoint = big_marian(data, scratch / "checkpoint")
    # Random weights give no fair picture of pruning, so all beams run to the end.
    search = replace(search, margin=float("inf"), context=MARIAN_OUTPUT_TOKENS)
    with closing(Model(str(checkpoint), scratch, search, "cpu")) as model:
        dialect = model.manifest.dialect(model.folder, Pair("fr", "en"))
        # The sentences are English, so they are cut by the English side's rules.
        dialect = replace(dialect, source=dialect.target)

        def ours(texts: Sequence[str]) -> list[str]:
            tasks = (dialect.translating(dialect.source.encode(text).ids) for text in texts)
            fixed = [
                replace(t, min_length=MARIAN_OUTPUT_TOKENS, max_length=MARIAN_OUTPUT_TOKENS) for t in tasks
            ]
            return ["".join(map(dialect.target.piece, best.tokens)) for _, best in model.scheduler.run(fixed)]

        peer = partial(Peer, convert(checkpoint, scratch / "marian"), dialect, length=MARIAN_OUTPUT_TOKENS)
        race = Race.of(peer, sources, None, singles)
        ours(sources[:1]), ours(sources[:20])
        race.singly("Marian big", ours)
        race.as_file("Marian big", ours)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=["plain", "memory", "marian"], default=["plain", "memory"]
    )
    parser.add_argument("--segments", type=int, default=400, help="in a file")
    parser.add_argument("--singles", type=int, default=80, help="how many of them are sent one at a time")
    parser.add_argument("--seed", type=int, default=0, help="chooses the news")
    parser.add_argument("--stream", choices=STREAMS, default="libreoffice-calc")
    parser.add_argument("--entries", type=int, default=5000, help="in the memory, at most")
    parser.add_argument("--lm", default="none", help="a language model beside the memory")
    parser.add_argument("--unpruned", action="store_true", help="keep every beam, as CTranslate2 does")
    options = parser.parse_args()
    sources, references = news(options.data, options.segments, options.seed)
    search = SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    if options.unpruned:
        search = replace(search, margin=float("inf"), context=512)
    new_models = partial(Models, replace(Settings.from_environment(), device="cpu"), MODEL, search=search)
    with tempfile.TemporaryDirectory() as scratch, closing(new_models()) as models:
        converted = convert(Checkpoint(MODEL).fetch(), Path(scratch, "t5"))
        peer = partial(Peer, converted, models.engine(PAIR).dialect)
        if "plain" in options.parts:
            plain(Race.of(peer, sources, references, options.singles), models)
        if "memory" in options.parts:
            history, *texts = unseen(stream(options.data, options.stream), options.entries, options.segments)
            print(f"{options.stream}, {len(history)} entries")
            with throwaway(history, PAIR) as past:
                with_memory(Race.of(peer, *texts, options.singles), past, new_models, options.lm)
        if "marian" in options.parts:
            marian(options.data, sources, options.singles, search, Path(scratch))


if __name__ == "__main__":
    main()
