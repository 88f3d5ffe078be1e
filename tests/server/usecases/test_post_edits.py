import pytest

from server.usecases.effort.report import summarise
from server.usecases.post_edits import PostEdit, score_pending, store_post_edits
from tests.memory_helpers import DEFAULT, PAIR, current, dump, log, send, show
from tmx.errors import Conflict, InputError
from tmx.store.dashboard.reading import Period, reading_tally, total
from tmx.store.dashboard.tally import catch_up
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]


def test_ter_ignores_tags_and_is_null_without_a_starting_text(each_database):
    assert send(each_database, "x", "a <b0>b</b0> c d", mt="a b c e").ter == 25
    assert send(each_database, "x", "a b", mt="a b").ter == 0
    assert send(each_database, "x", "a b").ter is None


def test_a_resend_stores_nothing_and_another_body_stores_none_of_its_request(each_database):
    first = send(each_database, "x", "a b", id="1", mt="a c")
    before = dump(each_database)
    assert send(each_database, "x", "a b", id="1", mt="a c") == first
    for edits in (
        [PostEdit("2", "y", "new"), PostEdit("1", "x", "other")],
        [PostEdit("3", "y", "new"), PostEdit("3", "y", "other")],
    ):
        with pytest.raises(Conflict):
            store_post_edits(each_database, PAIR, None, edits, "tr", "en")
    assert dump(each_database) == before


def test_a_suggestion_id_counts_only_in_its_own_memory(each_database):
    create_memory(each_database.store, PAIR, "client")
    shown = show(each_database, "x", "a c", memory="client")
    assert send(each_database, "x", "a b", memory="default", suggestion_id=shown).ter is None
    assert send(each_database, "x", "a b", memory="client", suggestion_id=shown).ter == 50
    assert log(each_database, "client")[0].start.engine == "model-1"


def test_a_long_edit_is_stored_first_and_scored_later(each_database):
    words = " ".join(f"w{number}" for number in range(200))
    assert send(each_database, "x", words, mt=f"{words} more").ter is None
    score_pending(each_database.store, DEFAULT)
    assert log(each_database)[0].effort[:2] == (1, 200)


def test_characters_that_a_database_cannot_hold_are_replaced(each_database):
    send(each_database, "x\0", "a\0b\ud800", author="\0")
    assert current(each_database, "x\0") == "a\ufffdb\ufffd"


def test_a_blank_target_is_refused(sqlite):
    with pytest.raises(InputError, match="must both have text"):
        send(sqlite, "x", " <x0/>")


def test_a_segment_that_its_author_finishes_later_counts_once(each_database):
    def go_on(start, target, origin="memory", author="Ayşe", **fields):
        shown = show(each_database, "x y", start, origin=origin)
        where = {"document": "paper", "place": "7", "author": author}
        return send(each_database, "x y", target, suggestion_id=shown, seconds=5, **where, **fields).ter

    def totals():
        report = summarise(each_database, [DEFAULT])
        assert catch_up(each_database.store)
        with reading_tally(each_database.store, [DEFAULT], Period()) as tally:
            assert total(tally.by_memory().values()).stored == report["stored"]
        return [report[name] for name in ("stored", "source_words", "edits", "seconds")]

    go_on("a b c d", "a b", origin="mt")
    assert totals() == [1, 2, 2, 5]
    assert go_on("a b", "a b c e") == 25
    assert totals() == [1, 2, 1, 10]
    assert go_on("a b c e", "a b c f", author="Can") == 25
    assert totals() == [2, 4, 2, 15]


def test_one_request_goes_on_from_an_edit_only_once(sqlite):
    where = {"document": "paper", "place": "7", "seconds": 5}
    send(sqlite, "x y", "a b", mt="a b c d", **where)
    shown = show(sqlite, "x y", "a b", origin="memory")
    twice = [PostEdit(word, "x y", f"a b {word}", suggestion_id=shown, **where) for word in "ef"]
    store_post_edits(sqlite, PAIR, None, twice, *PAIR)
    assert summarise(sqlite, [DEFAULT])["seconds"] == 15
