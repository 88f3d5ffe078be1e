"""Where state is kept, from the environment."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import platformdirs

from tmx.errors import InputError


@dataclass(frozen=True)
class Settings:
    home: Path
    cache: Path
    database_url: str | None = None
    """None means SQLite under `home`."""
    model: str | None = None
    """Serves every pair, instead of their defaults."""
    device: str = "auto"
    tuned_mb: int = 1500
    """The memory that loaded tuned models may take together."""
    tuned_folder: Path | None = None
    """Where several machines share their tuned models."""

    @property
    def tuned_models(self) -> Path:
        return self.tuned_folder or self.home / "models"

    def as_environment(self) -> dict[str, str]:
        """For a process that is to have the same settings."""
        return {f"TASHIH_{name.upper()}": str(value or "") for name, value in asdict(self).items()}

    @classmethod
    def from_environment(cls, model: str | None = None) -> Self:
        """`model` goes before the environment's."""
        folders = platformdirs.PlatformDirs("tashih", appauthor=False)
        shared = os.environ.get("TASHIH_TUNED_FOLDER")
        return cls(
            home=Path(os.environ.get("TASHIH_HOME") or folders.user_data_dir).expanduser(),
            cache=Path(os.environ.get("TASHIH_CACHE") or folders.user_cache_dir).expanduser(),
            database_url=os.environ.get("TASHIH_DATABASE_URL") or None,
            model=model or os.environ.get("TASHIH_MODEL") or None,
            device=os.environ.get("TASHIH_DEVICE", "").lower() or "auto",
            tuned_mb=_megabytes("TASHIH_TUNED_MB") or cls.tuned_mb,
            tuned_folder=Path(shared).expanduser() if shared else None,
        )


def _megabytes(variable: str) -> int:
    text = os.environ.get(variable) or "0"
    if not text.isdecimal():
        raise InputError(f"{variable} is a number of megabytes, such as 4000, and not {text!r}")
    return int(text)
