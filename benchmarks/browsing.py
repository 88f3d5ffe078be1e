"""Times the memory pages and the concordance on simulated Turkish segments, without a network.

Run with `python -m benchmarks.browsing DATA [--segments 1000000] [--database-url URL]`.
10,000 segments are learned, and SQL copies them under other keys. The database must be empty.
"""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select

from benchmarks.data import arguments
from benchmarks.memory import MEMORY, Simulation
from benchmarks.serving import write_table
from server.app import create_app
from server.http.services import Services
from server.models import Models
from server.settings import Settings
from server.usecases.learning.learn import LearnOptions, learn_files
from server.workspace import Workspace
from tmx.exchange.languages import Languages
from tmx.store.tables import entries

LEARNED = 10_000
CONCORDANCE = "/api/v1/concordance?source_lang=tr&target_lang=en&q="
REQUESTS = {
    "the list of memories": "/memories",
    "the latest entries": "/memories/entries?pair=tr-en",
    "the oldest entries": "/memories/entries?pair=tr-en&before=100",
    "concordance, a common word": f"{CONCORDANCE}İÇİN",
    "concordance, only in the oldest entry": f"{CONCORDANCE}ZÜMRÜDÜANKA",
}


def learn(workspace: Workspace, rows: list[tuple[str, str]]) -> None:
    path = workspace.settings.home / "pairs.tsv"
    write_table(path, rows)
    learn_files(workspace, [path], Languages(*MEMORY.pair), options=LearnOptions(any_language=True))


def multiply(workspace: Workspace, segments: int) -> None:
    """Copies all but the first entry."""
    kept = [column for column in entries.c if column.name not in ("id", "source_key")]
    with workspace.store.writing() as connection:
        for copy in range(1, segments // LEARNED):
            rows = select(entries.c.id + copy * LEARNED, *kept).where(entries.c.id.between(2, LEARNED + 1))
            connection.execute(insert(entries).from_select([entries.c.source_key, *kept], rows))
        if workspace.settings.database_url:
            connection.exec_driver_sql("ANALYZE")  # As PostgreSQL soon would by itself.


def timed(name: str, work: Callable[[], object]) -> None:
    began, used = time.perf_counter(), time.process_time()
    outcome = work() or ""
    print(f"{name}: {time.perf_counter() - began:.3f} s, CPU {time.process_time() - used:.3f} s {outcome}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--segments", type=int, default=1_000_000)
    parser.add_argument("--database-url")
    options = parser.parse_args()
    simulation = Simulation(options.data)
    with TemporaryDirectory() as folder:
        settings = Settings(Path(folder), Path(folder), options.database_url)
        with closing(Workspace(settings)) as workspace, closing(Models(settings, None)) as models:
            learn(workspace, [("Zümrüdüanka", "Simurgh"), *(simulation.pair() for _ in range(LEARNED))])
            multiply(workspace, options.segments)
            client = create_app(Services(workspace, models, "token")).test_client()

            def ask(address: str) -> str:
                response = client.get(address, headers={"Authorization": "Bearer token"})
                assert response.status_code == 200
                found = response.json
                return f"({len(found['entries'])} found, more: {found['more']})" if found else ""

            for name, address in REQUESTS.items():
                ask(address)
                timed(name, partial(ask, address))
            same = [("Özet", f"Abstract {number}") for number in range(LEARNED)]
            timed(f"learning {LEARNED:,} rows of one source", partial(learn, workspace, same))


if __name__ == "__main__":
    main()
