"""Choosing among versions, and losing them, on versions that were never trained."""

import pytest

from server.usecases.tuned_folders import sweep_models
from tests.memory_helpers import DEFAULT, learn, send, table
from tests.tuning_helpers import add_version, states
from tmx.store.retraining.jobs import enqueue, find_job
from tmx.store.retraining.training_data import current_ids

pytest_plugins = ["tests.databases", "tests.commands"]


def test_rollback_goes_back_along_what_each_version_replaced(each_database, run):
    for _ in range(2):
        add_version(each_database)
    running = enqueue(each_database.store, DEFAULT, "asked", {}, claimed=True)
    assert "version 1" in run("models", "rollback").out
    assert find_job(each_database.store, running.id).state == "cancelled"
    add_version(each_database)
    assert states(each_database) == ["kept", "kept", "in service"]
    assert "version 1" in run("models", "rollback").out
    assert "the base model" in run("models", "rollback").out
    assert "nothing to roll back" in run("models", "rollback", status=2).err
    assert "version 2" in run("models", "use", "v2").out
    assert [one["state"] for one in run("models", "list", "--json")["models"]] == [
        "kept",
        "in service",
        "kept",
    ]
    assert "50.0" in run("models", "list").out
    assert "the base model" in run("models", "use", "base").out


def test_old_versions_are_pruned_but_never_the_one_just_replaced(sqlite, run):
    folders = [add_version(sqlite) for _ in range(4)]
    run("models", "use", "1")
    folders.append(add_version(sqlite))
    stranger = sqlite.settings.tuned_models / "of-another-database"
    stranger.mkdir()
    sweep_models(sqlite)
    assert states(sqlite) == ["kept", "pruned", "kept", "kept", "in service"]
    assert [folder.exists() for folder in (*folders, stranger)] == [True, False, True, True, True, True]
    assert "has been pruned" in run("models", "use", "2", status=2).err


def test_each_base_model_has_its_own_version_in_service(sqlite):
    for base in "one", "other", "one":
        add_version(sqlite, base=base)
    assert states(sqlite) == ["kept", "in service", "in service"]


@pytest.mark.parametrize(
    ("version", "cause"), [("7", "has no version 7"), ("best", "neither"), ("9" * 30, "neither")]
)
def test_a_version_that_does_not_exist(sqlite, run, version, cause):
    add_version(sqlite)
    assert cause in run("models", "use", version, status=2).err
    assert states(sqlite) == ["in service"]


@pytest.fixture
def three_versions(each_database, tmp_path):
    """The second has learned the import, and the third's gate the last post-edit."""
    send(each_database, "Bir.", "One.")
    learn(each_database, tmp_path / "old.tsv", table(("İki.", "Two.")))
    send(each_database, "Üç.", "Three.")
    one, two, three = sorted(current_ids(each_database.store, DEFAULT))
    lists = ([one], []), ([one, two], []), ([one, two], [three])
    return [add_version(each_database, *learned) for learned in lists]


def test_forgetting_lists_the_models_and_asks_before_it_retires_them(each_database, three_versions, run):
    asked = run("memory", "forget", "--source", "İki.", stdin=b"n\n", status=2).err
    assert "version 2 (kept), version 3 (in service)" in asked and "version 1" not in asked
    assert states(each_database) == ["kept", "kept", "in service"]
    assert run("memory", "forget", "--import", "2", "--yes", "--json") == {"forgotten": 1, "retired": [2, 3]}
    assert states(each_database) == ["in service", "retired", "retired"]
    assert [folder.exists() for folder in three_versions] == [True, False, False]
    assert "has been retired" in run("models", "use", "3", status=2).err


def test_correcting_retires_nothing_but_forgetting_the_corrected_source_does(
    each_database, three_versions, run
):
    send(each_database, "Üç.", "Three!")
    assert states(each_database) == ["kept", "kept", "in service"]
    running = enqueue(each_database.store, DEFAULT, "asked", {}, claimed=True)
    run("memory", "forget", "--source", "Üç.", "--yes")
    assert states(each_database) == ["kept", "in service", "retired"]
    assert find_job(each_database.store, running.id).state == "cancelled"


def test_a_forgotten_memory_leaves_no_model(each_database, three_versions, run):
    run("memory", "forget", "--all", "--yes")
    assert not list(each_database.settings.tuned_models.iterdir())
    assert run("jobs", "--json") == {"jobs": []}


def test_a_schedule_is_shown_and_replaced(each_database, run):
    send(each_database, "Bir.", "One.")
    assert "after 200 new segments" in run("models", "schedule").out
    assert (
        "daily at 00:00, or when TER rises by 5"
        in run("models", "schedule", "--daily-at", "0:00", "--ter-rise", "5").out
    )
    assert run("models", "schedule", "--json") == {"after_edits": None, "daily_at": "00:00", "ter_rise": 5}
    run("models", "schedule", "--never", "--after-edits", "300", status=2)
    assert "only when asked" in run("models", "schedule", "--never").out
