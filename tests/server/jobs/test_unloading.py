import shutil
import threading
from contextlib import closing
from dataclasses import replace

from lang.codes import Pair
from server.jobs.unloading import Unloader
from server.models import Models

pytest_plugins = ["tests.databases"]


def test_models_are_let_go_when_compiled_files_change_under_them(sqlite, tmp_path):
    (compiled := tmp_path / "cache" / "models" / "one").mkdir(parents=True)
    for name in "seal.json", "table.npy":
        (compiled / name).touch()
    with closing(Models(sqlite.settings, "google-t5/t5-small")) as models:
        # It watches a cache of its own, which the test may damage.
        sqlite.settings = replace(sqlite.settings, cache=tmp_path / "cache")
        unloader, pair = Unloader(sqlite, models), Pair("en", "de")
        models.fusion(pair)
        shutil.copytree(compiled, compiled.with_name("another"))
        unloader.step(threading.Event())
        assert models.loaded(pair)
        (compiled / "table.npy").write_text("damaged")
        unloader.step(threading.Event())
        assert not models.loaded(pair)
