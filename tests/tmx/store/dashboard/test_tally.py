"""The running sums must agree with the report, which counts the log afresh."""

import random
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest

from server.usecases.effort.dashboard import figures
from server.usecases.effort.report import summarise
from server.usecases.learning.learn import LearnOptions, learn_files
from server.usecases.post_edits import score_pending
from tests.jobs import CONFIRMED, MT, job
from tests.memory_helpers import DEFAULT, PAIR, TR_EN, dump, learn, send, table
from tmx.errors import NotFound
from tmx.segment import Segment
from tmx.store.dashboard.reading import Period, reading_tally, total
from tmx.store.dashboard.tables import BLOCK_ENTRIES
from tmx.store.dashboard.tally import catch_up
from tmx.store.forgetting import forget_import, forget_memory, forget_sources
from tmx.store.memories import create_memory

pytest_plugins = ["tests.databases"]

SHARED = "ter", "stored", "scored", "source_words", "edits", "reference_length", "seconds"
NOON = datetime(2024, 3, 4, 12, tzinfo=UTC)
ALWAYS = Period()


def whole(workspace, period=ALWAYS):
    assert catch_up(workspace.store)
    with reading_tally(workspace.store, [DEFAULT], period) as tally:
        return total(tally.by_memory().values())


def assert_agrees(workspace, memory=DEFAULT):
    report = summarise(workspace, [memory])
    assert catch_up(workspace.store)
    with reading_tally(workspace.store, [memory], ALWAYS) as tally:
        found = {
            "file": {name: counts for (_, name), counts in tally.by_file(1000)[0].items()},
            "translator": tally.by_translator([memory], ""),
        }
        in_all = figures(total(tally.by_day().values()))
    assert [in_all[name] for name in SHARED] == [report[name] for name in SHARED]
    for by, rows in found.items():
        ours = {key: [figures(counts)[name] for name in SHARED] for key, counts in rows.items()}
        assert ours == {row[by]: [row[name] for name in SHARED] for row in report[f"{by}s"]}


def begin_a_block(workspace):
    with workspace.store.writing() as connection:
        connection.exec_driver_sql(
            f"SELECT setval('entries_id_seq', nextval('entries_id_seq') + {BLOCK_ENTRIES})"
            if workspace.settings.database_url
            else f"UPDATE sqlite_sequence SET seq = seq + {BLOCK_ENTRIES} WHERE name = 'entries'"
        )


def hand_back(workspace, path, *targets):
    before = job(path.with_name("before.xlf"), *((f"kaynak {n}", "a b c", MT) for n in range(len(targets))))
    job(path, *((f"kaynak {n}", target, CONFIRMED) for n, target in enumerate(targets)))
    return learn_files(workspace, [path], TR_EN, "default", options=LearnOptions(before, any_language=True))[
        0
    ].stored.id


def test_a_second_hand_back_replaces_the_first_until_it_is_forgotten(each_database, tmp_path):
    hand_back(each_database, tmp_path / "a.xlf", "a b c", "a b x")
    assert (whole(each_database).stored, whole(each_database).edits) == (2, 1)
    begin_a_block(each_database)
    second = hand_back(each_database, tmp_path / "renamed.xlf", "a b c", "x y z")
    assert (whole(each_database).stored, whole(each_database).edits) == (2, 3)
    forget_import(each_database.store, DEFAULT, second)
    assert (whole(each_database).stored, whole(each_database).edits) == (2, 1)


def test_a_ter_that_is_filled_in_later_is_added(each_database):
    long = " ".join(f"w{n}" for n in range(130))
    send(each_database, "uzun", long, mt=f"{long} more")
    assert (whole(each_database).stored, whole(each_database).scored) == (1, 0)
    score_pending(each_database.store, DEFAULT)
    assert (whole(each_database).scored, whole(each_database).edits) == (1, 1)


def test_it_agrees_with_the_report_whatever_happens(each_database, tmp_path):
    workspace, chance, imports = each_database, random.Random(1), []
    other = create_memory(workspace.store, PAIR, "other")

    def words():
        return " ".join(chance.choices("abc", k=3))

    def source():
        return f"kaynak {chance.randrange(4)}"

    def post_edit():
        known = {"mt": [None, words()], "author": [None, "x", "y"], "document": [None, "paper", "=b"]}
        known |= {"seconds": [None, 2.5], "memory": ["default", "other"]}
        when = NOON + timedelta(days=chance.randrange(600))
        send(workspace, source(), words(), edited_at=when, **{n: chance.choice(v) for n, v in known.items()})

    def file():
        targets = [words() for _ in range(chance.choice([2, 3]))]
        imports.append(hand_back(workspace, tmp_path / chance.choice(["a.xlf", "b.xlf"]), *targets))

    def measure_or_teach():
        path = tmp_path / "t.tsv"
        path.write_text(table((source(), "d e", "d f"), header="source\ttarget\tmt"))
        options = LearnOptions(teach=chance.random() < 0.4, any_language=True)
        imports.append(learn_files(workspace, [path], TR_EN, "default", options=options)[0].stored.id)

    def forget():
        with suppress(NotFound):
            if imports and chance.random() < 0.7:
                forget_import(workspace.store, DEFAULT, imports.pop() or 0)
            else:
                forget_sources(workspace.store, DEFAULT, [Segment.parse(source())])

    for _ in range(60):
        chance.choices([post_edit, file, measure_or_teach, forget], [4, 3, 3, 1.5])[0]()
        if chance.random() < 0.5:
            begin_a_block(workspace)
        if chance.random() < 0.5:
            assert_agrees(workspace)
        else:
            catch_up(workspace.store, enough=lambda: True)
    assert_agrees(workspace, other)
    forget_memory(workspace.store, other)
    assert_agrees(workspace)


def test_a_period_has_exactly_its_days(each_database):
    chance = random.Random(0)
    days = [NOON + timedelta(days=chance.randrange(700)) for _ in range(40)]
    days += [datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC, microsecond=0)]
    for day in days:
        send(each_database, "bir", "one", edited_at=day)
    for _ in range(25):
        first, last = sorted(chance.choice(days[:40]).date() + timedelta(chance.randint(-1, 1)) for _ in "ab")
        expected = sum(first <= day.date() <= last for day in days)
        assert whole(each_database, Period(first, last)).stored == expected
    assert whole(each_database).stored == 42
    assert whole(each_database, Period(last=date(1999, 1, 1))).stored == 1


@pytest.mark.parametrize(
    "fields", [{"seconds": 1e308}, {"document": "".join(map(chr, range(0x4E00, 0x5E00)))}]
)
def test_an_absurd_post_edit_does_not_stop_the_count(each_database, fields):
    for _ in range(2):
        send(each_database, "bir", "one", **fields)
    assert (whole(each_database).stored, whole(each_database).microseconds) == (2, 0)


def test_a_page_leaves_a_large_import_to_others(sqlite, tmp_path):
    learn(sqlite, tmp_path / "a.tsv", table(("bir", "one"), ("iki", "two")))
    assert not catch_up(sqlite.store, most_new=1)
    assert catch_up(sqlite.store, most_new=2)


def test_forgotten_names_leave_the_sums(each_database):
    send(each_database, "bir", "one", author="Marker", document="Marker.docx")
    send(each_database, "iki", "two")
    assert whole(each_database).stored == 2
    forget_sources(each_database.store, DEFAULT, [Segment.parse("bir")])
    assert whole(each_database).stored == 1
    assert "Marker" not in str(dump(each_database))
