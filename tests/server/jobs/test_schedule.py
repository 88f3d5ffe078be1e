from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from server.jobs.schedule import cause_to_retrain
from server.usecases.post_edits import PostEdit, store_post_edits
from tests.memory_helpers import DEFAULT, PAIR
from tmx.store.retraining.jobs import State, end_job, enqueue
from tmx.store.retraining.schedules import Schedule, set_schedule

pytest_plugins = ["tests.databases"]


@pytest.fixture
def edit(each_database):
    def edit(count, mt="one two three four"):
        edits = [PostEdit(str(uuid4()), str(uuid4()), "one two three four", mt) for _ in range(count)]
        store_post_edits(each_database, PAIR, None, edits, *PAIR)

    return edit


@pytest.fixture
def due(each_database):
    return lambda **later: cause_to_retrain(
        each_database.store, DEFAULT, datetime.now(UTC) + timedelta(**later)
    )


def run_job(workspace, state, **report):
    job = enqueue(workspace.store, DEFAULT, "asked", {}, claimed=True)
    with workspace.store.writing() as connection:
        end_job(connection, job.id, state, "", report)


def test_by_default_after_200_post_edits_once_all_is_quiet(each_database, edit, due):
    edit(199)
    assert due(minutes=6) is None
    edit(1)
    assert (due(minutes=4), due(minutes=6)) == (None, "post-edits")
    run_job(each_database, State.FAILED)
    assert (due(minutes=6), due(minutes=61)) == (None, "post-edits")
    run_job(each_database, State.DONE, again=True)
    assert (due(minutes=6), due(minutes=61)) == (None, "post-edits")
    run_job(each_database, State.DONE)
    edit(199)
    assert due(days=9) is None
    edit(1)
    assert due(minutes=6) == "post-edits"
    set_schedule(each_database.store, DEFAULT, Schedule())
    assert due(days=9) is None


def test_by_the_clock_once_a_day_if_anything_is_new(each_database, edit, due):
    set_schedule(
        each_database.store, DEFAULT, Schedule(daily_at=(datetime.now() + timedelta(hours=3)).time())
    )
    assert due(hours=5) is None
    edit(1)
    assert (due(hours=1), due(hours=5), due(days=3)) == (None, "clock", "clock")
    run_job(each_database, State.DONE)
    assert due(hours=5) is None


def test_when_ter_rises(each_database, edit, due):
    set_schedule(each_database.store, DEFAULT, Schedule(ter_rise=10))
    edit(200)
    edit(30, mt="one two three 4")
    assert due(minutes=6) is None
    edit(20, mt="one two three 4")
    assert due(minutes=6) == "ter"
