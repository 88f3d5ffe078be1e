import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from rapidfuzz import fuzz

from benchmarks.data import read_rows
from tests.memory_helpers import DEFAULT, PAIR, current, learn, send, table, tmx, tu
from tmx.fuzzy import coverage, index, matcher
from tmx.fuzzy.features import comparable
from tmx.fuzzy.matcher import Matcher
from tmx.segment import Segment
from tmx.store.forgetting import forget_import, forget_memory, forget_sources
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]


def targets(workspace, text, memory=DEFAULT):
    [matches] = workspace.matcher.find(memory, [text])
    return [str(match.target) for match in matches]


def simulated(chance, words=6):
    return " ".join(f"söz{int(chance.paretovariate(0.4)) % 300}" for _ in range(words))


def test_case_tags_spacing_and_composition_cost_nothing(sqlite):
    send(sqlite, "<b0>IŞIK</b0>  İLK kez ölçüldü", "<b0>Light</b0>")
    send(sqlite, "Işık ilk kez ölçülmedi", "Not")
    send(sqlite, "xyz", "unrelated")
    text = unicodedata.normalize("NFD", "ışık ilk kez ölçüldü")
    [best, second], nothing, blank = sqlite.matcher.find(DEFAULT, [text, "?\0\ud800", " "])
    assert (best.score, str(best.target), best.memory) == (100, "<b0>Light</b0>", "default")
    assert 80 < second.score < 100 and second.precedence > best.precedence
    assert nothing == blank == []


def test_a_term_reaches_a_sentence_that_shares_nothing_else(sqlite, tmp_path):
    send(sqlite, "Ölçek iyi.", "scale")
    send(sqlite, "Yapay ağ", "network")
    rows = [(f"Bu çalışmada {n} hastanın sonuçları değerlendirildi", "other") for n in range(600)]
    learn(sqlite, tmp_path / "a.tsv", table(*rows))
    found = targets(sqlite, "Bu çalışmada ölçeğin ve ağların sonuçları değerlendirildi")
    assert found[:8] == ["other"] * 8
    assert {"scale", "network"} <= set(found)


def test_a_stem_gets_its_newest_entry_and_the_one_that_shares_most(sqlite):
    filler = " qqqq" * 30
    for target, source in enumerate(["ölçek", "madde zzz ölçek", "ölçek yyy", "ölçek www"]):
        send(sqlite, source + filler, str(target))
    send(sqlite, "ölçek xxx" + filler, "late", edited_at=datetime(2001, 1, 1, tzinfo=UTC))
    assert sorted(targets(sqlite, "ölçeğin maddeleri")) == ["1", "3"]


def test_a_paragraph_gets_more_matches_up_to_a_limit(sqlite, tmp_path):
    words = [f"söz{n}" for n in range(200)]
    learn(sqlite, tmp_path / "a.tsv", table(*((word, "x") for word in words)))
    assert [len(targets(sqlite, " ".join(words[:count]))) for count in (20, 80, 200)] == [12, 24, 36]


def test_only_the_current_translation_counts(each_database, tmp_path):
    def found():
        assert targets(each_database, "ölçeğin") == list(filter(None, [current(each_database, "ölçek")]))
        return [str(target) for _, target in each_database.matcher.newest(DEFAULT, 5)]

    assert found() == []
    learn(each_database, tmp_path / "a.tsv", table(("ölçek", "ruler"), ("ölçek", "gauge")))
    assert found() == ["gauge"]
    send(each_database, "ölçek", "scale")
    learn(each_database, tmp_path / "old.tmx", tmx(tu("ölçek", "old", 'changedate="20010101T000000Z"')))
    assert found() == ["scale"]
    reviewed = tu("ölçek", "measure", children='<prop type="x-tashih-reviewed">yes</prop>')
    imported = learn(each_database, tmp_path / "b.tmx", tmx(reviewed))
    assert found() == ["measure"]
    forget_import(each_database.store, DEFAULT, imported.stored.id)
    assert found() == ["scale"]
    forget_sources(each_database.store, DEFAULT, [Segment.parse("ölçek")])
    assert found() == []


def test_what_another_process_stores_or_forgets_counts_at_once(each_database, tashih, tmp_path):
    send(each_database, "ölçek", "ruler", edited_at=datetime(2001, 1, 1, tzinfo=UTC))
    assert targets(each_database, "ölçeğin") == ["ruler"]
    (tmp_path / "a.tmx").write_text(tmx(tu("ölçek", "scale", 'changedate="20200101T000000Z"')), "utf-8")
    tashih("learn", "a.tmx")
    assert targets(each_database, "ölçeğin") == ["scale"]
    tashih("memory", "forget", "--all", "--yes")
    assert targets(each_database, "ölçeğin") == []


def test_a_memory_that_is_created_again_starts_empty(each_database):
    client = create_memory(each_database.store, PAIR, "client")
    send(each_database, "ölçek bir", "old", memory="client")
    assert (targets(each_database, "ölçek", client), targets(each_database, "ölçek")) == (["old"], [])
    forget_memory(each_database.store, client)
    create_memory(each_database.store, PAIR, "client")
    send(each_database, "ölçek iki", "new", memory="client")
    assert targets(each_database, "ölçek", client) == ["new"]


def test_catching_up_equals_building_at_once(each_database, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_MOST_RECENT_POSTINGS", 500)
    monkeypatch.setattr(index, "_SCAN_ROWS", 64)
    monkeypatch.setattr(coverage, "_COMMON", 50)
    monkeypatch.setattr(matcher, "SHORTLIST", 20)
    chance = random.Random(0)
    texts = [simulated(chance) for _ in range(20)]
    for step in range(10):
        rows = [(simulated(chance, chance.randint(1, 6)), f"{step} {n}") for n in range(40)]
        learn(each_database, tmp_path / "a.tsv", table(*rows))
        send(each_database, rows[0][0], "edited", edited_at=datetime(chance.randint(2000, 2003), 1, 1))
        if step == 4:
            forget_sources(each_database.store, DEFAULT, [Segment.parse(rows[1][0])])
        caught_up = each_database.matcher.find(DEFAULT, texts)
        assert caught_up == Matcher(each_database.store).find(DEFAULT, texts)
    assert all(str(match.target) == current(each_database, str(match.source)) for match in caught_up[0])


def test_each_thread_finds_what_it_has_just_stored(each_database):
    def store_and_find(number):
        send(each_database, f"cümle {number}", str(number))
        return targets(each_database, f"cümle {number}")[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(store_and_find, range(80))) == list(map(str, range(80)))


def test_real_text_gives_the_close_matches_of_a_full_scan(sqlite, shared, tmp_path):
    rows = read_rows(shared, "streams/tr-en.libreoffice-calc")
    sources = list(dict.fromkeys(comparable(Segment.parse(row["source"]).text) for row in rows))
    texts, stored = sources[::40], [source for place, source in enumerate(sources) if place % 40]
    learn(sqlite, tmp_path / "a.tsv", table(*((source, "x") for source in stored)))
    close = 0
    for text, matches in zip(texts, sqlite.matcher.find(DEFAULT, texts), strict=True):
        best = sorted(filter(None, (fuzz.ratio(text, one, score_cutoff=75) for one in stored)), reverse=True)[
            :8
        ]
        assert [match.score for match in matches[: len(best)]] == best
        close += len(best)
    assert close > 50
