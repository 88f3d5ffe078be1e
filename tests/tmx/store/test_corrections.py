from datetime import UTC, datetime

import pytest

from server.usecases.concordance import own_entries
from server.usecases.corrections import correct_entry
from server.usecases.memory_export import export_memory
from tests.jobs import CONFIRMED, REVIEWED, job
from tests.memory_helpers import DEFAULT, PAIR, current, learn, log, send, tmx, tu
from tmx.store.browsing import Search
from tmx.store.glossaries.post_edits import latest_edits_of_mt
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]


def correct(workspace, target):
    [stored] = own_entries(workspace, DEFAULT, Search(), 1, None).found
    return correct_entry(workspace, DEFAULT, stored.id, target, "Ayşe").entry


def everywhere(workspace, memory="default"):
    return [current(workspace, "kalp", "paper", place, memory) for place in ("", "1", "2")]


def test_a_correction_outranks_places_and_reviews_until_a_place_is_edited_again(each_database, tmp_path):
    job(edited := tmp_path / "a.xlf", ("kalp", "core", REVIEWED), ("kalp", "hart", CONFIRMED))
    learn(each_database, edited)
    assert everywhere(each_database) == ["core", "core", "hart"]
    correction = correct(each_database, "heart")
    assert (correction.start, correction.effort, correction.seconds) == (None, None, None)
    learn(each_database, edited)
    send(each_database, "kalp", "late", document="paper", place="1", edited_at=datetime(2020, 1, 1))
    assert everywhere(each_database) == ["heart"] * 3
    assert [str(match.target) for match in each_database.matcher.find(DEFAULT, ["kalp"])[0]] == ["heart"]
    send(each_database, "kalp", "hearts", document="paper", place="2")
    assert everywhere(each_database) == ["heart", "heart", "hearts"]

    export_memory(each_database, PAIR, "default", tmp_path / "out.tmx")
    create_memory(each_database.store, PAIR, "copy")
    learn(each_database, tmp_path / "out.tmx", memory="copy")
    assert everywhere(each_database, "copy") == ["heart", "heart", "hearts"]


@pytest.mark.parametrize("reviewed", ["", '<prop type="x-tashih-reviewed">yes</prop>'])
def test_a_correction_outranks_a_date_in_the_future(sqlite, tmp_path, reviewed):
    learn(sqlite, tmp_path / "a.tmx", tmx(tu("kalp", "hart", 'changedate="20990101T000000Z"', reviewed)))
    send(sqlite, "kalp", "core", document="paper", place="1", edited_at=datetime(2098, 1, 1, tzinfo=UTC))
    correct(sqlite, "hearth")
    correct(sqlite, "heart")
    assert everywhere(sqlite) == ["heart"] * 3


def test_a_correction_keeps_the_native_codes_and_invents_none(sqlite, tmp_path):
    bold = '<bpt i="1">&lt;b&gt;</bpt>{}<ept i="1">&lt;/b&gt;</ept>'
    learn(sqlite, tmp_path / "a.tmx", tmx(tu(bold.format("kalp"), bold.format("hart"))))
    [old] = log(sqlite)
    new = correct(sqlite, str(old.target).replace("hart", "heart") + " <h1>")
    assert (new.target.tags, new.target.text) == (old.target.tags, "heart <h1>")
    assert log(sqlite) == [old, new]


def test_terms_are_suggested_from_the_corrected_text(sqlite):
    send(sqlite, "ölçek", "scael", mt="gauge")
    correct(sqlite, "scale")
    assert latest_edits_of_mt(sqlite.store, DEFAULT, 10) == [("ölçek", "gauge", "scale")]
