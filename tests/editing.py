"""The steps of a translator in the web editor, in a real browser."""

import re

from playwright.sync_api import expect


def segment(page, position):
    return page.locator(f'.segment[data-position="{position}"]')


def target(page, position):
    return segment(page, position).locator(".target")


def field(page, position):
    return page.get_by_role("textbox", name=f"Translation of segment {position}", exact=True)


def upload(page, path):
    """Ends in the editor, with the caret in the first segment."""
    page.goto("/documents")
    page.locator("input[type=file]").set_input_files(path)
    expect(page.locator(".field")).to_be_focused()


def wait_until_filled(page):
    expect(page.locator("#filled")).to_be_hidden()
    expect(page.locator(".segment[data-state=empty]")).to_have_count(0)


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def open_segment(page, position):
    page.keyboard.press("Control+g")
    page.keyboard.insert_text(str(position))
    page.keyboard.press("Enter")
    expect(field(page, position)).to_be_focused()


def type_over(page, text):
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def post_edit(page, position, text=None):
    """Confirms the segment as it stands, or with this text, and waits for the server to have it."""
    open_segment(page, position)
    if text is not None:
        type_over(page, text)
    page.keyboard.press("Control+Enter")
    expect(segment(page, position)).to_have_attribute("data-state", "confirmed")
    wait_until_saved(page)


def download(page, folder):
    with page.expect_download() as saving:
        page.get_by_role("button", name=re.compile("^Download")).click()
    saving.value.save_as(path := folder / saving.value.suggested_filename)
    return path
