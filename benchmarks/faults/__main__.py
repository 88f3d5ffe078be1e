"""`python -m benchmarks.faults [kill|fast|immediate|full] [--rounds 200]`

`fast` and `immediate` restart PostgreSQL in that mode. `full` fills a small tmpfs, which needs root.
"""

import argparse
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.faults import troubles
from benchmarks.faults.copying import BackingUp, Restoring
from benchmarks.faults.editing import Editing
from benchmarks.faults.forgetting import ForgettingAMemory, ForgettingAnImport, ForgettingASource
from benchmarks.faults.importing import Learning, Uploading
from benchmarks.faults.migrating import From0001, From0004, Starting
from benchmarks.faults.promoting import Promoting
from benchmarks.faults.rounds import Stage, Trouble
from benchmarks.postgres import own_postgres

SHARES = {
    Editing: 24,
    Learning: 10,
    Uploading: 6,
    From0001: 6,
    From0004: 8,
    Starting: 4,
    Promoting: 18,
    ForgettingASource: 4,
    ForgettingAnImport: 4,
    ForgettingAMemory: 4,
    BackingUp: 6,
    Restoring: 6,
}


def played(stage: Stage, trouble: Trouble, rounds: int, draw: Random) -> Counter[str]:
    counts: Counter[str] = Counter(rounds=rounds)
    for step in list(stage.spread(rounds, draw)):
        try:
            one = stage.play(trouble, step, draw)
        except Exception:
            print(f"At step {step} of {len(stage.steps)}: {traceback.format_exc(-2)}", file=sys.stderr)
            counts["FAILED"] += 1
            continue
        counts["struck"] += one.struck
        counts["cut short"] += not one.went_through
        counts["in a write"] += one.in_a_write
        counts[one.outcome] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trouble", nargs="?", default="kill", choices=["kill", "fast", "immediate", "full"])
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", nargs="+", choices=[scene.__name__ for scene in SHARES])
    given = parser.parse_args()
    shares = {scene: n for scene, n in SHARES.items() if not given.scenes or scene.__name__ in given.scenes}
    in_all: Counter[str] = Counter()
    with ExitStack() as stack:
        if given.trouble == "full":
            folder = stack.enter_context(troubles.small_disk())
            trouble, databases = partial(troubles.full, folder), {"SQLite": None}
        else:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            postgres = stack.enter_context(own_postgres())
            trouble, databases = partial(troubles.restart, postgres, given.trouble), {"PostgreSQL": postgres}
            if given.trouble == "kill":
                trouble, databases = troubles.kill, {"SQLite": None} | databases
        for name, database in databases.items():
            for scene, share in shares.items():
                rounds = max(round(given.rounds * share / sum(shares.values()) / len(databases)), 1)
                title = f"{scene.__name__}, {name}"
                with closing(Stage(scene, folder, database)) as stage:
                    counts = played(stage, trouble, rounds, Random(f"{given.seed} {title}"))
                print(f"{title}, {len(stage.steps)} steps: {dict(counts)}", flush=True)
                in_all += counts
    print({name: in_all[name] for name in ("rounds", "struck", "cut short", "in a write", "FAILED")})
    sys.exit(bool(in_all["FAILED"]))


if __name__ == "__main__":
    main()
