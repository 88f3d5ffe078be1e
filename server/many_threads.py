"""Fitting the process to a server's many threads."""

import ctypes
import sys

from nmt.models.loading import usable_cores

_SWITCH_SECONDS = 0.0005
_M_ARENA_MAX = -8


def expect_many_threads() -> None:
    """Before any is started."""
    # A search lets go of the interpreter hundreds of times, and a busy thread would keep it 5 ms each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # glibc keeps eight heaps a core, and each grows to the most that any of its threads has needed.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, min(usable_cores(), 4))
