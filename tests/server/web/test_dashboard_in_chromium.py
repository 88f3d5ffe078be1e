"""The pages' scripts, on versions that were never trained and a job that the test itself plays."""

from playwright.sync_api import expect

from tests import dashboard_steps as steps
from tests.memory_helpers import DEFAULT, send
from tests.tuning_helpers import add_version
from tmx.store.retraining.example_changes import Change
from tmx.store.retraining.jobs import State, claim_next, end_job, renew
from tmx.store.retraining.schedules import Schedule, schedule_of

pytest_plugins = ["tests.browsers", "tests.databases", "tests.servers"]


def test_an_admin_reads_the_figures_runs_a_job_and_rolls_back(sqlite, start, open_page, assert_accessible):
    store = sqlite.store
    send(sqlite, "Kalp durdu.", "The heart stopped.", mt="The heart stood.", seconds=5)
    add_version(sqlite)
    add_version(sqlite, examples=[Change(1, "The <b>heart stood.", "The <b>heart stopped.", 1, 0)])
    page = open_page(start("--no-worker"))
    assert steps.ter_on_the_dashboard(page) == "25.0"
    assert_accessible(page)

    assert steps.example_changes(page, 2) == [
        ["Kalp durdu.", "The <b>heart stood.", "The <b>heart stopped.", "The heart stopped."]
    ]
    expect(page.locator(".example del, .example ins")).to_have_text(["stood", "stopped"])
    assert_accessible(page)

    steps.start_retraining(page)
    job = claim_next(store)
    renew(store, job, "Training", 0.4, 60)
    expect(page.locator("#queue .news")).to_have_text("Training: 40%, about 60 s left.")
    assert_accessible(page)
    with store.writing() as connection:
        end_job(connection, job.id, State.FAILED, "It failed.")
    assert "It failed." in steps.wait_for_the_job(page)
    steps.start_retraining(page)
    page.get_by_role("button", name="Cancel job").click()
    assert "It was cancelled." in steps.wait_for_the_job(page)

    assert steps.roll_back(page) == "Version 1"
    page.get_by_role("button", name="Use version 2").click()
    expect(page.locator("#in-service .headline")).to_have_text("Version 2")

    page.get_by_label("After new segments").fill("")
    page.get_by_label("When TER rises by").fill("2.5")
    page.keyboard.press("Enter")
    expect(page.locator("#when")).to_have_text("It is retrained when TER rises by 2.5.")
    assert schedule_of(store, DEFAULT)[0] == Schedule(ter_rise=2.5)
