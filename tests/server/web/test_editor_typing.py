"""What is typed stays as it was typed, in Chromium: through tags, input methods, outages and colleagues."""

from playwright.sync_api import expect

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
    wait_until_saved,
)
from tmx.documents.reading import open_document

pytest_plugins = ["tests.browsers", "tests.servers"]

MARKUP = "<script>alert(1)</script> =cmd() <g0>"
SCRIPTS = "İğneyi ışığa tut. ਪੰਜਾਬੀ 𝒳"
ARABIC = "النتائج مهمة"


def draft(source, text):
    return f'<source>{source}</source><target state="needs-review-translation">{text}</target>'


PAPER = xliff(
    draft('<g id="1">a</g> b<x id="2"/>', '<g id="1">eins</g> zwei<x id="2"/>'),
    draft("&lt;img src=x onerror=alert(1)&gt;", "Bild"),
    *(draft(f"Sentence {number}.", f"Satz {number}.") for number in range(3, 1201)),
)


def shape(page):
    """The open segment, with each chip in brackets."""
    cells = """field => [...field.childNodes].map(node => node.className?.includes("chip")
        ? `[${node.dataset.label}]` : node.textContent).join("")"""
    return page.locator(".field").evaluate(cells)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def keep_tags_whole(page):
    whole = "[g0]eins[/g0] zwei[x1]"
    page.keyboard.type("!")
    press(page, "Home")
    page.keyboard.type("(")
    press(page, "ArrowRight")
    page.keyboard.type("k")
    assert shape(page) == "([g0]keins[/g0] zwei[x1]!"
    press(page, "Backspace", "Backspace")
    assert shape(page) == "(eins[/g0] zwei[x1]!"
    press(page, "Control+Enter")
    expect(page.locator("#toasts")).to_contain_text("A tag is missing")
    press(page, *["Control+z"] * 9)
    assert shape(page) == whole
    press(page, "Home", *["Shift+ArrowRight"] * 6, "Control+x")
    assert shape(page) == " zwei[x1]"
    press(page, "End", "Control+v", "Control+v")
    assert shape(page) == " zwei[x1]eins[g0]eins[/g0]"
    press(page, "Control+z", "Control+z", "Control+z", "Control+y", "Control+z", "Control+b", "Enter")
    assert shape(page) == whole

    keyboard = page.context.new_cdp_session(page)
    press(page, "Home", "ArrowRight")
    for begun in ("ਪ", "ਪੰ"):
        keyboard.send("Input.imeSetComposition", {"text": begun, "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.insertText", {"text": "ਪੰਜ "})
    assert shape(page) == "[g0]ਪੰਜ eins[/g0] zwei[x1]"
    type_over(page, "drei vier")
    press(page, *["Shift+ArrowLeft"] * 4, "F8", "F8", "Control+Enter")
    expect(field(page, 2)).to_be_focused()


def outlast_a_lost_connection_and_a_restart(page, server, start):
    wait_until_saved(page)
    page.context.set_offline(True)
    type_over(page, MARKUP)
    press(page, "Control+Enter", "Control+a")
    page.keyboard.type(SCRIPTS)
    expect(page.locator("#saving")).to_contain_text("Offline")
    for status in (200, 404):
        page.route("**/api/**", lambda route, _, status=status: route.fulfill(status=status, body="A proxy"))
        page.context.set_offline(False)
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.locator("#saving")).to_contain_text("Offline" if status == 200 else "Not found")
    server.process.kill()
    server.process.wait()
    address = page.url
    page.goto("about:blank")
    start("--port", server.address.rpartition(":")[2])
    page.unroute("**/api/**")
    page.goto(address)
    expect(target(page, 3)).to_have_text(SCRIPTS)
    wait_until_saved(page)
    assert page.evaluate("localStorage.length") == 0


def settle_a_conflict(page, other, assert_accessible):
    open_segment(page, 4)
    other.goto(page.url)
    post_edit(other, 4, "Ihr Satz.")
    expect(segment(page, 4)).to_contain_text("has changed this segment")
    type_over(page, "Mein Satz.")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".card .text")).to_have_text(["Ihr Satz.", "Mein Satz."])
    assert_accessible(page)
    dialog.get_by_role("button", name="Keep both").click()
    expect(field(page, 4)).to_have_text("Mein Satz. Ihr Satz.")
    wait_until_saved(page)


def find_and_scroll(page):
    expect(page.locator("#confirmed")).to_contain_text("of 1,200")
    press(page, "Control+End")
    expect(field(page, 1200)).to_be_in_viewport()
    type_over(page, ARABIC)
    expect(field(page, 1200)).to_have_css("direction", "rtl")
    page.locator(".sheet").evaluate("sheet => sheet.scrollTo(0, 0)")
    expect(target(page, 2)).to_have_text(MARKUP)
    as_arabic = "text => (text.lang = 'ar') && getComputedStyle(text).direction"
    assert target(page, 2).evaluate(as_arabic) == "rtl"
    page.keyboard.type(".")
    assert page.locator(".segment").count() < 60
    wait_until_saved(page)
    page.get_by_label("State").select_option("Edited")
    expect(page.locator(".segment .position")).to_have_text(["3", "4", "1200"])
    page.get_by_label("Find in this document").fill("IŞIĞA")
    expect(page.locator(".segment .position")).to_have_text(["3"])


def test_nothing_typed_is_broken_or_lost(start, open_page, assert_accessible, tmp_path):
    page = open_page(server := start())
    (tmp_path / "paper.xlf").write_text(PAPER, encoding="utf-8")
    upload(page, tmp_path / "paper.xlf")
    keep_tags_whole(page)
    outlast_a_lost_connection_and_a_restart(page, server, start)
    settle_a_conflict(page, open_page(server), assert_accessible)
    find_and_scroll(page)
    units = open_document(download(page, tmp_path)).units
    assert [(str(unit.target), unit.status) for unit in (*units[:4], units[-1])] == [
        ("drei <g0>vier</g0><x1/>", "confirmed"),
        (MARKUP, "confirmed"),
        (SCRIPTS, "draft"),
        ("Mein Satz. Ihr Satz.", "draft"),
        (f"{ARABIC}.", "draft"),
    ]
    assert units[1].target.tags == []
