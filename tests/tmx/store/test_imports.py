import subprocess
import sys

import pytest

from server.usecases.learning.learn import learn_files
from tests.memory_helpers import TR_EN, current, dump, learn, log, send, table, tmx, tu
from tmx.errors import InputError
from tmx.store.database import CHUNK_ROWS
from tmx.store.rows import entry_of

pytest_plugins = ["tests.databases"]

SIZE = 2 * CHUNK_ROWS + 1
MANY = table(*((f"cümle {number}", f"sentence {number}") for number in range(SIZE)))


def test_files_that_disagree_add_nothing_the_second_time(each_database, tmp_path):
    paths = [tmp_path / "a.tsv", tmp_path / "b.tsv"]
    paths[0].write_text(table(("x", "A"), ("x", "B"), ("x", "A"), ("y", "A"), ("y", "A")))
    paths[1].write_text(table(("y", "B")))
    learn_files(each_database, paths, TR_EN)
    assert (current(each_database, "x"), current(each_database, "y")) == ("A", "B")
    before = dump(each_database)
    learn_files(each_database, [path.rename(tmp_path / f"new-{path.name}") for path in paths], TR_EN)
    assert dump(each_database) == before


def test_a_table_can_go_back_to_an_earlier_translation(each_database, tmp_path):
    for target in "ABA":
        assert learn(each_database, tmp_path / "a.tsv", table(("x", target))).stored.added == 1
        assert current(each_database, "x") == target


def test_an_old_memory_learned_again_overrides_nothing(each_database, tmp_path):
    old = tmx(tu("x", "A", 'changedate="20100101T000000Z"'), tu("y", "A"))
    learn(each_database, tmp_path / "old.tmx", old)
    send(each_database, "x", "B")
    send(each_database, "y", "B")
    assert learn(each_database, tmp_path / "old.tmx").stored.added == 0


def test_one_bad_file_stores_none(each_database, tmp_path):
    (tmp_path / "good.tsv").write_text(MANY, encoding="utf-8")
    (tmp_path / "cut.tmx").write_text(tmx(tu("a", "b"))[:-9])
    with pytest.raises(InputError, match=r"cut\.tmx, line 1"):
        learn_files(each_database, [tmp_path / "good.tsv", tmp_path / "cut.tmx"], TR_EN)
    assert not any(dump(each_database).values())


def test_an_import_is_hidden_until_it_ends_and_lets_post_edits_through(each_database, tmp_path):
    seen = []

    def meanwhile(_stage, done, _total):
        send(each_database, f"arada {done}", "between")
        seen.append(current(each_database, "cümle 0"))

    (tmp_path / "a.tsv").write_text(MANY, encoding="utf-8")
    learn_files(each_database, [tmp_path / "a.tsv"], TR_EN, progress=meanwhile)
    assert seen == [None, None]
    assert current(each_database, "cümle 0") == "sentence 0"
    # Whoever had caught up with the post-edits still finds the import, though its ids are lower.
    revisions = {batch.revision: batch.file_name for batch in dump(each_database)["batches"]}
    assert revisions == {1: None, 2: None, 3: "a.tsv"}


def test_a_killed_import_shows_nothing_and_is_cleaned_up(each_database, tmp_path):
    (tmp_path / "a.tsv").write_text(MANY, encoding="utf-8")
    dying = """
import os, pathlib, sys
from server.usecases.learning.learn import CHUNK_ROWS, Languages, learn_files
from server.workspace import Settings, Workspace
learn_files(Workspace(Settings.from_environment()), [pathlib.Path(sys.argv[1])], Languages("tr", "en"),
            progress=lambda stage, done, total: done > CHUNK_ROWS and os._exit(9))
"""
    assert subprocess.run([sys.executable, "-c", dying, tmp_path / "a.tsv"]).returncode == 9
    assert len(dump(each_database)["entries"]) == CHUNK_ROWS
    assert log(each_database) == []
    assert learn(each_database, tmp_path / "a.tsv").stored.added == SIZE
    assert len(dump(each_database)["entries"]) == SIZE


def test_rows_of_one_source_are_read_back_once_and_told_apart(sqlite, tmp_path, monkeypatch):
    rows = table(*(("x", "same", f"mt {number}") for number in range(SIZE)), header="source\ttarget\tmt")
    read = []
    monkeypatch.setattr("tmx.store.imports.entry_of", lambda row: read.append(row["id"]) or entry_of(row))
    assert [learn(sqlite, tmp_path / "a.tsv", rows).stored.added for _ in range(2)] == [SIZE, 0]
    assert len(read) == SIZE
