from datetime import UTC, datetime

import pytest

from tests.memory_helpers import DEFAULT, PAIR, current, dump, learn, send, table, tmx, tu
from tmx.errors import Conflict, InputError, NotFound
from tmx.store.memories import create_memory, resolve_memory

pytest_plugins = ["tests.databases"]


def test_tags_spacing_and_composition_are_ignored_but_not_case(each_database):
    send(each_database, "Çok <b0>güzel</b0>", "Very <b0>nice</b0>")
    assert current(each_database, " C\u0327ok \n güzel<x1/>") == "Very <b0>nice</b0>"
    assert current(each_database, "çok güzel") is None


def test_place_then_review_then_own_date_decide(each_database, tmp_path):
    send(each_database, "yüz", "face", document="a", place="1", edited_at=datetime(2020, 1, 1, tzinfo=UTC))
    send(each_database, "yüz", "hundred", edited_at=datetime(2022, 1, 1, tzinfo=UTC))
    send(each_database, "yüz", "late outbox", edited_at=datetime.fromisoformat("2022-01-01T02:00+03:00"))
    learn(each_database, tmp_path / "undated.tsv", table(("yüz", "undated")))
    learn(each_database, tmp_path / "old.tmx", tmx(tu("yüz", "old", 'changedate="20100101T000000Z"')))
    assert current(each_database, "yüz") == current(each_database, "yüz", "b", "1") == "hundred"

    reviewed = '<prop type="x-tashih-reviewed">yes</prop>'
    learn(each_database, tmp_path / "reviewed.tmx", tmx(tu("yüz", "swim", children=reviewed)))
    assert current(each_database, "yüz") == "swim"
    assert current(each_database, "yüz", "a", "1") == "face"


def test_a_second_memory_must_be_named_and_keeps_to_itself(each_database):
    store = each_database.store
    assert resolve_memory(store, PAIR, None) == DEFAULT
    assert not any(dump(each_database).values())

    create_memory(store, PAIR, "client")
    with pytest.raises(InputError, match="default, client"):
        resolve_memory(store, PAIR, None)
    with pytest.raises(NotFound):
        resolve_memory(store, PAIR, "other")
    with pytest.raises(Conflict):
        create_memory(store, PAIR, "client")
    send(each_database, "gizli", "secret", memory="client")
    assert current(each_database, "gizli") is None
    assert current(each_database, "gizli", memory="client") == "secret"
