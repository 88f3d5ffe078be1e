"""Times the dashboard of a real server on simulated post-edits, which are written by bulk SQL.

Run with `python -m benchmarks.dashboard [--post-edits 1000000] [--scattered] [--database-url URL]`.
The first start finds nothing counted, as after an upgrade.
"""

import argparse
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import text

from lang.codes import Pair
from server.settings import Settings
from server.tokens import owner_token
from server.workspace import Workspace
from tmx.store.database import Store
from tmx.store.memories import create_memory, stored_memories

MEMORIES, TRANSLATORS, FILE_SEGMENTS, DAYS = 10, 50, 200, 1000
_BETWEEN_OPENINGS = 5
PAIR = Pair("tr", "en")


def fill(store: Store, post_edits: int, scattered: bool) -> None:
    """Every other file is handed back whole; the rest come as one batch a post-edit."""
    for number in range(MEMORIES):
        create_memory(store, PAIR, f"client-{number + 1}")
    start = datetime.now(UTC).replace(tzinfo=None) - timedelta(DAYS)
    second = f"n * {DAYS * 86400} / {post_edits}"
    part = f"n / {FILE_SEGMENTS}"
    # Scattered, any two post-edits in a row are of different files and translators.
    file = f"n * 7919 % {post_edits // FILE_SEGMENTS - 1}" if scattered else part
    translator = f"(n * 31 + n / 97) % {TRANSLATORS}" if scattered else f"{part} * 7 / 3 % {TRANSLATORS}"
    memory, is_handed_back = (
        f"1 + {file} % {MEMORIES}",
        "false" if scattered else f"{part} / {MEMORIES} % 2 = 0",
    )
    batch = f"1 + CASE WHEN {is_handed_back} THEN {part} * {FILE_SEGMENTS} ELSE n END"
    numbers = f"""WITH RECURSIVE s(n) AS
        (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM s WHERE n + 1 < {post_edits})"""
    with store.writing() as connection:
        is_sqlite = connection.dialect.name == "sqlite"
        when = (
            f"datetime('{start}', ({second}) || ' seconds')"
            if is_sqlite
            else f"TIMESTAMP '{start}' + {second} * INTERVAL '1 second'"
        )
        for statement in (
            f"""INSERT INTO batches (id, memory_id, revision, stored_at, file_name, file_key, pass_number)
            {numbers} SELECT n + 1, {memory}, n + 1, {when},
                CASE WHEN {is_handed_back} THEN 'paper-' || ({file}) || '.xlf' END,
                CASE WHEN {is_handed_back} THEN n + 1 END, CASE WHEN {is_handed_back} THEN 1 END
            FROM s WHERE n + 1 = {batch}""",
            f"""INSERT INTO entries (memory_id, batch_id, source_key, search_record, search_terms, reviewed,
                edited_at, document, place, author, seconds, source_words, ter_edits, ter_length,
                start_origin, source_tag, target_tag, source, target, start)
            {numbers} SELECT {memory}, {batch}, n, :record, :record, false,
                {when}, 'paper-' || ({file}) || '.docx', '' || n, 'translator-' || ({translator}),
                20 + n % 90, 5 + n % 23, n * 13 % 11, 8 + n % 23,
                CASE WHEN n % 9 = 0 THEN 'memory' ELSE 'mt' END, 'tr', 'en', :text, :text, :text
            FROM s""",
            f"UPDATE memories SET revision = {post_edits}",
            # PostgreSQL would have done this by itself while they came in.
            *([] if is_sqlite else ["ANALYZE"]),
        ):
            connection.execute(text(statement), {"record": bytes(100), "text": "word " * 20})


@contextmanager
def serving(settings: Settings) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-P", "-m", "server", "serve", "--port", "0", "--no-worker"]
    environment, start = dict(os.environ) | settings.as_environment(), time.perf_counter()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            address, process = server.stdout.readline().split()[-1], psutil.Process(server.pid)
            _print("Starting the server", time.perf_counter() - start, _cpu_seconds(process))
            yield address, process
        finally:
            server.terminate()


def measure(settings: Settings, post_edits: int) -> None:
    def get(name: str, path: str) -> str:
        headers = {"Authorization": f"Bearer {owner_token(settings.home)}"}
        start, spent = time.perf_counter(), _cpu_seconds(server)
        with urllib.request.urlopen(urllib.request.Request(address + path, headers=headers)) as response:
            page = response.read().decode()
        _print(name, time.perf_counter() - start, _cpu_seconds(server) - spent)
        return page

    today = datetime.now(UTC).date()
    with serving(settings) as (address, server):
        while "still being counted" in get("An opening after an upgrade", "/dashboard"):
            time.sleep(_BETWEEN_OPENINGS)
        _print("Until all is counted", time.time() - server.create_time(), _cpu_seconds(server))
        get("The last 30 days", f"/dashboard?from={today - timedelta(29)}")
        get("Two years", f"/dashboard?from={today - timedelta(830)}&to={today - timedelta(100)}")
        get("One memory", f"/dashboard?pair={PAIR}&memory=client-1")
        assert f",{post_edits}," in get("The CSV", "/dashboard/effort.csv").splitlines()[1]
    with serving(settings) as (address, server):
        get("First opening after a restart", "/dashboard")


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def _print(name: str, seconds: float, cpu_seconds: float) -> None:
    print(f"{name:<32}{seconds:7.2f} s, with {cpu_seconds:.2f} s of the server's CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--post-edits", type=int, default=1_000_000)
    parser.add_argument("--scattered", action="store_true", help="spread each file over all days and people")
    parser.add_argument("--database-url", help="an empty PostgreSQL database, instead of SQLite")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        settings = Settings(Path(folder, "home"), Path(folder, "cache"), options.database_url)
        with closing(Workspace(settings)) as workspace:
            if stored_memories(workspace.store):
                parser.error("the database is not empty")
            fill(workspace.store, options.post_edits, options.scattered)
        measure(settings, options.post_edits)


if __name__ == "__main__":
    main()
