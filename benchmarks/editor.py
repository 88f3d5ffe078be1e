"""Times the web editor on a large file, in Chromium, while the real model fills it.

The segments are sentences of newstest2014, numbered so that none repeats.
Run with `python -m benchmarks.editor DATA [--segments 20000] [--files empty.xlf messages.po]`.
"""

import re
import shutil
import statistics
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.data import arguments, news
from benchmarks.files import write_file
from benchmarks.serving import scratch_home, serving, spread, tashih

_NAMES = ["empty.xlf", "pre-filled.xlf", "trados.sdlxliff", "messages.po", "paper.docx", "paper.md"]
_CONFIRMATIONS, _FRAMES, _PIXELS_A_FRAME = 20, 180, 60

_SCROLL = """async ([frames, pixels]) => {
    const sheet = document.querySelector(".sheet"), times = [];
    let blank = 0;
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        const { x, y, height } = sheet.getBoundingClientRect();
        blank += !document.elementFromPoint(x + 200, y + height / 2).closest(".segment:not([aria-busy])");
        sheet.scrollTop += pixels;
    }
    return [times.slice(1).map((time, index) => (time - times[index]) / 1000), blank];
}"""
_WATCH_CONFIRMING = """() => {
    window.confirming = new Promise((resolve) => addEventListener("keydown", async function timed(event) {
        if (event.key !== "Enter") return;
        removeEventListener("keydown", timed);
        const saving = document.getElementById("saving");
        const stored = new Promise((done) => new MutationObserver(
            () => saving.textContent === "Saved" && done(performance.now())
        ).observe(saving, { childList: true }));
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        resolve([performance.now(), await stored].map((time) => (time - event.timeStamp) / 1000));
    }));
}"""


def time_upload(page: Page, address: str, path: Path) -> str:
    page.goto(f"{address}/documents")
    page.get_by_label("Languages").fill("en-de")
    began = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    page.locator(".field:focus").wait_for()
    page.keyboard.insert_text("¶")
    assert "¶" in page.locator(".field").inner_text()
    editable = time.perf_counter() - began
    page.locator("#filled", has_not_text="Reading").wait_for(state="attached")
    return f"editable after {editable:.2f} s, all read after {time.perf_counter() - began:.1f} s"


def time_confirming(page: Page, targets: list[str]) -> str:
    shown, stored = [], []
    for target in targets:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(target)
        page.locator("#saving", has_text="Saved").wait_for()
        page.evaluate(_WATCH_CONFIRMING)
        page.keyboard.press("Control+Enter")
        painted, saved = page.evaluate("confirming")
        shown.append(painted)
        stored.append(saved)
    return f"the next segment is painted: {spread(shown)}; on disk: {spread(stored)}"


def time_scrolling(page: Page) -> str:
    page.evaluate(
        "document.querySelector('.sheet').scrollTop = document.getElementById('segments').offsetHeight / 2"
    )
    page.evaluate("new Promise(requestAnimationFrame)")
    page.locator(".segment[aria-busy]").first.wait_for(state="detached")
    frames, blank = page.evaluate(_SCROLL, [_FRAMES, _PIXELS_A_FRAME])
    rate = 1 / statistics.fmean(frames)
    return f"{rate:.0f} frames a second, {spread(frames)}; {blank} of {_FRAMES} lack text"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--segments", type=int, default=20_000)
    parser.add_argument("--files", nargs="+", choices=_NAMES, default=_NAMES)
    options = parser.parse_args()
    sentences = [[re.sub(r'[<>&"\\]', "", text) for text in side] for side in news(options.data, 2000)]
    repeated = islice(cycle(zip(*sentences, strict=True)), options.segments)
    pairs = [(f"({n}) {source}", f"({n}) {target}") for n, (source, target) in enumerate(repeated, 1)]
    with scratch_home(), TemporaryDirectory() as folder, serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in options.files:
            write_file(path := Path(folder, name), pairs)
            # A browser of its own, so that no script is cached.
            with browser.new_context(viewport={"width": 1400, "height": 850}) as context:
                context.set_default_timeout(300_000)
                page = context.new_page()
                page.goto(tashih("token", "--link", server.address).strip())
                print(f"{name}: {time_upload(page, server.address, path)}", flush=True)
                if name == options.files[0]:
                    print(
                        "  confirming:", time_confirming(page, [text for _, text in pairs[:_CONFIRMATIONS]])
                    )
                    print("  scrolling:", time_scrolling(page), flush=True)
                page.goto(f"{server.address}/documents")
                page.get_by_role("button", name="Remove").click()
                page.get_by_role("button", name="Forget everything").click()
                page.get_by_text("No documents yet").wait_for()


if __name__ == "__main__":
    main()
