import unicodedata
from datetime import datetime

import pytest

from server.usecases.concordance import concordance, hits, own_entries
from server.usecases.learning.learn import LearnOptions, learn_files
from tests.memory_helpers import DEFAULT, PAIR, TR_EN, learn, send, table
from tmx.store.browsing import Search, Side
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]


def targets(workspace, phrase, side=Side.BOTH, memory=DEFAULT):
    return [one.entry.target.text for one in concordance(workspace, memory, Search(phrase, side), 50).found]


def test_a_phrase_is_found_whatever_its_case_and_composition(each_database):
    send(each_database, "IŞIK <b0>HIZI</b0> sabittir.", "Light")
    send(each_database, unicodedata.normalize("NFD", "İlk  ölçüm"), "First")
    send(each_database, "%50 arttı", "a_b \\ ÇÖZÜM")
    send(each_database, "ਪੰਜਾਬੀ", "aXb")
    for phrase, expected in {
        "ışık hızı": ["Light"],
        "ilk ÖLÇÜM": ["First"],
        "%": ["a_b \\ ÇÖZÜM"],
        "a_b": ["a_b \\ ÇÖZÜM"],
        "\\ çözüm": ["a_b \\ ÇÖZÜM"],
        "ਜਾਬ": ["aXb"],
        "b0": [],
    }.items():
        assert targets(each_database, phrase) == expected
    assert [targets(each_database, "light", side) for side in Side] == [[], ["Light"], ["Light"]]
    assert [targets(each_database, "sabit", side) for side in Side] == [["Light"], [], ["Light"]]


def test_only_current_translations_of_the_memory_and_its_references_are_found(each_database, tmp_path):
    send(each_database, "kalp", "old heart")
    send(each_database, "kalp", "heart")
    send(each_database, "kalp", "late heart", edited_at=datetime(2001, 1, 1))
    send(each_database, "yürek", "overruled heart")
    (measured := tmp_path / "measured.tsv").write_text("source\ttarget\tmt\ngönül\tmeasured heart\tx\n")
    learn_files(each_database, [measured], TR_EN, options=LearnOptions(teach=False))
    journal = create_memory(each_database.store, PAIR, "journal", ["default"])
    send(each_database, "yürek", "courage", "journal")
    send(each_database, "kalpler", "hearts", "journal")
    assert targets(each_database, "heart", memory=journal) == ["hearts", "heart"]
    assert targets(each_database, "heart") == ["overruled heart", "heart"]


@pytest.mark.parametrize("seconds", [0, 60])
def test_pages_miss_and_repeat_nothing_even_when_time_runs_out(sqlite, tmp_path, monkeypatch, seconds):
    monkeypatch.setattr("tmx.store.browsing.SEARCH_SECONDS", seconds)
    monkeypatch.setattr("tmx.store.browsing._IDS_A_QUERY", 280)
    learn(sqlite, tmp_path / "a.tsv", table(*((f"k{n % 400}", f"t{n}") for n in range(700))))
    pages, before = [], None
    while not pages or before:
        found, before = own_entries(sqlite, DEFAULT, Search("T"), 130, before)
        pages.append([one.entry.target.text for one in found])
    assert [target for page in pages for target in page] == [f"t{n}" for n in range(699, 299, -1)]
    assert len(pages) == (4 if seconds else 5)


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("😀 IŞIK ve ışık", "ışık", ["IŞIK", "ışık"]),
        ("Straße İLK", "ilk", ["İLK"]),
        ("Maße", "s", ["ß"]),
        ("o\u0308lc\u0327u\u0308 \n\u00a0birimi.", "ölçü birimi", ["o\u0308lc\u0327u\u0308 \n\u00a0birimi"]),
        ("a.b axb", "a.b", ["a.b"]),
        ("", "a", []),
    ],
)
def test_hits_are_places_in_the_text_as_it_is(text, phrase, expected):
    assert [text[start:end] for start, end in hits(text, Search(phrase).on(Side.SOURCE))] == expected
