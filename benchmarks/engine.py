"""Our engine beside CTranslate2 at its best threads and batch size: int8, beam 4, in one run."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import sacrebleu

from benchmarks.data import arguments, big_marian, news
from benchmarks.peer import Peer, System, best_for_files, best_for_segments, convert, one_at_a_time, timed
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Request
from nmt.models.checkpoint import Checkpoint
from nmt.models.loading import Model
from server.models import COMMAND_BATCH_SCALE
from server.settings import Settings

MARIAN_OUTPUT_TOKENS = 30
TURN = 20
"""Single segments are timed in turns of this many, so that a busy moment falls on both engines."""


def compare(
    name: str, ours: System, make_peer: partial[Peer], sources: list[str], references: list[str] | None
) -> None:
    for_segments, for_files = (
        best_for_segments(make_peer, sources[:12]),
        best_for_files(make_peer, sources[:256]),
    )
    ours(sources[:1]), ours(sources[:40])
    turns = [sources[start : start + TURN] for start in range(0, len(sources), TURN)]
    for mode, peer, systems, parts in (
        ("one at a time", for_segments, (one_at_a_time(ours), one_at_a_time(for_segments)), turns),
        ("whole file", for_files, (ours, for_files), [sources]),
    ):
        runs = list(zip(*([timed(system, part) for system in systems] for part in parts), strict=True))
        our_ms, peer_ms = (1000 * sum(seconds for seconds, _ in run) / len(sources) for run in runs)
        line = f"{name}, {mode}: {our_ms:.1f} ms a segment, CTranslate2 {peer_ms:.1f} ({peer})"
        line += f": {peer_ms / our_ms:.2f}x"
        if references:
            outputs = ([text for _, texts in run for text in texts] for run in runs)
            line += "; BLEU {:.2f}, CTranslate2 {:.2f}".format(
                *(sacrebleu.corpus_bleu(texts, [references]).score for texts in outputs)
            )
        print(line, flush=True)


def t5(sources: list[str], references: list[str], search: SearchSettings, scratch: Path) -> None:
    with closing(Model("google-t5/t5-small", Settings.from_environment().cache, search, "cpu")) as model:
        translator = model.translator(Pair("en", "de"))

        def ours(texts: Sequence[str]) -> list[str]:
            return [translation.text for translation in translator.translate(list(map(Request, texts)))]

        peer = partial(Peer, convert(Checkpoint(model.name).fetch(), scratch / "t5"), translator.dialect)
        compare("t5-small", ours, peer, sources, references)


def marian(data: Path, sources: list[str], search: SearchSettings, scratch: Path) -> None:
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
        compare("Marian big", ours, peer, sources, None)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--models", nargs="+", choices=["t5", "marian"], default=["t5", "marian"])
    parser.add_argument("--sentences", type=int, default=500, help="Marian gets a fifth as many")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sentences")
    parser.add_argument("--unpruned", action="store_true", help="keep every beam, as CTranslate2 does")
    options = parser.parse_args()
    sources, references = news(options.data, options.sentences, options.seed)
    search = SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    if options.unpruned:
        search = replace(search, margin=float("inf"), context=512)
    with tempfile.TemporaryDirectory() as scratch:
        if "t5" in options.models:
            t5(sources, references, search, Path(scratch))
        if "marian" in options.models:
            marian(options.data, sources[: len(sources) // 5], search, Path(scratch))


if __name__ == "__main__":
    main()
