import json
import os
import stat
import sys
from pathlib import Path

import pytest

from server.omegat.install import JAR, config_folder, recorded_launch


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("linux", ".omegat"), ("darwin", "Library/Preferences/OmegaT"), ("win32", "AppData/Roaming/OmegaT")],
)
def test_each_system_has_its_folder(platform, folder):
    assert config_folder(platform) == Path.home() / folder


def test_an_update_replaces_the_jar_and_keeps_the_outbox(tashih, tmp_path):
    config = tmp_path / "Ayşe Işık"
    for old in ("plugins/tashih.jar", "tashih/outbox/1.json"):
        (config / old).parent.mkdir(parents=True)
        (config / old).write_text("old")
    (tmp_path / "my model").mkdir()
    environment = {**os.environ, "TASHIH_HOME": "data", "TASHIH_DEVICE": "cpu", "OTHER_SECRET": "x"}
    tashih("omegat", "install", "--config-dir", config.name, "--model", "my model", env=environment)
    assert (config / "plugins/tashih.jar").read_bytes() == JAR.read_bytes()
    assert (config / "tashih/outbox/1.json").read_text() == "old"
    launch = config / "tashih/launch.json"
    recorded = json.loads(launch.read_bytes())["environment"]
    assert Path(recorded["TASHIH_HOME"]) == tmp_path / "data"
    assert Path(recorded["TASHIH_MODEL"]) == tmp_path / "my model"
    assert (recorded["TASHIH_DEVICE"], recorded.get("OTHER_SECRET")) == ("cpu", None)
    assert sys.platform == "win32" or stat.S_IMODE(launch.stat().st_mode) == 0o600


def test_the_model_is_kept_until_another_is_named(tashih, tmp_path):
    def install(*options):
        return tashih("omegat", "install", "--config-dir", ".", *options).stderr

    install("--model", "our/model")
    assert "Model: our/model\n" in install()
    assert recorded_launch(tmp_path).environment["TASHIH_MODEL"] == "our/model"
    assert "Model: the default" in install("--model", "")
    assert "TASHIH_MODEL" not in recorded_launch(tmp_path).environment


@pytest.mark.parametrize("damaged", [b"", b"\xff", b"[]", b'{"environment": {"TASHIH_MODEL": 1}}'])
def test_a_damaged_note_records_no_model(tmp_path, damaged):
    (tmp_path / "tashih").mkdir()
    (tmp_path / "tashih/launch.json").write_bytes(damaged)
    assert recorded_launch(tmp_path) is None


def test_a_folder_that_cannot_be_made_is_one_line(tashih, tmp_path):
    (tmp_path / "plugins").write_text("a file")
    (line,) = tashih("omegat", "install", "--config-dir", ".", status=2).stderr.splitlines()
    assert line.startswith("tashih: plugins: ")
