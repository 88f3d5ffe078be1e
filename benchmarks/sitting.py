"""The wait from opening a segment to its suggestion, in the OmegaT plugin and with CTranslate2 on demand.

The plugin's jar runs without OmegaT's window, against a real server. Each stream is a project with a memory
of its own, and its references stand in for the post-edits.
"""

import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from sqlalchemy import select

from benchmarks.data import arguments, read_rows
from benchmarks.fusion import STREAMS
from benchmarks.peer import Peer, best_for_segments, convert, timed
from benchmarks.serving import serving
from lang.codes import Pair
from nmt.models.checkpoint import Checkpoint
from plugins.omegat.build import HEADLESS, compile_java
from server.models import Models
from server.omegat.install import JAR
from server.settings import Settings
from server.usecases.post_edits import PostEdit, store_post_edits
from server.workspace import Workspace
from tmx.segment import Segment
from tmx.store.entry import source_key
from tmx.store.memories import create_memory
from tmx.store.tables import suggestions

MODEL, PAIR = "google-t5/t5-small", Pair("en", "de")


class Wait(NamedTuple):
    source: str
    seconds: float
    asked: bool
    """It was made after the segment opened: what was prefetched was stale, or nothing was there yet."""
    first: bool


def paper_of(workspace: Workspace, data: Path, stream: str, history: int, count: int) -> dict[str, Any]:
    rows = read_rows(data, f"streams/en-de.{stream}")
    create_memory(workspace.store, PAIR, stream)
    edits = [PostEdit(f"{stream}-{n}", row["source"], row["target"]) for n, row in enumerate(rows[:history])]
    store_post_edits(workspace, PAIR, stream, edits, *PAIR)
    # The project goes on past the sitting, so that prefetching does too.
    sources = [row["source"] for row in rows[history : history + count + 10]]
    return {"name": stream, "sources": sources, "targets": [row["target"] for row in rows[history:][:count]]}


def replayed(
    workspace: Workspace, folder: Path, papers: Sequence[dict[str, Any]], pace: float, warm: bool
) -> list[Wait]:
    plan = {"home": str(workspace.settings.home), "seconds": pace, "papers": papers}
    (folder / "plan.json").write_text(json.dumps(plan))
    compile_java([HEADLESS], folder, [JAR])
    with serving() as server:
        for paper in papers if warm else ():
            server.translate(paper["sources"][-1], memory=paper["name"])
        while warm and psutil.Process(server.process.pid).cpu_percent(interval=1) > 10:
            pass
        command = ["java", "-cp", f"{JAR}:{folder}", "tashih.headless.Replay", folder]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    with workspace.store.reading() as connection:
        made = connection.execute(select(suggestions.c["document", "source_key", "shown_at"])).all()
    sources = {paper["name"]: paper["sources"] for paper in papers}
    waits = []
    for wait in map(json.loads, lines):
        source, opened = sources[wait["paper"]][wait["index"]], wait["opened"] / 1000
        segment = wait["paper"], source_key(Segment.parse(source))
        # A repetition has the same key, so only what was made during this wait counts.
        asked = any(
            (paper, key) == segment and 0 <= moment.timestamp() - opened < wait["seconds"] + 0.05
            for paper, key, moment in made
        )
        waits.append(Wait(source, wait["seconds"], asked, wait["index"] == 0))
    return waits


def peer_seconds(folder: Path, texts: Sequence[str]) -> list[float]:
    with closing(Models(Settings.from_environment(), MODEL)) as models:
        make = partial(Peer, convert(Checkpoint(MODEL).fetch(), folder / "peer"), models.engine(PAIR).dialect)
    peer = best_for_segments(make, texts[:8])
    print(f"CTranslate2: {peer}")
    return [timed(peer, [text])[0] for text in texts]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--history", type=int, default=500, help="segments in each memory beforehand")
    parser.add_argument("--segments", type=int, default=11, help="of each stream")
    parser.add_argument("--seconds", type=float, default=3, help="spent on a segment")
    parser.add_argument("--cold", action="store_true", help="begin before the server has read the memories")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["TASHIH_HOME"] = str(folder / "home")
        os.environ.pop("TASHIH_DATABASE_URL", None)
        with closing(Workspace(Settings.from_environment())) as workspace:
            papers = [
                paper_of(workspace, options.data, s, options.history, options.segments) for s in STREAMS
            ]
            waits = replayed(workspace, folder, papers, options.seconds, not options.cold)
        theirs = peer_seconds(folder, [Segment.parse(wait.source).text for wait in waits])
    groups = {
        "all": lambda wait: True,
        "prefetched": lambda wait: not wait.asked,
        "stale": lambda wait: wait.asked and not wait.first,
    }
    for label, belongs in groups.items():
        if pairs := [(wait.seconds, peer) for wait, peer in zip(waits, theirs, strict=True) if belongs(wait)]:
            ours, peer = (1000 * statistics.median(side) for side in zip(*pairs, strict=True))
            print(f"{label}, {len(pairs)} segments: median {ours:.1f} ms, CTranslate2 {peer:.0f} ms", end="")
            print(f" ({ours / peer:.2f} of it)")


if __name__ == "__main__":
    main()
