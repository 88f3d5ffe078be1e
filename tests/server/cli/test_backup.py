import json
import stat
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from nmt.models.tuned import ADAPTER_FILE
from server.settings import Settings
from server.tokens import owner_token
from server.usecases.forget import Forgetting
from server.workspace import Workspace
from tests.memory_helpers import DEFAULT, current, dump, learn, log, send, show, table
from tests.tuning_helpers import add_version
from tests.visitors import user_with
from tmx.segment import Segment
from tmx.store.accounts.rights import Right

pytest_plugins = ["tests.databases", "tests.commands"]


@pytest.fixture
def move_house(request, monkeypatch, tmp_path):
    """Commands then use a new home, and an empty database of that kind."""

    def move(kind="sqlite"):
        monkeypatch.setenv("TASHIH_HOME", str(tmp_path / "yeni ev ğ"))
        url = request.getfixturevalue("new_database")() if kind == "postgresql" else ""
        monkeypatch.setenv("TASHIH_DATABASE_URL", url)
        return closing(Workspace(Settings.from_environment()))

    return move


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_all_comes_back_in_either_database(each_database, run, tashih, move_house, tmp_path, home, kind):
    learn(
        each_database, tmp_path / "old.tsv", table(("Bulgular anlamlıdır.", "The findings are significant."))
    )
    shown = show(each_database, "<b0>Yöntem</b0>", "<b0>Way</b0>")
    send(each_database, "<b0>Yöntem</b0>", "<b0>Method</b0>", suggestion_id=shown, seconds=2.5, author="Ayşe")
    send(each_database, "Gizli", "Secret")
    Forgetting(each_database, DEFAULT, [Segment.parse("Gizli")]).carry_out()
    run("glossary", "add", "--pair", "tr-en", str(write(tmp_path / "terms.tsv", table(("ağ", "network")))))
    user_with(each_database.store, "ayse", {DEFAULT: Right.REVIEW})
    folder = add_version(each_database, trained_on=[1])
    (folder / ADAPTER_FILE).write_bytes(b"weights")
    token, rows = owner_token(home), dump(each_database)

    # In processes of their own, which have imported only what they need.
    made = json.loads(tashih("backup", "backups", "--json").stdout)
    assert made | {"file": ""} == {
        "file": "",
        "memories": 1,
        "entries": 2,
        "tuned_models": 1,
        "missing_models": 0,
    }
    assert [stat.S_IMODE(file.stat().st_mode) for file in Path("backups").iterdir()] == [0o600]
    with move_house(kind) as restored:
        assert json.loads(tashih("restore", made["file"], "--json").stdout) == made
        assert "network" in run("glossary", "list").out
        assert dump(restored) == rows
        assert owner_token(restored.settings.home) == token
        assert (restored.settings.tuned_models / folder.name / ADAPTER_FILE).read_bytes() == b"weights"
        # The forgotten entry had the last id, which its tombstone still holds.
        send(restored, "Sonuç", "Result")
        assert current(restored, "Sonuç") == "Result"
        assert Forgetting(restored, DEFAULT, [Segment.parse("Sonuç")]).carry_out() == 1


def write(path, text):
    path.write_text(text, "utf-8")
    return path


def test_a_backup_among_post_edits_holds_all_that_were_acknowledged_before(each_database, run, move_house):
    acknowledged, stop = [], threading.Event()

    def translate_away():
        while not stop.is_set():
            send(each_database, f"Cümle {len(acknowledged)}", "Sentence")
            acknowledged.append(f"Cümle {len(acknowledged)}")

    send(each_database, "İlk", "First")
    (translator := threading.Thread(target=translate_away)).start()
    try:
        while len(acknowledged) < 3:
            stop.wait(0.01)
        before = len(acknowledged)
        run("backup", "b.zip")
    finally:
        stop.set()
        translator.join()
    with move_house() as restored:
        run("restore", "b.zip")
        kept = [str(entry.source) for entry in log(restored)][1:]
    assert len(kept) >= before
    assert kept == acknowledged[: len(kept)]


def test_nothing_is_overwritten(sqlite, run, tmp_path):
    assert "is empty; check TASHIH_HOME" in run("backup", "b.zip", status=2).err
    send(sqlite, "Bir", "One")
    assert "is not a backup" in run("backup", str(write(tmp_path / "tez.docx", "mine")), status=2).err
    assert (tmp_path / "tez.docx").read_text() == "mine"
    run("backup", "b.zip")
    send(sqlite, "İki", "Two")
    assert "already holds memories" in run("restore", "b.zip", status=2).err
    assert current(sqlite, "İki") == "Two"


def test_a_damaged_backup_restores_nothing(sqlite, run, move_house, tmp_path):
    send(sqlite, "Bir", "One")
    run("backup", "b.zip")
    whole = (tmp_path / "b.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:-100])
    (tmp_path / "flipped.zip").write_bytes(whole[:900] + bytes(50) + whole[950:])
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("tashih.db", "not a database" * 100)
    with move_house() as empty:
        for name, cause in ("cut", "not a whole backup"), ("flipped", "damaged"), ("other", "not a database"):
            said = run("restore", f"{name}.zip", status=2).err
            assert cause in said
            assert f"{name}.zip" in said
        assert not any(dump(empty).values())
        assert not list(empty.settings.home.glob(".restoring*"))


def test_weights_that_are_not_on_this_machine_are_missed_aloud(sqlite, run):
    (add_version(sqlite) / ADAPTER_FILE).unlink()
    assert "weights are missing or damaged: 1" in run("backup").err
