"""The real OmegaT against the real server. The corrections are simulated."""

import json
import os
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from lang.codes import Pair
from nmt.metrics.ter import count_edits
from plugins.omegat.build import OMEGAT, compile_java, write_jar
from server.omegat.install import JAR
from server.settings import Settings
from server.workspace import Workspace
from tests.memory_helpers import tmx
from tests.omegat_driver import (
    PATIENCE_SECONDS,
    OmegaT,
    display,
    until,
    write,
    write_preferences,
    write_project,
)
from tmx.store.memories import Memory, stored_memories
from tmx.store.totals import entries_with_files

pytest_plugins = ["tests.servers"]

PAPER = [
    "The questionnaire was sent to all teachers.",
    "The <b>questionnaire</b> was sent to all parents.",
    "Kaya and Demir 2019",
    "The children read a book.",
    "The results are shown in the table.",
]
MEMORY = Memory(Pair("en", "de"), "IŞIK dergisi")


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    compile_java([Path(__file__).with_name("probe")], folder, [OMEGAT, JAR])
    write_jar(folder / "probe.jar", folder, {"OmegaT-Plugins": "Probe"})
    return folder / "probe.jar"


@pytest.fixture
def user(tmp_path, tashih, probe):
    """A home folder with the plugin installed, and a project."""
    folder = tmp_path / "Ayşe Işık"
    tashih("omegat", "install", "--model", "google-t5/t5-small", env={**os.environ, "HOME": str(folder)})
    (folder / ".omegat/plugins/probe.jar").write_bytes(probe.read_bytes())
    write_preferences(folder / ".omegat")
    write_project(folder / MEMORY.name, PAPER)
    return folder


@pytest.fixture
def omegat(user):
    with ExitStack() as stack:
        screen = stack.enter_context(display())

        def run(language):
            started = OmegaT(screen, user, user / MEMORY.name, language)
            stack.callback(started.kill)
            return started

        yield run


@pytest.fixture
def stored(home):
    """Waits for so many entries, and gives them in the order in which they were stored."""

    def entries():
        return [entry for entry, *_ in entries_with_files(workspace.store, MEMORY)]

    with closing(Workspace(Settings.from_environment())) as workspace:
        yield lambda count: until(lambda: len(entries()) >= count, entries) and entries()
        assert stored_memories(workspace.store) == [MEMORY]


def choose_a_new_memory(editor):
    editor.wait(lambda now: now["dialog"] == "Tashih: choose a memory" and now["pane"])
    editor.wait(lambda now: "nothing is learned" in now["status"])
    editor.press("Return")
    editor.wait(lambda now: now["status"].endswith(", learning"))
    editor.back_to_editor("Not now")


def assert_corrected(entry, shown):
    assert (str(entry.start.target), entry.start.engine) == (shown, "google-t5/t5-small")
    assert str(entry.target) == shown.replace("Fragebogen", "Erhebungsbogen")
    assert entry.effort.edits == count_edits(shown, entry.target.text).edits == 1
    assert (entry.author, entry.document) == ("Ayşe Işık", "IŞIK dergisi/paper.html")
    assert (entry.source_tag, entry.target_tag) == ("en-US", "de-AT")
    assert entry.place
    assert entry.seconds > 0


