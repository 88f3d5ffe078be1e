"""TER in a process of its own. A long pair takes seconds of Python, during which a server's threads crawl."""

import json
import sys
from collections.abc import Iterator, Sequence

from nmt.metrics.ter import TerCounts, count_edits
from nmt.subprocesses import Child, run_child


def count_edits_apart(pairs: Sequence[tuple[str, str]]) -> Iterator[TerCounts]:
    """Each as soon as it is known. Raises ChildFailed."""
    for line in Child(__name__, given=json.dumps(pairs)).lines():
        yield TerCounts(*map(int, line.split()))


def _count() -> None:
    for start, final in json.load(sys.stdin):
        counts = count_edits(start, final)
        print(counts.edits, counts.reference_length, flush=True)


if __name__ == "__main__":
    run_child(_count)
