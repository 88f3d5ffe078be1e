"""The time and memory of `corpus clean` on pairs of academic length, and what it makes of planted faults.

Each pair joins the first half of one sentence of the abstracts to the second half of another. Every tenth
word gets two more letters, so that the vocabulary keeps growing as a real one does.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import arguments, read_rows
from benchmarks.paper_tables import print_table
from lang.codes import Pair
from nmt.corpus.filters import Rules, fault_of

_CHANGED_WORDS, _REPEATS = 0.1, 0.02
_LETTERS = "aeiklmnrst"


def simulated(data: Path, count: int) -> Iterator[str]:
    """Lines of a table, with 20 pairs to a document."""
    rows = read_rows(data, "streams/tr-en.cardiology-abstracts")
    sides = [[row[side].split() for row in rows] for side in ("source", "target")]
    draw, cells = random.Random(0), []

    def joined(one: list[str], other: list[str]) -> str:
        words = one[: len(one) // 2] + other[len(other) // 2 :]
        for place in draw.choices(range(len(words)), k=round(_CHANGED_WORDS * len(words))):
            words[place] += "".join(draw.choices(_LETTERS, k=2))
        return " ".join(words)

    yield "source\ttarget\tdoc\n"
    for number in range(count):
        if not cells or draw.random() > _REPEATS:
            one, other = draw.choices(range(len(rows)), k=2)
            cells = [joined(side[one], side[other]) for side in sides]
        yield f"{cells[0]}\t{cells[1]}\tthesis-{number // 20}\n"


def measure(*command: object) -> None:
    start = time.monotonic()
    words = [sys.executable, "-P", "-m", "server", "corpus", *map(str, command), "--pair=tr-en", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        result, (_, _, usage) = json.loads(process.stdout.read()), os.wait4(process.pid, 0)
    print(
        f"{command[0]}: {time.monotonic() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, "
        f"{usage.ru_maxrss / 1024:.0f} MB at the peak\n{result}"
    )


def print_faults(data: Path) -> None:
    """Of good text and of NTREX with a fault planted in every pair, the share that is rejected."""
    news = read_rows(data, "testsets/ntrex128")
    tr_en, en_pa = Pair("tr", "en"), Pair("en", "pa")
    cases = {
        name: (
            Pair.parse(name.partition("/")[2][:5]),
            [(r["source"], r["target"]) for r in read_rows(data, name)],
        )
        for name in (
            "streams/tr-en.cardiology-abstracts",
            "train/tr-en.libreoffice-ui",
            "train/en-pa.mozilla-ui",
        )
    }
    for pair in tr_en, en_pa:
        good = [(row[pair.source], row[pair.target]) for row in news]
        cases |= {
            f"NTREX {pair}": (pair, good),
            f"{pair}, sides swapped": (pair, [texts[::-1] for texts in good]),
            f"{pair}, German target": (pair, [(row[pair.source], row["de"]) for row in news]),
            f"{pair}, untranslated": (pair, [(source, source) for source, _ in good]),
            f"{pair}, target cut to a quarter": (pair, [(s, t[: len(t) // 4]) for s, t in good]),
        }
    rows = []
    for name, (pair, pairs) in cases.items():
        rejected = sum(fault_of(*texts, pair, Rules()) is not None for texts in pairs)
        rows.append([name, f"{len(pairs):,}", f"{100 * rejected / len(pairs):.2f}%"])
    print_table(["Text", "Pairs", "Rejected"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("task", choices=["clean", "split", "faults"])
    parser.add_argument("--pairs", type=int, default=1_200_000)
    parser.add_argument("--preset", default="default")
    options = parser.parse_args()
    if options.task == "faults":
        print_faults(options.data)
        return
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "theses.tsv")
        with corpus.open("w", encoding="utf-8") as table:
            table.writelines(simulated(options.data, options.pairs))
        print(f"{options.pairs:,} pairs, {corpus.stat().st_size / 1e6:.0f} MB")
        if options.task == "clean":
            measure("clean", corpus, f"--preset={options.preset}", "-o", Path(folder, "clean.tsv"))
        else:
            measure("split", corpus, "-o", Path(folder, "parts"))


if __name__ == "__main__":
    main()
