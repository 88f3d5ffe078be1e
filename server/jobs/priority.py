"""Keeping a job out of the translators' way."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from server.announcement import is_served


def lower_priority(pid: int) -> None:
    """The process, which has a session of its own, and those that it starts get only time that is spare."""
    # It may have ended already, and some containers forbid even this.
    with suppress(psutil.Error, OSError):
        for process in _with_descendants(pid):
            process.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        if sys.platform == "linux":
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
            # Linux may share the processor among sessions first, and weigh processes only within each.
            Path(f"/proc/{pid}/autogroup").write_bytes(b"19")


def give_way_to_server(home: Path) -> None:
    """For a command that will keep every core busy. Threads that it starts afterwards are as modest."""
    if is_served(home):
        with suppress(psutil.Error, OSError):
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def kill_with_descendants(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in _with_descendants(pid):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _with_descendants(pid: int) -> list[psutil.Process]:
    """On Windows a virtual environment's python.exe only starts the real one."""
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]
