import shutil

import pytest

from nmt.fusion import shelf as shelves
from nmt.fusion.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "Ayşe").mkdir()
    return Shelf(tmp_path / "Ayşe")


def test_the_oldest_records_make_way(shelf, monkeypatch):
    monkeypatch.setattr(shelves, "MOST_RECORDS", 2)
    for key in b"a", b"b", b"c":
        shelf.put({key: key * 3})
    assert shelf.take([b"a", b"b", b"c", b"d"]) == {b"b": b"bbb", b"c": b"ccc"}


@pytest.mark.parametrize(
    "damage",
    [lambda old: old.replace(b"record 1", b"record 2"), lambda old: old[:5000], lambda old: b"text" * 999],
)
def test_what_is_damaged_is_missing_and_can_be_put_again(shelf, damage):
    shelf.put({b"key": b"record 1"})
    (file,) = shelf.folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert shelf.take([b"key"]) == {}
    shelf.put({b"key": b"record 1"})
    assert shelf.take([b"key"]) == {b"key": b"record 1"}


def test_a_nearly_full_disk_is_left_alone(shelf, monkeypatch):
    monkeypatch.setattr(shelves, "_LEFT_FREE_BYTES", 2 * shutil.disk_usage(shelf.folder).total)
    shelf.put({b"key": b"record"})
    assert shelf.take([b"key"]) == {}
