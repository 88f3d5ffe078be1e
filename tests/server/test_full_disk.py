import pytest

from benchmarks.faults.troubles import full
from server.usecases.forget import Forgetting, finish_interrupted
from tests.memory_helpers import DEFAULT, learn, log, send, table
from tmx.errors import StorageError
from tmx.segment import Segment

pytest_plugins = ["tests.databases", "tests.disks", "tests.servers", "tests.commands"]
EDIT = {"id": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "source": "The valve.", "target": "Der Schieber."}


@pytest.fixture(autouse=True)
def home(home, small_disk, monkeypatch):
    monkeypatch.setenv("TASHIH_HOME", str(small_disk / "home"))
    return small_disk / "home"


def test_a_server_still_suggests_and_acknowledges_nothing(sqlite, small_disk, start):
    # Closing empties the log, so that each write needs new room.
    _ = sqlite.store
    sqlite.close()
    server = start()
    with full(small_disk):
        status, answer = server.post("translate", segments=[{"text": "The house is small."}])
        assert (status, answer["segments"][0]["text"]) == (200, "Das Haus ist klein.")
        status, refusal = server.post("post-edits", edits=[EDIT])
        assert (status, "its disk is full" in refusal["message"]) == (503, True)
    unrecorded = {"suggestion_id": answer["segments"][0]["id"], "mt": "Der Schieber."}
    assert server.post("post-edits", edits=[EDIT | unrecorded])[1]["edits"][0]["ter"] == 0


def test_an_output_file_stays_as_it_was(sqlite, small_disk, run, tmp_path):
    learn(sqlite, tmp_path / "a.tsv", table(*((f"cümle {n}", "sentence") for n in range(200))))
    (output := small_disk / "memory.tmx").write_text("old")
    with full(small_disk):
        refusal = run("memory", "export", str(output), "--pair", "tr-en", status=2).err
    assert refusal == f"tashih: {output}: No space left on device\n"
    assert (output.read_text(), list(small_disk.glob(".*"))) == ("old", [])


def test_forgetting_is_finished_once_there_is_room(sqlite, small_disk, home):
    send(sqlite, "gizli", "confidential")
    sqlite.close()
    with full(small_disk, room=(home / "tashih.db").stat().st_size):
        with pytest.raises(StorageError, match="forgotten, but traces"):
            Forgetting(sqlite, DEFAULT, [Segment.parse("gizli")]).carry_out()
        assert (log(sqlite), sqlite.store.owes_scrub()) == ([], True)
    finish_interrupted(sqlite)
    assert not sqlite.store.owes_scrub()
    assert not any(b"confidential" in file.read_bytes() for file in home.glob("tashih.db*"))
