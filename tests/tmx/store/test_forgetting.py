import random

import pytest

from tests.memory_helpers import DEFAULT, PAIR, current, dump, learn, log, send, show, table
from tmx.errors import NotFound
from tmx.segment import Segment
from tmx.store.forgetting import forget_import, forget_memory, forget_sources
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]


def test_a_forgotten_edit_that_is_sent_again_stays_forgotten(each_database):
    show(each_database, "gizli", "hidden")
    send(each_database, "gizli", "secret", id="first", mt="hidden")
    send(each_database, "açık", "open")
    assert forget_sources(each_database.store, DEFAULT, [Segment.parse("gizli")]) == 1
    assert send(each_database, "gizli", "secret", id="first", mt="hidden").ter is None
    assert [str(entry.target) for entry in log(each_database)] == ["open"]
    rows = dump(each_database)
    assert rows["suggestions"] == []
    assert [(stone.edit_id, stone.revision) for stone in rows["tombstones"]] == [("first", 3)]


def test_an_unknown_source_or_import_erases_nothing(each_database):
    send(each_database, "bir", "one")
    before = dump(each_database)
    with pytest.raises(NotFound):
        forget_sources(each_database.store, DEFAULT, [Segment.parse("bir"), Segment.parse("yok")])
    with pytest.raises(NotFound):
        forget_import(each_database.store, DEFAULT, before["batches"][0].id)
    assert dump(each_database) == before


def test_forgetting_an_import_brings_the_earlier_translation_back(each_database, tmp_path):
    learn(each_database, tmp_path / "a.tsv", table(("x", "A")))
    wrong = learn(each_database, tmp_path / "b.tsv", table(("x", "B"), ("y", "B")))
    assert forget_import(each_database.store, DEFAULT, wrong.stored.id) == 2
    assert (current(each_database, "x"), current(each_database, "y")) == ("A", None)
    assert learn(each_database, tmp_path / "b.tsv").stored.added == 2


def test_forgetting_a_memory_spares_the_others(each_database):
    client = create_memory(each_database.store, PAIR, "client")
    send(each_database, "x", "theirs", memory="client", id="first")
    show(each_database, "x", "draft", memory="client")
    send(each_database, "x", "ours", memory="default")
    assert forget_memory(each_database.store, client) == 1
    assert current(each_database, "x") == "ours"
    assert [memory.name for memory in dump(each_database)["memories"]] == ["default"]
    create_memory(each_database.store, PAIR, "client")
    send(each_database, "x", "theirs", memory="client", id="first")
    assert log(each_database, "client") == []


def test_forgotten_text_is_in_no_byte_even_after_rows_have_moved(sqlite, home, tmp_path):
    chance = random.Random(1)
    rows = [(f"kaynak{n:04}", f"marker{n:04}" * chance.randint(1, 40)) for n in range(1500)]
    learn(sqlite, tmp_path / "a.tsv", table(*rows))
    show(sqlite, "kaynak0000", "marker0000")
    chance.shuffle(rows)
    for first in range(0, len(rows), 300):
        doomed = rows[first : first + 300]
        forget_sources(sqlite.store, DEFAULT, [Segment.parse(source) for source, _ in doomed])
        content = b"".join(path.read_bytes() for path in home.iterdir())
        assert [row for row in doomed if row[0].encode() in content or row[1][:10].encode() in content] == []
