"""What a user waits for through the command and over HTTP, and how much memory the server takes."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.data import arguments, news, read_rows

COMMAND = [sys.executable, "-P", "-m", "server"]
MODEL = ["--pair", "en-de", "--model", "google-t5/t5-small"]
HEADER = {"source": "source", "target": "target"}
Post = Callable[..., dict[str, object]]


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
def serving() -> Iterator[tuple[Post, Callable[[], str]]]:
    """Gives a way to post to a new server, and one to read its peak memory, on Linux."""
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", *MODEL],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        address = server.stdout.readline().split()[-1]
        headers = {"Authorization": f"Bearer {tashih('token').strip()}", "Content-Type": "application/json"}

        def post(route: str, **fields: object) -> dict[str, object]:
            body = json.dumps({"source_lang": "en", "target_lang": "de", **fields}).encode()
            with urllib.request.urlopen(
                urllib.request.Request(f"{address}/api/v1/{route}", body, headers)
            ) as reply:
                return json.load(reply)

        def peak() -> str:
            status = Path(f"/proc/{server.pid}/status").read_text()
            return f"{int(status.split('VmHWM:')[1].split()[0]) * 1024 / 1e6:.0f} MB"

        try:
            yield post, peak
        finally:
            server.terminate()


def command(sources: Sequence[str], folder: Path) -> None:
    for count, runs in (1, 7), (50, 3), (len(sources), 1):
        (folder / "in.txt").write_text("\n".join(sources[:count]), encoding="utf-8")

        took = statistics.median(seconds(tashih, "translate", folder / "in.txt", *MODEL) for _ in range(runs))
        print(f"tashih translate, {count} lines: {took:.2f} s", flush=True)


def http(sources: Sequence[str]) -> None:
    with serving() as (post, peak), ThreadPoolExecutor(8) as pool:

        def translate(*texts: str) -> None:
            post("translate", segments=[{"text": text} for text in texts])

        print("HTTP, one segment:", spread([seconds(translate, text) for text in sources[:60]]))
        took = seconds(lambda: list(pool.map(translate, sources[:160])))
        print(f"HTTP, 8 clients at once: {160 / took:.1f} segments a second")
        print(f"HTTP, {len(sources)} segments in one request: {seconds(translate, *sources):.1f} s")
        document, waits = pool.submit(translate, *sources), []
        for text in sources[:60]:
            time.sleep(0.1)
            if not document.done():
                waits.append(seconds(translate, text))
        document.result()
        print("HTTP, one segment beside that request:", spread(waits))
        print("Server's peak memory:", peak())


def main() -> None:
    data = arguments(__doc__).parse_args().data
    sources, _ = news(data, 500, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TASHIH_HOME"] = folder
        os.environ.pop("TASHIH_DATABASE_URL", None)
        command(sources, Path(folder))
        http(sources)
        rows = read_rows(data, "streams/en-de.libreoffice-calc")
        table = Path(folder, "memory.tsv")
        table.write_text(
            "".join(f"{row['source']}\t{row['target']}\n" for row in [HEADER, *rows[:5000]]), "utf-8"
        )
        print(f"With 5,000 segments, learned in {seconds(tashih, 'learn', table, '--pair', 'en-de'):.1f} s:")
        later = [row["source"] for row in rows[5000:5500]]
        command(later, Path(folder))
        http(later)


if __name__ == "__main__":
    main()
