import csv
import io
import json
from datetime import UTC, datetime

from tests.memory_helpers import PAIR, learn, send, show, table
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]


def test_counts_are_added_and_null_is_not_zero(each_database, tashih, tmp_path):
    sunday, monday = (datetime(2024, 3, day, 12, tzinfo=UTC) for day in (3, 4))
    shown = show(each_database, "x", "wrong")
    send(each_database, "x", "right", suggestion_id=shown, author="editor-1", edited_at=sunday, seconds=2)
    send(each_database, "y", "a b c", mt="a b c", author="editor-1", edited_at=monday, document="paper")
    learn(each_database, tmp_path / "old.tsv", table(("z", "imported")))

    report = json.loads(tashih("report", "--json", "--segments").stdout)
    assert [report[name] for name in ("ter", "stored", "scored", "seconds")] == [25, 3, 2, 2]
    assert [
        [segment[name] for name in ("source", "mt", "target", "ter")] for segment in report["segments"]
    ] == [
        ["x", "wrong", "right", 100],
        ["y", "a b c", "a b c", 0],
        ["z", None, "imported", None],
    ]

    def ters(field):
        return {row[field]: row["ter"] for row in report[f"{field}s"]}

    assert ters("file") == {"old.tsv": None, "paper": 0, None: 100}
    assert ters("translator") == {"editor-1": 25, None: None}
    assert ters("model") == {"model-1": 100, "mt": 0, None: None}
    assert ters("week").items() >= {"2024-W09": 100, "2024-W10": 0}.items()


def test_users_text_stays_text(sqlite, tashih):
    send(sqlite, "=cmd()", "[/bold]\x1b[2J", mt=" -1", author="[red]@x", document="@file")
    printed = tashih("report", "--segments").stdout
    assert "[/bold]\ufffd[2J" in printed
    assert "[red]@x" in printed
    [row] = csv.DictReader(io.StringIO(tashih("report", "--segments", "--csv").stdout))
    assert (row["source"], row["mt"], row["file"], row["seconds"]) == ("'=cmd()", "' -1", "'@file", "")
    assert '"file","\'@file"' in tashih("report", "--csv").stdout


def test_two_clients_are_not_mixed(sqlite, tashih):
    assert json.loads(tashih("report", "--json").stdout)["ter"] is None
    for name in ("a", "b"):
        create_memory(sqlite.store, PAIR, name)
        send(sqlite, "x", name, memory=name)
    assert "several memories" in tashih("report", status=2).stderr
    assert json.loads(tashih("report", "--memory", "b", "--json").stdout)["stored"] == 1
