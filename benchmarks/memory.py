"""Times an import, post-edits and fuzzy search in a throwaway SQLite memory of simulated Turkish segments.

Run with `python -m benchmarks.memory DATA [--segments 1000000]`.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import psutil
from rapidfuzz import fuzz, process

from benchmarks.data import arguments, read_rows
from lang.codes import Pair
from server.settings import Settings
from server.usecases.post_edits import PostEdit, store_post_edits
from server.workspace import Workspace
from tmx.fuzzy.features import comparable
from tmx.fuzzy.matcher import FUZZY_MATCHES
from tmx.store.memories import DEFAULT, Memory

MEMORY = Memory(Pair("tr", "en"), DEFAULT)
TABLES = (
    "testsets/tr-en.newstest2016",
    "testsets/tr-en.newstest2017",
    "streams/tr-en.cardiology-abstracts",
    "train/tr-en.bible",
    "train/tr-en.libreoffice-help",
    "train/tr-en.python-docs",
)
FORMATS = {
    "tsv": ("source\ttarget\n", "{}\t{}\n", ""),
    "tmx": (
        '<tmx version="1.4"><header srclang="tr"/><body>',
        '<tu changedate="20200101T000000Z"><prop type="x-field">news</prop>'
        '<tuv xml:lang="tr"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>\n',
        "</body></tmx>",
    ),
}
SEARCHES = 200
CLOSE = 75


class Simulation:
    """Joins the first half of one real segment to the second half of another."""

    def __init__(self, data: Path, tables: tuple[str, ...] = TABLES) -> None:
        self._chance = random.Random(0)
        rows = (row for name in tables for row in read_rows(data, name))
        self._pairs = [
            (row["source"].split(), row["target"].split())
            for row in rows
            if len(row["source"].split()) > 3 and not set('<>&"') & set(row["source"] + row["target"])
        ]

    def pair(self) -> tuple[str, str]:
        halves = zip(*self._chance.choices(self._pairs, k=2), strict=True)
        source, target = (" ".join(one[: len(one) // 2] + two[len(two) // 2 :]) for one, two in halves)
        return source, target

    def distinct_pairs(self, count: int) -> list[tuple[str, str]]:
        """No source comes twice, and none needs escaping in a PO file."""
        distinct: dict[str, str] = {}
        while len(distinct) < count:
            source, target = (side.replace("\\", "") for side in self.pair())
            distinct[source] = target
        return list(distinct.items())

    def changed(self, text: str) -> str:
        """With up to two words in five replaced, so that many matches lie just above 75%."""
        share, others = self._chance.uniform(0, 0.4), self.pair()[0].split()
        return " ".join(
            self._chance.choice(others) if self._chance.random() < share else word for word in text.split()
        )


def spread(seconds: list[float]) -> str:
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {1000 * median:.1f} ms, p95 {1000 * p95:.1f} ms"


def post_edit_times(workspace: Workspace, simulation: Simulation, go_on: Callable[[int], bool]) -> str:
    times: list[float] = []
    while len(times) < 2 or go_on(len(times)):
        source, target = simulation.pair()
        edit = PostEdit(str(uuid4()), source, target, mt=simulation.changed(target))
        began = time.perf_counter()
        store_post_edits(workspace, MEMORY.pair, None, [edit], "tr", "en")
        times.append(time.perf_counter() - began)
        time.sleep(0.1)
    return spread(times)


def time_import(workspace: Workspace, simulation: Simulation, path: Path) -> None:
    print("post-edit before:", post_edit_times(workspace, simulation, lambda done: done < 60))
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "server", "learn", path, "--pair", "tr-en"],
        env={**os.environ, "TASHIH_HOME": str(path.parent), "TASHIH_DATABASE_URL": ""},
    ) as learning:
        during = post_edit_times(workspace, simulation, lambda _: learning.poll() is None)
    used = os.times()
    print(
        f"import: {time.perf_counter() - began:.0f} s, CPU {used.children_user + used.children_system:.0f} s"
    )
    print("post-edit during:", during)
    print("post-edit after:", post_edit_times(workspace, simulation, lambda done: done < 60))
    print(f"database: {(path.parent / 'tashih.db').stat().st_size / 1e6:.0f} MB")


def time_searches(home: Path, texts: list[str]) -> list[list[float]]:
    """In a new process. Gives the scores of each text's matches."""
    with closing(Workspace(Settings(home, home))) as workspace:

        def search(text: str) -> tuple[float, float, list[float]]:
            began, used = time.perf_counter(), time.process_time()
            [matches] = workspace.matcher.find(MEMORY, [text])
            return time.perf_counter() - began, time.process_time() - used, [one.score for one in matches]

        print("first search: {:.2f} s, CPU {:.2f} s".format(*search("ilk arama")))
        walls, cpus, scores = map(list, zip(*map(search, texts), strict=True))
        print(f"search: {spread(walls)}; CPU {spread(cpus)}")
        after_edits = []
        for text in texts[:40]:
            store_post_edits(workspace, MEMORY.pair, None, [PostEdit(str(uuid4()), text, "x")], "tr", "en")
            after_edits.append(search(f"{text} ve")[1])
        print(f"search just after a post-edit: CPU {spread(after_edits)}")
        print(f"searching process: {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)
    return scores


def compare_with_full_scan(sources: list[str], texts: list[str], found: list[list[float]]) -> None:
    """By score, since of equally close entries any will do."""
    folded = list(map(comparable, set(sources)))
    counts: Counter[str] = Counter()
    for text, scores in zip(texts, found, strict=True):
        scan = process.extract(comparable(text), folded, scorer=fuzz.ratio, score_cutoff=CLOSE, limit=None)
        for name, limit in (("best", 1), (f"{FUZZY_MATCHES} best", FUZZY_MATCHES), ("all", None)):
            wanted = Counter(round(score, 6) for _, score, _ in scan[:limit])
            counts[name] += wanted.total()
            counts[f"{name} found"] += (wanted & Counter(round(score, 6) for score in scores)).total()
    print(f"a full scan's matches of {CLOSE}% or more:", dict(counts))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--segments", type=int, default=100_000)
    parser.add_argument("--format", choices=FORMATS, default="tsv")
    options = parser.parse_args()
    simulation = Simulation(options.data)
    pairs = [simulation.pair() for _ in range(options.segments)]
    sources = [source for source, _ in pairs]
    texts = [simulation.changed(source) for source in random.Random(0).sample(sources, SEARCHES)]
    print(f"{statistics.mean(map(len, sources)):.0f} characters a source")
    with TemporaryDirectory() as folder:
        home = Path(folder)
        path = home / f"pairs.{options.format}"
        head, row, tail = FORMATS[options.format]
        with path.open("w", encoding="utf-8") as file:
            file.writelines([head, *(row.format(*pair) for pair in pairs), tail])
        with closing(Workspace(Settings(home, home))) as workspace:
            time_import(workspace, simulation, path)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            found = fresh.submit(time_searches, home, texts).result()
    compare_with_full_scan(sources, texts, found)


if __name__ == "__main__":
    main()
