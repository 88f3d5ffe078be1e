"""The editor beside a server that refuses to translate, in Chromium."""

from playwright.sync_api import expect

from tests.documents import xliff
from tests.editing import open_segment, post_edit, target, upload, wait_until_filled

pytest_plugins = ["tests.browsers", "tests.servers"]

BUSY = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"message": "busy", "detail": {"busy": True}}}


def test_it_says_so_calmly_saves_the_work_and_asks_again(start, open_page, tmp_path):
    page = open_page(start())
    (tmp_path / "paper.xlf").write_text(xliff("It rains.", "The house is small.", "We thank you."), "utf-8")
    for route in "refresh", "completion":
        page.route(f"**/{route}", lambda request: request.fulfill(**BUSY))
    upload(page, tmp_path / "paper.xlf")
    expect(page.locator("#toasts .info").first).to_contain_text("The server is busy")
    wait_until_filled(page)
    post_edit(page, 1, "Es regnet sehr.")
    open_segment(page, 3)
    with page.expect_response(lambda response: response.url.endswith("/3/refresh") and response.ok):
        page.unroute("**/refresh")
    expect(target(page, 1)).to_have_text("Es regnet sehr.")
    expect(page.locator("#toasts .bad")).to_have_count(0)
