"""Retraining as an admin meets it, through the command and the server, with t5-small."""

import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle

import psutil
from rapidfuzz.distance import Levenshtein

from benchmarks.data import arguments, read_rows
from benchmarks.serving import MODEL, Server, learn, scratch_home, seconds, serving, spread, tashih
from nmt.metrics.ter import TerCounts, count_edits
from server.retraining.clock import Stage

Pairs = Sequence[tuple[str, str]]
_THINKING_SECONDS = 1.0


def retrain() -> None:
    start = time.perf_counter()
    job = json.loads(tashih("retrain", *MODEL, "--json"))
    print(f"{time.perf_counter() - start:.0f} s: {job['message']}")
    print("   ", {key: value for key, value in job["report"].items() if key != "set_aside"}, flush=True)


def once(pairs: Pairs, _later: Pairs) -> None:
    learn(pairs)
    retrain()


def misaligned(pairs: Pairs, later: Pairs) -> None:
    """Each source has the next one's translation."""
    once(
        [(source, target) for (source, _), (_, target) in zip(pairs, [*pairs[1:], later[0]], strict=True)],
        later,
    )


def light_edits(pairs: Pairs, later: Pairs) -> None:
    """Simulated: the model's output, with each word replaced that the references keep replacing alike."""
    with serving() as server:
        outputs = [one["text"] for one in server.translate(*(source for source, _ in pairs))["segments"]]
    shown = list(map(str.split, outputs))
    written = Counter(word for words in shown for word in words)
    replaced = Counter(
        (old[change.src_pos], new[change.dest_pos])
        for old, new in zip(shown, (reference.split() for _, reference in pairs), strict=True)
        for change in Levenshtein.editops(old, new)
        if change.tag == "replace"
    )
    habits = {old: new for (old, new), count in replaced.items() if count > max(1, written[old] / 3)}
    edited = [" ".join(habits.get(word, word) for word in words) for words in shown]
    print(f"TER of the edits: {sum(map(count_edits, outputs, edited), TerCounts(0, 0)).rate:.1f}")
    once(list(zip((source for source, _ in pairs), edited, strict=True)), later)


def wait(pairs: Pairs, later: Pairs) -> None:
    """A translator asks for a segment every second, before a retraining and during it."""
    learn(pairs)
    sources = [source for source, _ in later[:30]]
    with serving() as server:

        def ask(source: str) -> float:
            time.sleep(_THINKING_SECONDS)
            return seconds(server.translate, source)

        server.translate(*sources)
        alone = {source: ask(source) for source in sources}
        waits, ratios = [], defaultdict(list)
        for job, source in zip(_follow(server), cycle(sources), strict=False):
            waits.append(ask(source))
            ratios[job["stage"]].append(waits[-1] / alone[source])
    print(f"Alone: {spread(list(alone.values()))}\nWhile retraining: {spread(waits)}")
    for stage, found in ratios.items():
        print(f"    {stage or 'Queued'}: {statistics.median(found):.2f} times, in {len(found)} requests")


def kills(pairs: Pairs, later: Pairs) -> None:
    """`kill -9` at each stage, in turn of the job's processes and of the server with them."""
    learn(pairs)
    for stage, with_server in zip(
        (stage for stage in Stage if stage not in (Stage.LM, Stage.GENTLER)), cycle((False, True))
    ):
        with serving() as server:
            job = next(job for job in _follow(server) if time.sleep(0.2) or job["stage"] == stage)
            root = psutil.Process(server.process.pid)
            for process in root.children(recursive=True) + [root] * with_server:
                process.kill()
            time.sleep(2)
        with serving() as server:
            answer = server.translate(later[0][0])
            while (ended := server.get(f"jobs/{job['id']}"))["state"] == "running":
                time.sleep(1)
        print(f"{stage}: {ended['state']}. {ended['message']} Served by {answer['model']}", flush=True)


def _follow(server: Server) -> Iterator[dict[str, object]]:
    job = server.post("retrain")
    while job["state"] in ("queued", "running"):
        yield job
        job = server.get(f"jobs/{job['id']}")


TRIALS = {trial.__name__: trial for trial in (once, misaligned, light_edits, wait, kills)}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("--stream", default="libreoffice-calc")
    parser.add_argument("--post-edits", type=int, default=1000)
    options = parser.parse_args()
    pairs = list(
        {
            row["source"]: row["target"] for row in read_rows(options.data, f"streams/en-de.{options.stream}")
        }.items()
    )
    with scratch_home():
        TRIALS[options.trial](pairs[: options.post_edits], pairs[options.post_edits :])


if __name__ == "__main__":
    main()
