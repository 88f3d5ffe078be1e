"""What a user waits for through the command and over HTTP, and how much memory the server takes."""

import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.data import arguments, news, read_rows
from benchmarks.serving import MODEL, learn, scratch_home, seconds, serving, spread, tashih


def command(sources: Sequence[str], folder: Path) -> None:
    for count, runs in (1, 7), (50, 3), (len(sources), 1):
        (folder / "in.txt").write_text("\n".join(sources[:count]), encoding="utf-8")

        took = statistics.median(seconds(tashih, "translate", folder / "in.txt", *MODEL) for _ in range(runs))
        print(f"tashih translate, {count} lines: {took:.2f} s", flush=True)


def http(sources: Sequence[str]) -> None:
    with serving(*MODEL, "--no-worker") as server, ThreadPoolExecutor(8) as pool:
        translate = server.translate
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
        print("Server's peak memory:", server.peak())


def main() -> None:
    data = arguments(__doc__).parse_args().data
    sources, _ = news(data, 500, seed=1)
    with scratch_home() as folder:
        command(sources, folder)
        http(sources)
        rows = read_rows(data, "streams/en-de.libreoffice-calc")
        took = seconds(learn, [(row["source"], row["target"]) for row in rows[:5000]])
        print(f"With 5,000 segments, learned in {took:.1f} s:")
        later = [row["source"] for row in rows[5000:5500]]
        command(later, folder)
        http(later)


if __name__ == "__main__":
    main()
