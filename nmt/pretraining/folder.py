"""The folder that a run writes. It is a model once it has a config.json, which comes last."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from nmt.errors import ModelError

CONFIG_FILE, WEIGHTS_FILE, RECORD_FILE = "config.json", "model.safetensors", "training.json"
CHECKPOINT_FILE, PLOT_FILE, GENERATION_FILE = "checkpoint.pt", "loss.svg", "generation_config.json"
_PARTIAL_FILE, _LOCK_FILE = ".partial", ".lock"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    @property
    def record(self) -> dict[str, Any]:
        try:
            return json.loads((self.path / RECORD_FILE).read_bytes())
        except ValueError as error:
            raise ModelError(f"{self.path / RECORD_FILE} is damaged: {error}") from error

    def check_is_for(self, settings: Mapping[str, Any]) -> None:
        """Refuses a folder in which anything but this same run would be overwritten."""
        if not self.has(RECORD_FILE):
            if any(not file.name.startswith(".") for file in self.path.glob("*")):
                raise ModelError(f"{self.path} is not empty: give -o a new folder")
        elif self.has(CONFIG_FILE) or self.has(CHECKPOINT_FILE):
            earlier = self.record["settings"]
            if others := [name for name, value in settings.items() if earlier.get(name) != value]:
                raise ModelError(
                    f"{self.path} holds a run with another {' and '.join(others)}: "
                    f"repeat that run's command, or give -o a new folder"
                )

    @contextmanager
    def held(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / _LOCK_FILE, timeout=0):
                yield
        except Timeout:
            raise ModelError(f"another run is writing to {self.path}") from None

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """Under one temporary name, so that kills leave no pile of half-written checkpoints."""
        with (self.path / _PARTIAL_FILE).open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        (self.path / _PARTIAL_FILE).replace(self.path / name)

    def write(self, name: str, content: bytes | Mapping[str, Any]) -> None:
        with self.writing(name) as stream:
            stream.write(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())
