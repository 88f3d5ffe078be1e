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
from typing import Any

COMMAND = [sys.executable, "-P", "-m", "server"]
MODEL = ["--pair", "en-de", "--model", "google-t5/t5-small"]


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


def learn(pairs: Iterable[tuple[str, str]], *options: str) -> None:
    table = Path(os.environ["TASHIH_HOME"], "memory.tsv")
    table.write_text(
        "".join(f"{source}\t{target}\n" for source, target in [("source", "target"), *pairs]), "utf-8"
    )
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
        """Of its memory, on Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return f"{int(status.split('VmHWM:')[1].split()[0]) * 1024 / 1e6:.0f} MB"


@contextmanager
def serving(*options: str) -> Iterator[Server]:
    command = [*COMMAND, "serve", "--port", "0", *(options or MODEL)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
