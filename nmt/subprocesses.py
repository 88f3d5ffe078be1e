"""Work that runs in a process of its own, so that its memory, and torch's, is given back when it ends.

The child prints a line for each step, and ends with the cause on standard error if it fails.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

_OWN_GROUP_ON_WINDOWS = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


class ChildFailed(Exception):
    """The message is the cause, in one line."""


class Child:
    """`python -m MODULE ARGUMENT...`, which first reads all that it is `given`. Its lines must be read."""

    def __init__(
        self,
        *command: str,
        environment: Mapping[str, str] | None = None,
        own_session: bool = False,
        given: str = "",
    ) -> None:
        self._errors = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
            errors="replace",
            env=environment,
            start_new_session=own_session,
            creationflags=_OWN_GROUP_ON_WINDOWS * own_session,
        )
        self.pid = self._process.pid
        assert self._process.stdin
        # If it has ended already, `lines` says why.
        with suppress(OSError), self._process.stdin as stream:
            stream.write(given)

    def lines(self) -> Iterator[str]:
        with self._errors as errors:
            with self._process as process:
                yield from map(str.strip, process.stdout or ())
            errors.seek(0)
            if process.returncode:
                cause = errors.read().strip().rpartition("\n")[2] if process.returncode == 1 else ""
                raise ChildFailed(cause or "its process was killed")


def run_child(work: Callable[..., object]) -> None:
    """A child's main program. `work` is given the arguments."""
    try:
        work(*sys.argv[1:])
    except Exception as error:
        sys.exit(cause_of(error))


def cause_of(error: Exception) -> str:
    """In one line."""
    cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).strip().partition("\n")[0]
    return cause or type(error).__name__
