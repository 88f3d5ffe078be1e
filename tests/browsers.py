"""Real Chromium on the real server. Import the fixtures that a test file uses, and those that they use."""

import shutil
import subprocess
import tarfile

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

AXE = "axe-core@4.10.3"
PATIENCE_MS = 120_000
"""A first suggestion waits for the model to compile."""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a browser of its own on a server, signed in as the owner unless `signed_in` is false.

    The test fails if a script threw, or the page broke its content security policy or asked another site.
    """
    contexts, faults = [], []

    def open_on(server, signed_in=True, **options):
        origin = f"http://{server.address}"
        options = {"viewport": {"width": 1400, "height": 850}, **options}
        contexts.append(context := browser.new_context(base_url=origin, **options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: faults.append(event.error.stack))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        context.on("request", lambda request: origin in request.url or faults.append(request.url))
        page = context.new_page()
        if signed_in:
            page.goto(server.sign_in_link())
        return page

    yield open_on
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def assert_accessible(model_cache):
    """Fails on a serious or critical finding of axe-core, in the light scheme or the dark."""
    folder = model_cache / AXE
    with FileLock(f"{folder}.lock"):
        if not list(folder.glob("*.tgz")):
            if not (npm := shutil.which("npm")):
                pytest.skip("npm, which fetches axe-core, is not installed")
            folder.mkdir(exist_ok=True)
            subprocess.run([npm, "pack", "--silent", AXE], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        script = package.extractfile("package/axe.min.js").read().decode()

    def check(page):
        page.evaluate(script)
        for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            page.emulate_media(color_scheme=scheme)
            # One that is under way keeps the other scheme's colours.
            page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
            options = {"resultTypes": ["violations"], "preload": False, **rules}
            found = page.evaluate("async options => (await axe.run(options)).violations", options)
            serious = [
                (scheme, rule["id"], [node["html"] for node in rule["nodes"]])
                for rule in found
                if rule["impact"] in ("serious", "critical")
            ]
            assert serious == []

    return check
