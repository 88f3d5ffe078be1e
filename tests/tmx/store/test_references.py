import pytest

from lang.codes import Pair
from tests.memory_helpers import DEFAULT, PAIR, current, dump, log, send, show
from tmx.errors import InputError, NotFound
from tmx.segment import Segment
from tmx.store.forgetting import forget_memory, forget_sources
from tmx.store.memories import configure_memory, create_memory, language_model_of, references_of

pytest_plugins = ["tests.databases"]


def seen(workspace, memory, source):
    """What exact and fuzzy matching give for a source, which must agree."""
    [matches] = workspace.matcher.find(memory, [source])
    same = [(str(match.target), match.memory) for match in matches if match.score == 100]
    assert [target for target, _ in same] == list(
        filter(None, [current(workspace, source, memory=memory.name)])
    )
    return same


def test_own_entries_win_then_references_in_order(each_database):
    store = each_database.store
    for name in ("first", "second"):
        create_memory(store, PAIR, name)
    client = create_memory(store, PAIR, "client", ["first", "second", "first"])
    for name, sources in [("client", ["bir"]), ("first", ["bir", "iki"]), ("second", ["bir", "iki", "üç"])]:
        for source in sources:
            send(each_database, source, f"{name}'s", memory=name)
    for source, name in [("bir", "client"), ("iki", "first"), ("üç", "second")]:
        assert seen(each_database, client, source) == [(f"{name}'s", name)]
    newest = each_database.matcher.newest(client, 5)
    assert [str(target) for _, target in newest] == ["client's", "first's", "second's"]
    [matches] = each_database.matcher.find(client, ["üç iki bir"])
    ranked = sorted(matches, key=lambda match: match.precedence, reverse=True)
    assert [match.memory for match in ranked] == ["client", "first", "second"]
    assert len(log(each_database, "first")) == 2


def test_only_listed_references_are_read(each_database):
    store = each_database.store
    archive = create_memory(store, PAIR, "archive")
    client = create_memory(store, PAIR, "client", ["archive"])
    send(each_database, "eski", "old", memory="archive")
    send(each_database, "yeni", "new", memory="client")
    configure_memory(store, DEFAULT, ["client"])
    assert seen(each_database, DEFAULT, "yeni") == [("new", "client")]
    assert seen(each_database, DEFAULT, "eski") == seen(each_database, archive, "yeni") == []
    configure_memory(store, client, [])
    assert seen(each_database, client, "eski") == []


def test_a_bad_reference_changes_nothing(each_database):
    store = each_database.store
    create_memory(store, Pair("en", "de"), "german")
    client = create_memory(store, PAIR, "client", ["default"])
    before = dump(each_database)
    with pytest.raises(NotFound, match="tr-en has no memory 'german'"):
        create_memory(store, PAIR, "other", ["german"])
    with pytest.raises(InputError, match="its own reference"):
        configure_memory(store, client, ["client"], "gpt2")
    assert dump(each_database) == before
    assert language_model_of(store, client) is None


def test_a_forgotten_reference_does_not_come_back_with_its_name(each_database):
    store = each_database.store
    archive = create_memory(store, PAIR, "archive")
    configure_memory(store, DEFAULT, ["archive"])
    send(each_database, "eski", "old", memory="archive")
    assert seen(each_database, DEFAULT, "eski") == [("old", "archive")]
    forget_memory(store, archive)
    create_memory(store, PAIR, "archive")
    send(each_database, "eski", "another client's", memory="archive")
    assert references_of(store, DEFAULT) == seen(each_database, DEFAULT, "eski") == []


@pytest.mark.parametrize("whole", [False, True])
def test_forgetting_erases_the_copies_that_readers_were_shown(each_database, whole):
    store = each_database.store
    archive = create_memory(store, PAIR, "archive")
    create_memory(store, PAIR, "reader", ["archive"])
    for name in ("former", "stranger"):
        create_memory(store, PAIR, name)
    send(each_database, "gizli", "secret", memory="archive")
    show(each_database, "gizli", "a secret", memory="reader")
    show(each_database, "açık", "open", memory="reader")
    show(each_database, "gizli", "secret", memory="former", origin="memory")
    send(each_database, "gizli", "hidden", memory="stranger")
    show(each_database, "gizli", "hidden", memory="stranger", origin="memory")
    if whole:
        forget_memory(store, archive)
    else:
        forget_sources(store, archive, [Segment.parse("gizli")])
    assert sorted(row.start for row in dump(each_database)["suggestions"]) == ["hidden", "open"]
