import json
import os
import shutil
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pytest

from benchmarks.faults.damage import DAMAGES
from benchmarks.faults.troubles import full
from nmt.errors import ModelError
from nmt.models import cache
from nmt.models.checksums import remembered

pytest_plugins = ["tests.disks"]

COMPILER = """
import shutil
from nmt.models.cache import run_compiler

def copy(source, folder, device):
    print("copying")
    shutil.copyfile(source, folder / "table.npy")

run_compiler(copy)
"""
WEIGHTS = bytes(range(256)) * 400


class Table(NamedTuple):
    file: Path
    name: str = "table"
    identity: str = "table"
    stamp: str = ""

    def sources(self, progress):
        return [self.file]


@pytest.fixture
def use(tmp_path, monkeypatch):
    """Gives the compiled folder, and whether it was compiled just now. The compiler only copies."""
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "compiler.py").write_text(COMPILER)
    (tmp_path / "weights").write_bytes(WEIGHTS)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [tmp_path, Path(cache.__file__).parents[2]])))

    def use(place=tmp_path / "cache"):
        stages, table = [], Table(tmp_path / "weights")
        folder = cache.compiled_folder(table, place, "cpu", lambda *s: stages.append(s), "tables.compiler")
        assert (folder / "table.npy").read_bytes() == WEIGHTS
        return folder, bool(stages)

    return use


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_compiled_again(use, damage, tmp_path):
    folder, _ = use()
    assert use() == (folder, False)
    for name in "table.npy", "seal.json":
        use()
        traces, before = cache.traces_in(tmp_path / "cache"), (folder / name).stat()
        DAMAGES[damage](folder / name)
        if damage != "missing":
            os.utime(folder / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert use() == (folder, True)
        assert not traces <= cache.traces_in(tmp_path / "cache")


def test_a_copy_of_the_cache_is_not_compiled_again(use, tmp_path):
    use()
    assert not use(shutil.copytree(tmp_path / "cache", tmp_path / "copy"))[1]


def test_files_are_read_through_once_a_day_or_when_distrusted(use, tmp_path, monkeypatch):
    folder, _ = use()
    readings, read = [], cache.checksums_of
    monkeypatch.setattr(cache, "checksums_of", lambda files: readings.append(files) or read(files))
    monkeypatch.setattr(cache, "date", type("Day", (), {"today": lambda: date(2027, 1, 2)}))
    use(), use()
    assert len(readings) == 1
    record = folder / "checked" / "verified.json"
    record.write_text(json.dumps(["2027-01-01", *json.loads(record.read_text())[1:]]))
    use(), use()
    cache.distrust(tmp_path / "cache")
    use(), use()
    assert len(readings) == 3


def test_what_a_killed_compiler_left_is_cleared(use, tmp_path):
    folder, _ = use()
    folder.rename(folder.with_name(f".{folder.name}.1234"))
    use()
    assert [one for one in folder.parent.iterdir() if one.is_dir()] == [folder]


def test_a_full_disk_is_named_and_does_not_stop_what_is_compiled(use, small_disk):
    with full(small_disk), pytest.raises(ModelError, match=f"the disk of {small_disk}.* is full; make room"):
        use(small_disk)
    assert use(small_disk)[1]
    with full(small_disk):
        assert not use(small_disk)[1]


def test_a_compiler_s_failure_is_one_line(use, tmp_path):
    (tmp_path / "weights").unlink()
    with pytest.raises(ModelError, match=r"cannot use the model table: .*No such file"):
        use()


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_record_is_made_again(tmp_path, damage):
    record = tmp_path / "record"
    assert [remembered(record, lambda: b"first"), remembered(record, lambda: b"second")] == [b"first"] * 2
    DAMAGES[damage](record)
    assert [remembered(record, lambda: b"third"), remembered(record, lambda: b"fourth")] == [b"third"] * 2


def test_a_record_that_cannot_be_written_stops_nothing(tmp_path):
    assert remembered(tmp_path / "no folder" / "record", lambda: b"found") == b"found"
