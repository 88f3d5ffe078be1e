"""Running the command and the server as a user would, in a home that is thrown away."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

COMMAND = [sys.executable, "-P", "-m", "server"]
MODEL = ["--pair", "en-de", "--model", "google-t5/t5-small"]

# A process starts with its parent's peak memory as its own, so a small one stands between.
_MEASURING = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """At the process's peak."""


def cost_of_command(command: Sequence[object], **options: Any) -> Cost:
    """With the processes that it starts. The options are `subprocess.run`'s."""
    words = [sys.executable, "-S", "-c", _MEASURING, *map(str, command)]
    ended = subprocess.run(words, capture_output=True, text=True, **options)
    if ended.returncode:
        raise RuntimeError(f"{' '.join(words[4:])}\n{ended.stderr}")
    return Cost(*map(float, ended.stdout.split()))


def cost_so_far(pid: int, since: Cost | None = None) -> Cost:
    """Of a process that is running, on Linux."""
    # This is clock_getcpuclockid, which Python lacks. /proc counts only hundredths of a second.
    seconds, cpu_seconds = time.perf_counter(), time.clock_gettime(~pid << 3 | 2)
    kilobytes = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
    since = since or Cost(0, 0, 0)
    return Cost(seconds - since.seconds, cpu_seconds - since.cpu_seconds, kilobytes * 1024 / 1e6)


def tashih(*words: object) -> str:
    return subprocess.run([*COMMAND, *map(str, words)], check=True, capture_output=True, text=True).stdout


def seconds(action: Callable[..., object], *given: object) -> float:
    start = time.perf_counter()
    action(*given)
    return time.perf_counter() - start


def spread(times: Sequence[float]) -> str:
    twentieths = [1000 * value for value in statistics.quantiles(times, n=20)]
    return f"median {twentieths[9]:.0f} ms, 95th percentile {twentieths[18]:.0f} ms"


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TASHIH_HOME"] = folder
        os.environ.pop("TASHIH_DATABASE_URL", None)
        yield Path(folder)


def write_table(
    path: Path, rows: Iterable[Sequence[str]], header: Sequence[str] = ("source", "target")
) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")


def learn(pairs: Iterable[tuple[str, str]], *options: str) -> None:
    table = Path(os.environ["TASHIH_HOME"], "memory.tsv")
    write_table(table, pairs)
    tashih("learn", table, *(options or MODEL[:2]))


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process, self.address = process, process.stdout.readline().split()[-1]
        self._headers = {
            "Authorization": f"Bearer {tashih('token').strip()}",
            "Content-Type": "application/json",
        }

    def get(self, route: str, body: bytes | None = None) -> Any:
        request = urllib.request.Request(f"{self.address}/api/v1/{route}", body, self._headers)
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    def post(self, route: str, **fields: object) -> Any:
        return self.get(route, json.dumps({"source_lang": "en", "target_lang": "de", **fields}).encode())

    def translate(self, *texts: str, **fields: object) -> Any:
        return self.post("translate", segments=[{"text": text} for text in texts], **fields)

    def peak(self) -> str:
        return f"{cost_so_far(self.process.pid).megabytes:.0f} MB"


@contextmanager
def serving(*options: str) -> Iterator[Server]:
    command = [*COMMAND, "serve", "--port", "0", *(options or MODEL)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
