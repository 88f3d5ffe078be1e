"""A database as the first release left it."""

from contextlib import closing
from datetime import datetime

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, insert, select

from server.usecases.concordance import concordance
from server.usecases.effort.dashboard import Viewer, exported
from server.usecases.effort.report import summarise
from tests.jobs import MT, job
from tests.memory_helpers import DEFAULT, current, learn, log, send
from tmx.documents.document import Suggestion
from tmx.segment import Segment
from tmx.store.browsing import Search
from tmx.store.dashboard.reading import Period
from tmx.store.entry import Effort, Entry, source_key
from tmx.store.postgresql import PostgresStore
from tmx.store.rows import entry_columns, start_columns
from tmx.store.sqlite import SqliteStore

pytest_plugins = ["tests.databases"]

THEN = datetime(2024, 3, 4)
START = Suggestion(Segment.parse("a heart"), "mt", "model-1")
ENTRY = Entry(
    Segment.parse("<b0>kalp</b0>"), Segment.parse("<b0>the heart</b0>"), "tr", "en", START, Effort(1, 2, "-")
)
ROWS = {
    "memories": [
        {"source_lang": "tr", "target_lang": "en", "name": name, "revision": 1, "created_at": THEN}
        for name in ("default", "archive")
    ],
    "memory_references": [{"memory_id": 1, "position": 0, "reference_id": 2}],
    "batches": [{"memory_id": 1, "revision": 1, "file_name": "old.tmx", "stored_at": THEN}],
    "entries": [{"memory_id": 1, "batch_id": 1, **entry_columns(ENTRY)}],
    "tombstones": [{"entry_id": 99, "memory_id": 1, "revision": 1, "edit_id": "forgotten"}],
    "suggestions": [
        {
            "uuid": "shown",
            "memory_id": 1,
            "source_key": source_key(Segment.parse("bir kalp")),
            "shown_at": THEN,
        }
        | {"document": "paper", "place": "1", **start_columns(START)}
    ],
}


def test_it_opens_whole(each_database, tmp_path):
    settings, first = each_database.settings, MetaData()

    def contents(connection):
        return {name: connection.execute(select(first.tables[name])).all() for name in ROWS}

    url = settings.database_url
    with closing(PostgresStore(url) if url else SqliteStore(settings.home / "tashih.db")) as store:
        with store.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "tashih_migrations:.")
            command.upgrade(config, "0001")
            first.reflect(connection)
            for name, rows in ROWS.items():
                connection.execute(insert(first.tables[name]), rows)
        with store.reading() as connection:
            written = contents(connection)

    with each_database.store.reading() as connection:
        assert contents(connection) == written
    assert (log(each_database), current(each_database, "kalp")) == ([ENTRY], str(ENTRY.target))
    assert len(each_database.matcher.find(DEFAULT, ["kalp"])[0]) == 1
    assert len(concordance(each_database, DEFAULT, Search("THE HEART"), 9).found) == 1
    send(each_database, "gizli", "secret", "default", id="forgotten")
    edited = tmp_path / "a.xlf"
    job(edited, ("bir kalp", "one heart", MT))
    learn(each_database, edited, memory="default")
    assert [summarise(each_database, [DEFAULT])[figure] for figure in ("stored", "ter")] == [2, 50]
    in_all = next(exported(each_database.store, [DEFAULT], Period(), Viewer("", [])))
    assert in_all[:4] == ["all", None, 50, 2]
