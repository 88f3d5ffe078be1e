"""Times an import, and post-edits before and during it, in a throwaway SQLite memory of simulated text.

Run with `python -m benchmarks.memory [PAIRS]`.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from lang.codes import Pair
from server.settings import Settings
from server.usecases.post_edits import PostEdit, store_post_edits
from server.workspace import Workspace

CHANCE = random.Random(0)
FILES = {
    "pairs.tsv": ("source\ttarget\n", "{}\t{}\n", ""),
    "pairs.tmx": (
        '<tmx version="1.4"><header srclang="tr"/><body>',
        '<tu changedate="20200101T000000Z"><prop type="x-field">news</prop>'
        '<tuv xml:lang="tr"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>\n',
        "</body></tmx>",
    ),
}


def sentence(words: int = 18) -> str:
    return " ".join(f"söz{number}" for number in CHANCE.choices(range(5000), k=words))


def post_edit_times(workspace: Workspace, go_on: Callable[[int], bool]) -> str:
    times: list[float] = []
    while len(times) < 2 or go_on(len(times)):
        kept = sentence(15)
        edit = PostEdit(str(uuid4()), sentence(), f"{kept} {sentence(3)}", mt=f"{sentence(3)} {kept}")
        began = time.perf_counter()
        store_post_edits(workspace, Pair("tr", "en"), None, [edit], "tr", "en")
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(0.02)
    return f"median {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def measure(name: str, pairs: int, home: Path) -> None:
    head, row, tail = FILES[name]
    with (home / name).open("w", encoding="utf-8") as file:
        file.write(head)
        file.writelines(row.format(sentence(), sentence()) for _ in range(pairs))
        file.write(tail)
    with closing(Workspace(Settings(home, home))) as workspace:
        print("post-edit:", post_edit_times(workspace, lambda done: done < 100))
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "server", "learn", home / name, "--pair", "tr-en"],
            env={**os.environ, "TASHIH_HOME": str(home), "TASHIH_DATABASE_URL": ""},
        ) as learning:
            during = post_edit_times(workspace, lambda _: learning.poll() is None)
        print(f"{name}: {time.perf_counter() - began:.1f} s; post-edit meanwhile: {during}")


if __name__ == "__main__":
    for file_name in FILES:
        with TemporaryDirectory() as folder:
            measure(file_name, int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, Path(folder))
