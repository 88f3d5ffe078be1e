"""A `tashih` command in a process of its own, which can be caught at any step of its work.

A step is an SQL statement, a commit, the end of a transaction, or an operation on a file. They are heard
through SQLAlchemy's events and Python's audit events, so Tashih runs as it is. The process reports when it
begins the chosen step, and waits before the next one. So a blow always falls between the two, often within
the database's own code, however busy the machine is.
"""

import ctypes
import multiprocessing
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, Pool, event

from server.cli.main import main

_PATIENCE_SECONDS = 300
_WRITING = "BEGIN IMMEDIATE", "SET LOCAL lock_timeout", "VACUUM"
_FILE_EVENTS = {"open", "os.rename", "os.remove", "shutil.rmtree"}
_WORKING_THREADS = "MainThread", "waitress", "worker"

# Forking from a process that has done the imports saves seconds at each start.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [
        __name__,
        *(f"server.cli.{name}" for name in ("serve", "worker", "learn", "memory", "restore")),
        *("alembic.command", "psycopg", "sqlalchemy.dialects.postgresql", "sacrebleu"),
    ]
)


class Count(ctypes.Structure):
    """In shared memory, so that it outlives a kill."""

    _fields_ = (
        ("armed", ctypes.c_bool),
        ("steps", ctypes.c_int),
        ("open_writes", ctypes.c_int),
        # By step: whether it begins or ends a change on disk.
        ("decisive", ctypes.c_bool * 100_000),
    )


def until(condition: Callable[[], object], what: str, every: float = 0.05) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(every)


class Victim:
    def __init__(
        self,
        folder: Path,
        environment: Mapping[str, str],
        arguments: list[str],
        caught_at: int = 0,
        armed: bool = True,
        before: Callable[[], object] | None = None,
    ) -> None:
        """Until it is `armed`, no step counts. `before` runs first in the new process."""
        self.count = _processes.RawValue(Count, armed)
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self._pipe, theirs = _processes.Pipe()
        trap = _Trap(self.count, theirs, caught_at, str(folder))
        self.process = _processes.Process(
            target=_run, args=(trap, dict(environment), arguments, self._output.name, before)
        )
        self.process.start()
        # Several threads ask for its status, which the fork server tells only once.
        self._asking = threading.Lock()
        self._theirs = theirs

    @property
    def printed(self) -> str:
        return Path(self._output.name).read_text()

    @property
    def status(self) -> int | None:
        with self._asking:
            return self.process.exitcode

    def is_caught(self) -> bool:
        return self._pipe.poll(0.05)

    def release(self) -> None:
        self._pipe.send(None)

    def wait(self) -> int | None:
        until(lambda: self.status is not None, "a process to end")
        return self.status

    def stop(self) -> int | None:
        if self.status is None:
            self.process.terminate()
        return self.wait()

    def kill(self) -> None:
        if self.status is None:
            self.process.kill()
        self.wait()

    def address(self) -> str | None:
        """Of a server, once it listens. None if it has ended instead."""
        until(lambda: "Listening on" in self.printed or self.status is not None, "a server to start")
        return next(iter(self.printed.partition("Listening on http://")[2].split()), None)


class _Trap:
    def __init__(self, count: Any, pipe: Connection, caught_at: int, folder: str) -> None:
        self._count, self._pipe, self._caught_at, self.folder = count, pipe, caught_at, folder

    def set(self) -> None:
        self._turn, self._writing = threading.RLock(), set()
        event.listen(Engine, "before_cursor_execute", self._on_statement)
        event.listen(Engine, "commit", lambda connection: self._step(threading.get_ident() in self._writing))
        event.listen(Pool, "checkin", self._on_end)
        sys.addaudithook(self._on_audit)

    def _on_statement(self, _connection: object, _cursor: object, statement: str, *_: object) -> None:
        begins = statement.startswith(_WRITING)
        self._step(begins)
        if begins:
            self._writing.add(threading.get_ident())
            self._count.open_writes = len(self._writing)

    def _on_end(self, *_: object) -> None:
        wrote = threading.get_ident() in self._writing
        self._writing.discard(threading.get_ident())
        self._count.open_writes = len(self._writing)
        self._step(wrote)

    def _on_audit(self, name: str, arguments: tuple[Any, ...]) -> None:
        if name in _FILE_EVENTS:
            path = str(arguments[0])
            # Opening a folder for writing makes a file without a name, as locking may.
            changes = name != "open" or (arguments[2] & (os.O_WRONLY | os.O_RDWR) and not Path(path).is_dir())
            if changes and path.startswith(self.folder) and not path.endswith(".lock"):
                self._step(True)

    def _step(self, is_decisive: bool) -> None:
        """The count begins with the first change. While one thread waits, so does any other that steps."""
        count = self._count
        with self._turn:
            if count.armed and (is_decisive or count.steps):
                if not threading.current_thread().name.startswith(_WORKING_THREADS):
                    return
                count.steps += 1
                count.decisive[count.steps] = is_decisive
                if count.steps == self._caught_at:
                    self._pipe.send(None)
                elif self._caught_at and count.steps == self._caught_at + 1:
                    self._pipe.recv()


def _run(
    trap: _Trap,
    environment: dict[str, str],
    arguments: list[str],
    output: str,
    before: Callable[[], object] | None,
) -> None:
    log = os.open(output, os.O_WRONLY | os.O_APPEND)
    for stream in 1, 2:
        os.dup2(log, stream)
    os.chdir(trap.folder)
    os.environ.update(environment)
    sys.argv = ["tashih", *arguments]
    if before:
        before()
    trap.set()
    main()
