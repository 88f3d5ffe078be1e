"""Running the real OmegaT on a display of its own, and typing into it."""

import json
import os
import signal
import subprocess
import time
from collections import defaultdict
from contextlib import contextmanager, suppress

from plugins.omegat.build import OMEGAT

PATIENCE_SECONDS = 240
PREFERENCES = {
    "wf_noSourceText": "true",
    "wf_allowTransEqualToSrc": "true",
    "project_files_show_on_load": "false",
    "ac_show_suggestions_automatically": "true",
    "team_Author": "Ayşe Işık",
    **{"screen_x": 0, "screen_y": 0, "screen_width": 1000, "screen_height": 620},
}


def until(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)
    return found


@contextmanager
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def elements(fields):
    return "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_preferences(config):
    body = f'<omegat><preference version="1.0">{elements(PREFERENCES)}</preference></omegat>'
    write(config / "omegat.prefs", f'<?xml version="1.0" encoding="UTF-8" ?>\n{body}')


def write_project(folder, paragraphs):
    """English to German, from one HTML file."""
    for name in ("target", "tm", "glossary", "dictionary", "omegat"):
        (folder / name).mkdir(parents=True)
    places = ("source_dir", "target_dir", "tm_dir", "glossary_dir", "glossary_file", "dictionary_dir")
    fields = {
        **dict.fromkeys(places, "__DEFAULT__"),
        **{"source_lang": "EN-US", "target_lang": "DE-AT"},
        **dict.fromkeys(("source_tok", "target_tok"), "org.omegat.tokenizer.DefaultTokenizer"),
        **dict.fromkeys(("sentence_seg", "support_default_translations"), "true"),
    }
    write(folder / "omegat.project", f'<omegat><project version="1.0">{elements(fields)}</project></omegat>')
    body = "".join(f"<p>{paragraph}</p>\n" for paragraph in paragraphs)
    write(folder / "source" / "paper.html", f"<html><body>\n{body}</body></html>\n")


class OmegaT:
    def __init__(self, screen, user_home, project, language):
        self._probe, self._log = user_home / "screen.json", user_home / "console.log"
        self._probe.unlink(missing_ok=True)
        self._environment = {**os.environ, "DISPLAY": screen, "LC_ALL": "C.UTF-8"}
        # As when it is started from the desktop: the plugin must know these from its installation.
        for name in ("TASHIH_HOME", "TASHIH_CACHE"):
            del self._environment[name]
        properties = [f"-Duser.home={user_home}", f"-Duser.language={language}", f"-Dprobe={self._probe}"]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", *properties, "-jar", OMEGAT, project],
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def screen(self):
        assert self.process.poll() is None, self.log
        return defaultdict(str, json.loads(self._probe.read_bytes()) if self._probe.exists() else {})

    def wait(self, condition):
        """Gives the screen that meets it."""
        return until(
            lambda: condition(now := self.screen()) and now, lambda: f"{self.screen()}\n{self.log[-1000:]}"
        )

    def suggestion(self, segment):
        return self.wait(lambda now: now["segment"] == segment and now["pane"] and now["editing"])["pane"]

    def press(self, *keys):
        self._xdotool("key", *keys)

    def type(self, text):
        self._xdotool("type", "--delay", "5", text)

    def click(self, label, to_the_right=0):
        x, y = self.wait(lambda now: label in now["places"])["places"][label]
        self._xdotool("mousemove", x + to_the_right, y, "click", 1)

    def back_to_editor(self, closing):
        """Once the window with that label has gone. No window manager is there to hand back the keys."""
        self.wait(lambda now: closing not in now["places"])
        self.wait(lambda now: now["editing"] or self._xdotool("mousemove", 30, 400, "click", 1, "sleep", 0.6))

    def insert_suggestion(self, segment):
        shown = self.suggestion(segment)
        self.press("ctrl+m")
        self.wait(lambda now: now["target"] == shown)
        return shown

    def replace(self, old, new):
        """With the arrow keys, in the open segment, whose caret is at its end."""
        text = self.screen()["target"]
        self.press(*["Left"] * (len(text) - text.index(old) - len(old)), *["BackSpace"] * len(old))
        self.type(new)
        self.wait(lambda now: now["target"] == text.replace(old, new, 1))

    def kill(self):
        """With any server that it has started."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)