def test_a_sitting(start, omegat, user, stored):
    write(user / MEMORY.name / "glossary/glossary.txt", "book\tHeft\n")
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>Gut.</seg></tuv></tu>'
    for name, source in ("old.tmx", "Fine."), ("mt/raw.tmx", "Good."), ("penalty-30/poor.tmx", "Well."):
        write(user / MEMORY.name / "tm" / name, tmx(unit.format(source), header='srclang="en"'))
    start("--pair", "en-de")
    editor = omegat("en")
    choose_a_new_memory(editor)

    shown = editor.insert_suggestion(1)
    editor.replace("Fragebogen", "Erhebungsbogen")
    editor.press("Return")
    assert "<b0>Erhebungsbogen</b0>" in editor.insert_suggestion(2)
    assert_corrected(stored(1)[0], shown)

    editor.press("Return")
    assert stored(2)[1].effort.edits == 0
    editor.wait(lambda now: now["status"].endswith("TER 0 last segment, 6 this sitting"))

    editor.suggestion(3)
    editor.press("ctrl+shift+r")
    editor.wait(lambda now: now["target"] == PAPER[2])
    editor.press("Return")
    assert "Heft" in editor.suggestion(4)

    editor.type("Alle Kinder ")
    ending = editor.wait(lambda now: now["target"] == "Alle Kinder " and now["completion"])["completion"]
    editor.press("Return")
    editor.wait(lambda now: now["target"] == f"Alle Kinder {ending}" and not now["completion"])
    editor.press("Return")
    assert [entry.source.text for entry in stored(3)[2:]] == [PAPER[3]]

    editor.suggestion(5)
    editor.click("Tools")
    editor.click("Send Translations to Tashih…")
    editor.click("Send")
    report = "This project's translations: 0 added, 3 known\ntm/old.tmx: 1 added"
    editor.wait(lambda now: report in now["texts"])
    editor.click("Close")
    editor.back_to_editor("Send")

    editor.click(editor.screen()["status"])
    editor.click("Test connection")
    editor.wait(lambda now: "The server answers, and accepts the token." in now["texts"])
    editor.click("Cancel")
    editor.back_to_editor("Cancel")

    editor.press("ctrl+k")
    editor.wait(lambda now: "Replace All" in now["places"] and not now["editing"])
    for label, text in ("Search for:", "Erhebungsbogen"), ("Replace with:", "Testbogen"):
        editor.click(label, to_the_right=200)
        editor.type(text)
        editor.wait(lambda now, text=text: text in now["texts"])
    editor.click("Search")
    editor.wait(lambda now: sum("Erhebungsbogen wurde" in text for text in now["texts"]) > 1)
    editor.click("Replace All")
    editor.click("Yes")
    editor.wait(lambda now: any("Testbogen wurde" in text for text in now["texts"]))
    editor.click("Close")
    editor.back_to_editor("Replace All")
    editor.press("ctrl+s")
    replaced = stored(6)[4:]
    assert [("Testbogen" in entry.target.text, entry.effort) for entry in replaced] == [(True, None)] * 2


def test_in_turkish_through_an_outage_and_a_kill(start, omegat, user, stored, home):
    settings, outbox = user / ".omegat/tashih/settings.json", user / ".omegat/tashih/outbox"
    write(settings, json.dumps({"start": False}))
    server = start("--pair", "en-de")
    editor = omegat("tr")
    choose_a_new_memory(editor)
    shown = editor.insert_suggestion(1)

    server.process.kill()
    server.process.wait()
    editor.replace("Fragebogen", "Erhebungsbogen")
    editor.press("Return")
    screen = editor.wait(lambda now: now["segment"] == 2 and "1 edit kept" in now["status"])
    assert not screen["pane"]
    assert not screen["dialog"]
    assert editor.log.count("Tashih: The server") == 1
    editor.kill()

    # As if OmegaT had also died once between the server's answer and the removal of the file.
    (letter,) = outbox.glob("*.json")
    letter.with_name(f"{letter.stem}-again.json").write_bytes(letter.read_bytes())
    settings.unlink()
    editor = omegat("tr")
    assert "Erhebungsbogen" in editor.suggestion(1)
    editor.press("Return")
    assert "<b0>Erhebungsbogen</b0>" in editor.suggestion(2)
    until(lambda: not list(outbox.glob("*.json")))
    (entry,) = stored(1)
    assert_corrected(entry, shown)

    editor.press("ctrl+q")
    assert editor.process.wait(PATIENCE_SECONDS) == 0
    until(lambda: not list((home / "servers").iterdir()))
