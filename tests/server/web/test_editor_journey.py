"""From a file to its translation and a retrained model, in Chromium. The post-edits are simulated."""

import re
from uuid import uuid4

from playwright.sync_api import expect

from tests import dashboard_steps as admin
from tests.documents import xliff
from tests.editing import (
    download,
    field,
    open_segment,
    post_edit,
    segment,
    target,
    type_over,
    upload,
    wait_until_filled,
)
from tests.tuning_helpers import simulated_post_edits
from tmx.documents.document import Status
from tmx.documents.reading import open_document

pytest_plugins = ["tests.browsers", "tests.servers"]

SENT = "The questionnaire was sent to all teachers."
CORRECTED = "Der Erhebungsbogen wurde an alle Lehrer geschickt."
PAPER = xliff(
    SENT,
    "The house is small.",
    'We thank everyone who returned the <g id="1">questionnaire</g>.',
    SENT,
    "The questionnaire was sent to all parents.",
)


def correct_a_term_and_see_it_spread(page):
    expect(target(page, 3)).to_contain_text("Fragebogen")
    expect(field(page, 1)).to_contain_text("Fragebogen")
    type_over(page, CORRECTED)
    expect(page.locator("#changes ins").first).to_contain_text("Erhebungsbogen")
    expect(page.locator("#ter")).to_have_text(re.compile(r"TER [1-9]\d\.\d"))
    page.keyboard.press("Control+Enter")
    expect(field(page, 2)).to_be_focused()
    expect(target(page, 3)).to_contain_text("Erhebungsbogen")
    expect(target(page, 4)).to_have_text(CORRECTED)


def complete_and_look_up(page):
    type_over(page, "Das Hau")
    expect(field(page, 2)).to_have_attribute("data-completion", "s ist klein.")
    page.keyboard.press("Tab")
    expect(field(page, 2)).to_have_text("Das Haus ist klein.")
    page.keyboard.press("Tab")
    expect(field(page, 2)).not_to_be_focused()
    post_edit(page, 2)

    open_segment(page, 5)
    expect(page.locator("#matches li").first.locator("del, ins")).to_have_text(["teachers", "parents"])
    page.keyboard.press("Control+1")
    expect(field(page, 5)).to_have_text(CORRECTED)
    field(page, 5).dblclick(position={"x": 70, "y": 18})
    page.keyboard.press("Control+k")
    expect(page.locator("#concordance .hit")).to_have_text("Erhebungsbogen")
    segment(page, 5).locator(".source").dblclick(position={"x": 70, "y": 18})
    page.keyboard.press("Control+e")
    expect(page.get_by_label("Source term")).to_have_value("questionnaire")
    expect(page.get_by_label("Its translation")).to_have_value("Erhebungsbogen")
    page.keyboard.press("Enter")
    expect(segment(page, 1).locator(".term")).to_have_text("questionnaire")


def retrain_and_roll_back(page, server):
    def serving():
        return server.post("translate", segments=[{"text": "Peter needs the elevator."}])[1]["model"]

    edits = [{"id": str(uuid4()), "source": one, "target": other} for one, other in simulated_post_edits(110)]
    assert server.post("post-edits", edits=edits)[0] == 200
    admin.start_retraining(page)
    assert "Version 1 is now in service" in admin.wait_for_the_job(page)
    assert serving() == "google-t5/t5-small+v1"
    assert admin.example_changes(page, 1)
    assert admin.roll_back(page) == "The base model"
    assert serving() == "google-t5/t5-small"


def test_a_file_is_post_edited_downloaded_and_learned_from(start, open_page, assert_accessible, tmp_path):
    page = open_page(server := start())
    (tmp_path / "çalışma.xlf").write_text(PAPER, encoding="utf-8")
    upload(page, tmp_path / "çalışma.xlf")
    wait_until_filled(page)
    correct_a_term_and_see_it_spread(page)
    complete_and_look_up(page)
    assert_accessible(page)

    saved = download(page, tmp_path)
    units = open_document(saved).units
    assert (saved.name, str(units[0].target)) == ("çalışma.de.xlf", CORRECTED)
    assert "<g0>Erhebungsbogen</g0>" in str(units[2].target)
    assert [unit.status for unit in units] == [Status.CONFIRMED] * 2 + [Status.DRAFT] * 3

    assert 0 < float(admin.ter_on_the_dashboard(page)) < 50
    retrain_and_roll_back(page, server)

    page.get_by_role("link", name="Documents").click()
    expect(page.get_by_role("row", name="çalışma.xlf")).to_contain_text("2 of 5")
    assert_accessible(page)
    page.get_by_role("button", name="Remove çalışma.xlf").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 post-edits")
    page.get_by_role("button", name="Forget everything").click()
    expect(page.get_by_role("heading", name="No documents yet")).to_be_visible()
