import json
import shutil
import socket
from contextlib import closing

import pytest

from lang.codes import Pair
from nmt.models.checkpoint import Checkpoint
from nmt.models.stated_pair import stated_pair
from nmt.models.tuned import ADAPTER_FILE
from nmt.models.verification import compare_with_transformers
from server.announcement import announced
from server.doctor.connection import check_plugin, check_token
from server.doctor.storage import check_database, check_disks
from server.omegat.install import install_plugin
from server.settings import Settings
from server.workspace import Workspace
from tests.memory_helpers import send
from tests.tuning_helpers import add_version

pytest_plugins = ["tests.databases", "tests.commands", "tests.servers"]
T5 = "google-t5/t5-small"


def faults(findings):
    return [f"{text} {fix}" for text, fix in findings if fix]


def test_a_sound_set_up_passes_and_the_engine_agrees_with_transformers(run, start, tmp_path):
    server = start()
    run("omegat", "install", "--config-dir", "omegat")
    result = run("doctor", "--model", T5, "--config-dir", "omegat", "--json")
    said = "\n".join(check["finding"] for check in result["checks"])
    assert result["ok"]
    assert f"the server at http://{server.address} knows it" in said
    assert "tashih.jar is up to date" in said
    assert "passes the known sentences for en-de" in said
    assert "the same source tokens in 20," in said


def test_other_weights_do_not_pass_for_the_same(english_german):
    found = compare_with_transformers(Checkpoint("google/flan-t5-small").fetch(), english_german)
    assert not found.agrees
    assert found.regret > 0.1


def test_a_model_that_is_not_there_fails_with_a_fix(run):
    said = run("doctor", "--model", "./nowhere", "--config-dir", "omegat", status=1).out
    assert "FAIL  model     ./nowhere is not a model folder" in said
    assert said.count("Fix:") == 1


def test_a_checkpoint_names_its_pair(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    assert stated_pair(tmp_path) is None
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"source_lang": "tr", "target_lang": "en"}))
    assert stated_pair(tmp_path) == Pair("tr", "en")


def test_a_damaged_database_is_found(sqlite, home):
    send(sqlite, "Bir", "One")
    assert faults(check_database(sqlite)) == []
    sqlite.close()
    with (home / "tashih.db").open("r+b") as file:
        file.seek(-8192, 2)
        file.write(b"\xff" * 8192)
    [fault] = faults(check_database(sqlite))
    assert "tashih restore" in fault


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_postgresql_that_does_not_flush_is_a_fault(each_database):
    [fault] = faults(check_database(each_database))
    assert "fsync is off" in fault


def test_a_database_that_is_down_is_a_fault_without_its_password(home):
    with socket.socket() as unanswering:
        unanswering.bind(("127.0.0.1", 0))
        url = f"postgresql://tashih:parola@127.0.0.1:{unanswering.getsockname()[1]}/tashih"
        with closing(Workspace(Settings(home, home, url))) as workspace:
            [fault] = faults(check_database(workspace))
        assert "PostgreSQL is running" in fault
        assert "parola" not in fault
        with announced(home, f"http://127.0.0.1:{unanswering.getsockname()[1]}"):
            [fault] = faults(check_token(home))
        assert "does not answer" in fault


def test_missing_weights_an_open_token_and_a_blocked_folder(sqlite, home, tmp_path):
    (add_version(sqlite) / ADAPTER_FILE).unlink()
    assert "TASHIH_TUNED_FOLDER" in faults(check_database(sqlite))[0]
    assert faults(check_token(home)) == []
    (home / "token").chmod(0o644)
    assert "others may read" in faults(check_token(home))[0]
    assert "TASHIH_CACHE" in faults(check_disks(Settings(home, home / "token" / "cache")))[-1]


def test_each_fault_of_the_plugin(home, tmp_path):
    settings, config = Settings(home, home), tmp_path / "omegat"
    assert faults(check_plugin(config, settings)) == []
    jar = install_plugin(config, settings)
    assert "keeps its memories in" in faults(check_plugin(config, Settings(tmp_path, home)))[0]
    (refused := config / "tashih/outbox/refused").mkdir(parents=True)
    (refused / "1.json").touch()
    assert "refused: 1" in faults(check_plugin(config, settings))[0]
    shutil.rmtree(config / "tashih")
    assert "cannot start the server" in faults(check_plugin(config, settings))[0]
    jar.write_bytes(b"old")
    assert "another version" in faults(check_plugin(config, settings))[0]
