import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.models.loading import Model

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Each parallel worker keeps to its share of the cores: threads that wait for a busy one waste it."""
    if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
        cores, workers = sorted(os.sched_getaffinity(0)), int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
        os.sched_setaffinity(0, cores[int(worker.removeprefix("gw")) :: workers] or cores)


@pytest.fixture(scope="session")
def shared():
    """Other people's sample files and data, which the project may not ship."""
    folder = Path(os.environ.get("TASHIH_TEST_DATA", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"no third-party test data in {folder}; set TASHIH_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def model_cache(pytestconfig):
    """Kept between runs, since compiling a model takes a while."""
    return pytestconfig.cache.mkdir("models")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, model_cache):
    """A fresh TASHIH_HOME for each test."""
    monkeypatch.setenv("TASHIH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TASHIH_CACHE", str(model_cache))
    monkeypatch.delenv("TASHIH_DATABASE_URL", raising=False)
    return tmp_path / "home"


@pytest.fixture
def tashih(tmp_path):
    """Runs the command as a user would, in the test's folder, and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-P", "-m", "server", *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def t5(model_cache):
    """The real t5-small, compiled."""
    with closing(Model("google-t5/t5-small", model_cache, SearchSettings(), "cpu")) as model:
        yield model


@pytest.fixture(scope="session")
def english_german(t5):
    return t5.translator(Pair("en", "de"))
