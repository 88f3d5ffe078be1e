"""Windows's rule, on any system: a file that is open or mapped can be neither renamed nor deleted."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

_watchers = []


def _audit(event, arguments):
    if _watchers and event in ("os.rename", "os.remove", "shutil.rmtree"):
        # On Windows tempfile has another way to make a file without a name.
        if event == "os.remove" and sys._getframe(1).f_globals["__name__"] == "tempfile":
            return
        process = psutil.Process()
        held = {file.path for file in (*process.open_files(), *process.memory_maps())}
        for path in arguments[: 1 + (event == "os.rename")]:
            whole = os.path.realpath(os.fsdecode(path))
            if Path(whole).suffix != ".lock" and any(f"{name}/".startswith(f"{whole}/") for name in held):
                _watchers[-1](f"{event} {whole}")


sys.addaudithook(_audit)


@contextmanager
def watching(report):
    """`report` is called for what Windows would have refused this process."""
    _watchers.append(report)
    try:
        yield
    finally:
        _watchers.pop()
