import csv
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from lxml import html

from server.usecases.effort.report import summarise
from tests.memory_helpers import DEFAULT, PAIR, learn, send, show, table
from tests.tuning_helpers import add_version
from tests.visitors import app_on, browser_of, user_with
from tmx.store.accounts.rights import Right
from tmx.store.dashboard.base_samples import add_sample
from tmx.store.memories import create_memory
from tmx.store.retraining.example_changes import Change
from tmx.store.retraining.jobs import enqueue

pytest_plugins = ["tests.databases"]

NOW = datetime.now(UTC)
ONLY_DEFAULT = "pair=tr-en&memory=default"


@pytest.fixture
def visit(sqlite):
    """Gives a function that gets pages as a user, or as the owner."""
    app = app_on(sqlite)

    def as_user(name=None, rights=None):
        client = browser_of(app, sqlite.store, name and user_with(sqlite.store, name, rights))

        def get(path, status=200):
            response = client.get(path)
            assert response.status_code == status, response.text
            return response.text

        return get

    return as_user


def texts(page, path):
    return [" ".join(found.text_content().split()) for found in html.fromstring(page).xpath(path)]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_figures_add_up_counts_and_keep_matches_apart(sqlite, visit):
    send(sqlite, "bir iki", "a b c d e f g h", mt="a b c d e f g h", seconds=2, edited_at=NOW - timedelta(9))
    send(sqlite, "üç", "x y", mt="x z", seconds=4)
    send(sqlite, "dört", "p q", suggestion_id=show(sqlite, "dört", "p q", origin="memory"))
    add_sample(sqlite.store, 2, 2)
    add_version(sqlite)
    get = visit()
    page = get("/dashboard")
    assert texts(page, "//*[@id='ter']/dd") == ["10.0", "Exact matches 0.0 · all segments 8.3"]
    assert texts(page, "//*[@id='against-base']/dd") == [
        "50%",
        "TER 50.0 against the base model's 100.0, on the same 1 of 2 MT segments",
    ]
    assert texts(page, "//*[@id='speed']/dd")[0] == "1,800"
    assert texts(page, "//*[@id='unchanged']/dd") == ["67%", "MT 50% · exact matches 100%"]
    assert texts(page, "//text[@class='mark']") == ["v1"]
    assert len(texts(page, "//circle[@class='mt_ter']")) == 2
    assert "lean toward the MT that was shown" in page
    assert texts(get(f"/dashboard?from={NOW.date() - timedelta(6)}"), "//*[@id='ter']/dd")[0] == "50.0"

    in_all, report = rows_of(get("/dashboard/effort.csv"))[0], summarise(sqlite, [DEFAULT])
    shared = in_all.keys() & report.keys()
    assert len(shared) == 7 and all(float(in_all[name]) == report[name] for name in shared)


@pytest.mark.parametrize(("days", "unit"), [(0, "day"), (100, "week"), (2000, "month"), (700_000, "month")])
def test_the_chart_suits_the_length_of_time(sqlite, visit, days, unit):
    for when in NOW, NOW - timedelta(days):
        send(sqlite, "bir", "one", mt="a", edited_at=when)
    page = visit()("/dashboard")
    assert f"TER by {unit}" in page
    places = [float(x) for x in re.findall(r'<circle class="mt_ter" cx="([^"]+)"', page)]
    assert len(places) == 1 + bool(days) and all(0 < x < 1140 for x in places)
    assert 2 < len(texts(page, "(//svg)[1]/text")) < 25


def test_users_see_their_own_memories_and_others_figures_only_where_they_review(sqlite, visit):
    reviewed, hidden = (create_memory(sqlite.store, PAIR, name) for name in ("a/b", "hidden-memory"))
    for memory, author in ("default", "me"), ("default", "colleague"), ("a/b", "junior"), (hidden.name, "x9"):
        send(sqlite, "bir", "one", memory, mt="a", author=author, document=f"file of {memory}")
    add_version(sqlite, memory=hidden)
    job = enqueue(sqlite.store, hidden, "asked", {})
    get = visit("me", {DEFAULT: Right.WRITE, reviewed: Right.REVIEW})
    assert sorted(texts(get("/dashboard"), "//*[@id='translators']//tbody//th")) == ["junior", "me"]
    for path in "/dashboard", "/dashboard/effort.csv", "/models", "/models/progress":
        assert not re.search("colleague|hidden-memory|x9", get(path))
    for path in "/dashboard", "/dashboard/effort.csv", "/models", "/models/versions/1":
        get(f"{path}?pair=tr-en&memory=hidden-memory", 404)
    assert get(f"/models/jobs/{job.id}", 404) == get("/models/jobs/99", 404)
    assert get("/models/progress").count("id") == 0
    assert texts(get(f"/models?{ONLY_DEFAULT}"), "//main//button") == []
    assert texts(get("/models?pair=tr-en&memory=a/b"), "//main//button") == ["Retrain now"]


def test_users_text_stays_text(sqlite, visit):
    script = "<script>x()</script>"
    memory = create_memory(sqlite.store, PAIR, f"'{script}")
    send(sqlite, f"{script} bir", "one", memory.name, mt="a", author=script, document="=cmd()")
    add_version(sqlite, memory=memory, examples=[Change(1, script, script, 1, 1)])
    get = visit()
    for path in "/dashboard", "/models", "/models/jobs/1":
        assert script not in get(path) and "&lt;script&gt;" in get(path)
    assert [row["name"] for row in rows_of(get("/dashboard/effort.csv")) if row["by"] == "file"] == [
        "'=cmd()"
    ]


def test_an_empty_page_says_what_to_do_next(sqlite, visit, tmp_path):
    get, newcomer = visit(), visit("new")
    assert "tashih learn FILE" in get("/dashboard") and "import a translation memory" in get("/models")
    assert "Ask an admin" in newcomer("/dashboard") and "Ask an admin" in newcomer("/models")
    learn(sqlite, tmp_path / "old.tsv", table(("bir", "one")))
    assert "Post-edit a translation" in get("/dashboard") and "press Retrain now" in get("/models")
    assert "Show all dates" in get("/dashboard?to=2001-01-01")


def test_a_period_that_is_none_is_refused(visit):
    get = visit()
    assert "such as" in get("/dashboard?from=yesterday", 422)
    assert "before it begins" in get("/dashboard/effort.csv?from=2024-02-02&to=2024-02-01", 422)


def test_a_report_from_before_examples_were_kept_opens(sqlite, visit):
    add_version(sqlite)
    page = visit()(f"/models/versions/1?{ONLY_DEFAULT}")
    assert "Held-out TER" in page and "from before examples were kept" in page
