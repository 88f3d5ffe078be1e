"""A team at work on one server, beside a file job that never ends.

Each of the five English-German streams is a memory with a history. Its translators take later parts of it,
so colleagues' edits make each other's suggestions stale. The file job translates the streams' ends in turn.
"""

import json
import shutil
import statistics
import subprocess
import threading
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
import safetensors.numpy
from sqlalchemy import select

from benchmarks.data import arguments
from benchmarks.fusion import STREAMS, stream
from benchmarks.serving import COMMAND, Server, scratch_home, serving, spread
from benchmarks.translators import Client, Ended, Record, Translator
from lang.codes import Pair
from nmt.models.checkpoint import Checkpoint
from server.settings import Settings
from server.tokens import owner_token
from server.usecases.post_edits import PostEdit, store_post_edits
from server.workspace import Workspace
from tmx.store.accounts.credentials import Kind, issue
from tmx.store.accounts.rights import Right, set_rights
from tmx.store.accounts.users import add_user
from tmx.store.memories import Memory, create_memory
from tmx.store.tables import entries

MODEL, PAIR = "google-t5/t5-small", Pair("en", "de")
FILE_SEGMENTS = 200
IN_TIME_SECONDS, BEARABLE_SECONDS = 0.5, 2
RAMP_STEP, RAMP_MOST, RAMP_SECONDS, RAMP_HISTORY = 3, 18, 25, 100


def widened(data: Path, folder: Path) -> Path:
    """t5-small, with units added that are always zero, until a token meets as many weights as in the default
    model. Random weights would cost the same, but their nonsense is searched twice and is always stale."""
    if (folder / "config.json").exists():
        return folder
    small, big = Checkpoint(MODEL).fetch(), json.loads((data / "marian/tc-big-fr-en/config.json").read_text())
    config = json.loads((small / "config.json").read_text())
    layers, width, big_width = config["num_layers"], config["d_model"], big["d_model"]
    wanted = big_width * (layers * (12 * big_width + 4 * big["decoder_ffn_dim"]) + big["vocab_size"])
    units = (wanted // width - config["vocab_size"] - layers * 12 * width) // (layers * 4) // 256 * 256
    added, weights = (0, units - config["d_ff"]), safetensors.numpy.load_file(small / "model.safetensors")
    for name, matrix in weights.items():
        if ".DenseReluDense." in name:
            weights[name] = np.pad(matrix, (added, (0, 0)) if ".wi." in name else ((0, 0), added))
    unchanged = shutil.ignore_patterns("model.safetensors", "config.json")
    shutil.copytree(small, folder, ignore=unchanged, dirs_exist_ok=True)
    safetensors.numpy.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config | {"d_ff": units}))
    return folder


class Team:
    def __init__(self, workspace: Workspace, options: Namespace) -> None:
        self._workspace, self._options = workspace, options
        self.record, self.stop = Record(), threading.Event()
        self._streams = {name: [(str(a), str(b)) for a, b in stream(options.data, name)] for name in STREAMS}
        for name, pairs in self._streams.items():
            create_memory(workspace.store, PAIR, name)
            history = [PostEdit(f"{name}-{n}", *pair) for n, pair in enumerate(pairs[: options.history])]
            store_post_edits(workspace, PAIR, name, history, *PAIR)

    def start_translator(self, server: Server, number: int) -> None:
        store, options, name = self._workspace.store, self._options, f"translator-{number}"
        seat, memory = number // len(STREAMS), STREAMS[number % len(STREAMS)]
        user = add_user(store, name, None)
        set_rights(store, user, {Memory(PAIR, memory): Right.WRITE})
        client = Client(server.address, issue(store, Kind.TOKEN, user), memory, self.record, self.stop)
        rest = self._streams[memory][options.history :]
        share = len(rest) // -(-options.translators // len(STREAMS))
        translator = Translator(client, name, rest[seat * share :], options.seconds)
        _in_background(translator.work)
        if not options.no_prefetch:
            _in_background(translator.fetch_ahead)

    def start_file_job(self, server: Server) -> None:
        home = self._workspace.settings.home
        owner = Client(server.address, owner_token(home), "", self.record, self.stop)

        def job() -> None:
            for memory, pairs in cycle(self._streams.items()):
                texts = [source for source, _ in pairs[-FILE_SEGMENTS:]]
                if self._options.command:
                    self._by_command(home / "job.txt", texts, memory)
                else:
                    segments = [{"text": text} for text in texts]
                    replace(owner, memory=memory).post("file", "translate", None, segments=segments)
                self.record.filed += len(texts)

        _in_background(job)

    def _by_command(self, file: Path, texts: Sequence[str], memory: str) -> None:
        file.write_text("\n".join(texts), "utf-8")
        command = [*COMMAND, "translate", file, "--pair", str(PAIR), "--memory", memory]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, "--model", self._options.model], **quiet) as process:
            while process.poll() is None:
                if self.stop.wait(0.1):
                    process.terminate()
                    raise Ended
        if process.returncode:
            self.record.troubles.append((time.monotonic(), f"status {process.returncode} of the command"))

    def verdict_on_edits(self) -> str:
        with self._workspace.store.reading() as connection:
            stored = Counter(map(tuple, connection.execute(select(entries.c["document", "place"]))))
        counts = [stored[edit] for edit in self.record.acknowledged]
        twice = sum(count > 1 for count in counts)
        return f"{len(counts)} edits acknowledged: {counts.count(0)} lost, {twice} stored twice"


