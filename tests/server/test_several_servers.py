"""Two real servers and a worker, each with a home of its own, on one PostgreSQL and one folder of models."""

import subprocess
import sys
import time
from uuid import uuid4

import pytest

from tests.servers import Server
from tests.tuning_helpers import simulated_post_edits
from tmx.store.retraining.jobs import find_job

pytest_plugins = ["tests.databases", "tests.commands"]
T5 = "google-t5/t5-small"


@pytest.fixture
def team(each_database, monkeypatch, tmp_path):
    monkeypatch.setenv("TASHIH_TUNED_FOLDER", str(tmp_path / "shared"))
    servers = []
    for name in "ab":
        monkeypatch.setenv("TASHIH_HOME", str(tmp_path / name))
        servers.append(Server(tmp_path / name, "--no-worker"))
    monkeypatch.setenv("TASHIH_HOME", str(tmp_path / "worker"))
    worker = subprocess.Popen([sys.executable, "-P", "-m", "server", "worker", "--model", T5])
    try:
        for server in servers:
            server.wait_until_listening()
        yield servers
    finally:
        for process in (worker, *(server.process for server in servers)):
            with process:
                process.kill()


def suggestion(server, text):
    status, answer = server.post("translate", segments=[{"text": text}])
    assert status == 200, answer
    return answer["segments"][0] | {"model": answer["model"]}


def send(server, pairs):
    edits = [{"id": str(uuid4()), "source": source, "target": target} for source, target in pairs]
    assert server.post("post-edits", edits=edits)[0] == 200
    return edits


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_what_one_server_learns_or_forgets_holds_on_the_other(each_database, team, run, tmp_path):
    one, other = team
    source, similar = "Anna checks the container in Berlin.", "Anna checks the container in Oslo."
    assert "Bottich" not in suggestion(other, similar)["text"]
    edits = send(one, [(source, "Anna prüft den Bottich in Berlin.")])
    assert suggestion(other, source)["origin"] == "memory"
    assert "Bottich" in suggestion(other, similar)["text"]
    # The plugin sends an edit again if the answer was lost, and a proxy may pass it to another server.
    assert other.post("post-edits", edits=edits)[0] == 200
    assert run("backup", "--json")["entries"] == 1

    run("memory", "forget", "--pair", "en-de", "--source", source, "--yes")
    assert "Bottich" not in suggestion(other, similar)["text"]

    send(other, simulated_post_edits(110))
    job_id, deadline = one.post("retrain")[1]["id"], time.monotonic() + 900
    while not (job := find_job(each_database.store, job_id)).ended_at and time.monotonic() < deadline:
        time.sleep(0.2)
    assert job.report["outcome"] == "promoted", job
    assert [suggestion(server, similar)["model"] for server in team] == [f"{T5}+v1"] * 2
    assert [folder.name for folder in (tmp_path / "shared").iterdir()] == [job.folder]
    run("models", "rollback", "--pair", "en-de")
    assert suggestion(other, similar)["model"] == T5
