"""Commands in the test's own process. Load with `pytest_plugins = ["tests.commands"]`."""

import io
import json
import sys

import pytest

from server.cli.main import main


@pytest.fixture
def run(monkeypatch, capfd, tmp_path):
    """The command's own entry point, in the test's folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["tashih", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capfd.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return json.loads(printed.out) if "--json" in arguments else printed

    return run