def _in_background(work: Callable[[], None]) -> None:
    def until_the_end() -> None:
        with suppress(Ended):
            work()

    threading.Thread(target=until_the_end, daemon=True).start()


def share_in_time(times: Sequence[float], seconds: float) -> float:
    return statistics.fmean(time <= seconds for time in times)


def described(times: Sequence[float]) -> str:
    if len(times) < 2:
        return f"{len(times)}"
    in_time = share_in_time(times, IN_TIME_SECONDS)
    return f"{len(times)}, {spread(times)}, {in_time:.1%} within {1000 * IN_TIME_SECONDS:.0f} ms"


def steady(team: Team, server: Server, options: Namespace) -> None:
    process, record = psutil.Process(server.process.pid), team.record
    before, megabytes = sum(process.cpu_times()[:2]), []
    for number in range(options.translators):
        team.start_translator(server, number)
    for _ in range(10):
        samples, end = [], time.monotonic() + 6 * options.minutes
        while time.monotonic() < end:
            samples.append(process.memory_info().rss / 1e6)
            time.sleep(0.5)
        megabytes.append(f"{statistics.median(samples):.0f}")
    used = sum(process.cpu_times()[:2]) - before
    print(f"Suggestions: {described(record.seconds('wait'))}")
    for kind in "on demand", "prefetch", "stale", "post-edit":
        print(f"Requests, {kind}: {described(record.seconds(kind))}")
    print(f"File job: {record.filed} segments")
    print(f"Errors and refusals: {dict(record.trouble_counts()) or 'none'}")
    print(f"The server's MB, in each tenth of the time: {' '.join(megabytes)}; peak {server.peak()}")
    each = 1000 * used / len(record.seconds("wait"))
    print(f"It kept {used / (60 * options.minutes):.2f} cores busy: {each:.0f} ms for each segment opened")


def ramp(team: Team, server: Server, options: Namespace) -> None:
    """Translators join one by one, until the server refuses or the usual wait is no longer bearable."""
    held = 0
    for first in range(0, options.translators, RAMP_STEP):
        began = time.monotonic()
        for number in range(first, first + RAMP_STEP):
            team.start_translator(server, number)
            time.sleep(RAMP_SECONDS / RAMP_STEP / 2)
        time.sleep(RAMP_SECONDS / 2)
        waits, troubles = team.record.seconds("wait", began), team.record.trouble_counts(began)
        print(f"{first + RAMP_STEP} translators, suggestions: {described(waits)}", *troubles, flush=True)
        if troubles or not waits or statistics.median(waits) > BEARABLE_SECONDS:
            break
        if share_in_time(waits, BEARABLE_SECONDS) >= 0.95:
            held = first + RAMP_STEP
    print(f"It held {held} with no refusal and 95% within {BEARABLE_SECONDS} s; peak {server.peak()}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--translators", type=int, help=f"30, or up to {RAMP_MOST} with --capacity")
    parser.add_argument("--seconds", type=float, default=10, help="spent on a segment, on average")
    parser.add_argument("--history", type=int, help=f"of each memory: 500, or {RAMP_HISTORY} with --capacity")
    parser.add_argument("--no-prefetch", action="store_true", help="each segment is asked for when it opens")
    parser.add_argument("--no-file", action="store_true", help="without the file job")
    parser.add_argument("--command", action="store_true", help="the file job is `tashih translate`")
    parser.add_argument("--cold", action="store_true", help="begin before the server has read the memories")
    parser.add_argument("--capacity", action="store_true", help="how many a model of the default size holds")
    parser.set_defaults(model=MODEL)
    options = parser.parse_args()
    options.translators = options.translators or (RAMP_MOST if options.capacity else 30)
    options.history = options.history or (RAMP_HISTORY if options.capacity else 500)
    with scratch_home(), closing(Workspace(Settings.from_environment())) as workspace:
        if options.capacity:
            options.model = str(widened(options.data, workspace.settings.cache / "t5-wide"))
        team = Team(workspace, options)
        with serving("--pair", str(PAIR), "--model", options.model) as server:
            while not options.cold and psutil.Process(server.process.pid).cpu_percent(interval=2) > 5:
                pass
            if not options.no_file:
                team.start_file_job(server)
            (ramp if options.capacity else steady)(team, server, options)
            team.stop.set()
            server.process.kill()
        print(f"After killing the server, {team.verdict_on_edits()}")


if __name__ == "__main__":
    main()
