"""How many good pairs `learn` sets aside as in the wrong language, how many bad ones, and at what cost.

Run with `python -m benchmarks.languages DATA`.
"""

import random
import time

from benchmarks.data import arguments, read_rows
from benchmarks.memory import Simulation
from lang.codes import Pair
from lang.identification import in_wrong_language

ROWS = 3000
TIMED = 100_000
TR_EN = Pair("tr", "en")


def main() -> None:
    data = arguments(__doc__).parse_args().data
    chance = random.Random(1)
    alarms = pairs = 0
    for path in sorted(
        path for kind in ("streams", "testsets", "train") for path in data.glob(f"data/{kind}/??-??.*")
    ):
        name = f"{path.parent.name}/{path.name.partition('.tsv')[0]}"
        rows, pair = read_rows(data, name), Pair.parse(path.name[:5])
        rows = chance.sample(rows, min(ROWS, len(rows)))
        wrong = sum(in_wrong_language(row["source"], row["target"], pair) for row in rows)
        swapped = sum(in_wrong_language(row["target"], row["source"], pair) for row in rows[:200])
        print(f"{name}: {wrong} of {len(rows)} set aside; swapped, {swapped / 2:.0f}%")
        alarms, pairs = alarms + wrong, pairs + len(rows)
    print(f"in all: {alarms} of {pairs}")

    rows = read_rows(data, "testsets/ntrex128")[:500]
    for source, target in (("en", "tr"), ("de", "en"), ("tr", "de"), ("tr", "pa"), ("tr", "tr")):
        found = sum(in_wrong_language(row[source], row[target], TR_EN) for row in rows)
        print(f"{source}-{target} news given as tr-en: {100 * found / len(rows):.0f}% set aside")

    simulation = Simulation(data)
    simulated = [simulation.pair() for _ in range(TIMED)]
    began = time.process_time()
    for source, target in simulated:
        in_wrong_language(source, target, TR_EN)
    print(f"{1e6 * (time.process_time() - began) / TIMED:.0f} microseconds a simulated pair")


if __name__ == "__main__":
    main()
