"""What can befall a process. A trouble lasts as long as its block."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

from benchmarks.faults.victim import Victim
from benchmarks.postgres import Postgres


@contextmanager
def kill(victim: Victim, _draw: Random) -> Iterator[None]:
    victim.kill()
    yield


@contextmanager
def restart(postgres: Postgres, mode: str, _victim: Victim, draw: Random) -> Iterator[None]:
    """Half of the time it is back before the process goes on, which then finds only its connections gone."""
    postgres.stop(mode)
    if is_back := draw.random() < 0.5:
        postgres.start()
    try:
        yield
    finally:
        if not is_back:
            postgres.start()


@contextmanager
def full(disk: Path, *_: object, room: int = 0) -> Iterator[None]:
    assert disk.is_mount(), "only a `small_disk` may be filled"
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as stream:
        with suppress(OSError):
            while stream.write(bytes(1 << 20)):
                pass
        stream.truncate(stream.tell() - room)
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def small_disk(megabytes: int = 32) -> Iterator[Path]:
    """Raises OSError where a tmpfs cannot be mounted, as without root."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        if (mounting := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise OSError(mounting.stderr.strip())
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
