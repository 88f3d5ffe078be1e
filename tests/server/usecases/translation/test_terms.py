from contextlib import closing

import pytest
from sqlalchemy import select

from lang.terms import Term
from server.usecases.translation.terms import term_hits
from server.workspace import Workspace
from tests.memory_helpers import DEFAULT, PAIR, send
from tmx.store.forgetting import forget_memory
from tmx.store.glossaries import tables
from tmx.store.glossaries.terms import (
    add_terms,
    changing_glossary,
    glossary_changed_since,
    replace_terms,
    term_changes,
)
from tmx.store.memories import create_memory, readable_from

pytest_plugins = ["tests.databases"]


def add(workspace, memory, *terms):
    with changing_glossary(workspace.store):
        add_terms(workspace.store, memory, [(Term(*term), "terms.csv") for term in terms])


def targets(workspace, memory, text, *sent):
    return [hit.targets for hit in term_hits(workspace, memory, PAIR, [text], [sent])[0]]


def test_sent_terms_then_the_memory_then_its_references(sqlite):
    add(sqlite, DEFAULT, ("ölçek", "gauge"), ("ağ", "network"), ("veri", "datum"))
    client = create_memory(sqlite.store, PAIR, "client", ["default"])
    stranger = create_memory(sqlite.store, PAIR, "stranger")
    add(sqlite, client, ("ölçek", "scale"), ("veri", "facts"), ("veri", "data", True))
    text = "Ölçeğin ağı ve verisi"
    assert targets(sqlite, client, text, ("veri", "data")) == [("scale",), ("network",), ("data",)]
    assert targets(sqlite, DEFAULT, text) == [("gauge",), ("network",), ("datum",)]
    assert targets(sqlite, stranger, text) == []
    assert targets(sqlite, None, text, ("ağ", "net"), ("veri", " "), ("", "x")) == [("net",)]


def test_a_change_made_elsewhere_is_seen_at_once(each_database):
    send(each_database, "bir", "one")
    assert targets(each_database, DEFAULT, "ağlar") == []
    with closing(Workspace(each_database.settings)) as other:
        add(other, DEFAULT, ("ağ", "net"))
        assert targets(each_database, DEFAULT, "ağlar") == [("net",)]
        [before] = readable_from(other.store, DEFAULT)
        send(other, "iki", "two")
        assert not glossary_changed_since(other.store, DEFAULT, before.revision)
        add(other, DEFAULT, ("ağ", "network"))
        assert glossary_changed_since(other.store, DEFAULT, before.revision)
        assert targets(each_database, DEFAULT, "ağlar") == [("network", "net")]
        replace_terms(other.store, DEFAULT, [term_changes(other.store, DEFAULT)[1][0].id])
        assert targets(each_database, DEFAULT, "ağlar") == [("net",)]
        forget_memory(other.store, DEFAULT)
        with other.store.reading() as connection:
            assert connection.execute(select(tables.terms)).all() == []
        add(other, DEFAULT, ("veri", "data"))
        assert targets(each_database, DEFAULT, "ağ verisi") == [("data",)]


def test_an_interrupted_addition_never_shows(sqlite, monkeypatch):
    monkeypatch.setattr("tmx.store.glossaries.terms._ROWS_A_TRANSACTION", 1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(sqlite.store, "give_way", lambda: 1 / 0)
        add(sqlite, DEFAULT, ("ağ", "net"), ("veri", "datum"))
    assert term_changes(sqlite.store, DEFAULT) == (set(), [])
    add(sqlite, DEFAULT, ("ölçek", "scale"), ("veri", "data"))
    assert targets(sqlite, DEFAULT, "ağ, ölçek, veri") == [("scale",), ("data",)]
