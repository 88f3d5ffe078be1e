from contextlib import closing

import pytest

from benchmarks.faults.promoting import add_version
from benchmarks.faults.site import MEMORY, WEIGHTS
from nmt.models.tuned import ADAPTER_FILE, GATE_FILE
from server.doctor.storage import check_database
from server.models import Models
from server.usecases.translation.systems import system_of

pytest_plugins = ["tests.databases", "tests.commands"]


@pytest.mark.parametrize(
    ("file", "content"),
    [(ADAPTER_FILE, WEIGHTS[:-1] + b"?"), (ADAPTER_FILE, WEIGHTS[:100]), (GATE_FILE, b"another's")],
    ids=["one byte", "cut", "a gate"],
)
def test_damaged_weights_are_neither_served_nor_backed_up(sqlite, run, monkeypatch, file, content):
    folder = sqlite.settings.tuned_models / add_version(sqlite).folder
    monkeypatch.setattr(Models, "fingerprint", lambda *_: "base")
    with closing(Models(sqlite.settings, "base")) as models:
        assert system_of(sqlite, models, MEMORY).name == "base+v1"
        (folder / file).write_bytes(content)
        assert system_of(sqlite, models, MEMORY).name == "base"
        [fault] = (finding for finding in check_database(sqlite) if finding.fix)
        assert str(folder) in fault.text
        assert [run("backup", "--json")[name] for name in ("tuned_models", "missing_models")] == [0, 1]
        (folder / GATE_FILE).unlink(missing_ok=True)
        (folder / ADAPTER_FILE).write_bytes(WEIGHTS)
        assert system_of(sqlite, models, MEMORY).name == "base+v1"
