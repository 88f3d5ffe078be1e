"""Putting the plugin where OmegaT looks for it, with a note of how to start this server."""

import json
import os
import sys
from pathlib import Path

from pydantic import BaseModel, Field

from server.settings import Settings
from tmx.atomic import replacing

JAR = Path(__file__).with_name("tashih.jar")

_CONFIG_FOLDERS = {"darwin": "Library/Preferences/OmegaT", "win32": "AppData/Roaming/OmegaT"}
# What says where the data and the models are. OmegaT is seldom started from the shell that sets them.
_REMEMBERED = ("TASHIH_", "HF_HOME", "HF_HUB_", "HF_ENDPOINT")
_LAUNCH_FILE = "launch.json"


class Launch(BaseModel):
    """How the plugin starts the server."""

    command: list[str] = Field(min_length=1)
    environment: dict[str, str]


def config_folder(platform: str = sys.platform) -> Path:
    """OmegaT reads neither %APPDATA% nor XDG_CONFIG_HOME."""
    return Path.home() / _CONFIG_FOLDERS.get(platform, ".omegat")


def installed_jar(config: Path) -> Path:
    return config / "plugins" / JAR.name


def own_folder(config: Path) -> Path:
    return config / "tashih"


def recorded_launch(config: Path) -> Launch | None:
    """Of the last installation. Installing again is also how a damaged note is mended."""
    try:
        return Launch.model_validate_json((own_folder(config) / _LAUNCH_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def install_plugin(config: Path, settings: Settings) -> Path:
    """Gives the jar's new place. The outbox and the translator's settings are left as they are."""
    own, jar = own_folder(config), installed_jar(config)
    jar.parent.mkdir(parents=True, exist_ok=True)
    own.mkdir(mode=0o700, exist_ok=True)
    # Windows cannot replace a jar that a running OmegaT holds open.
    if not jar.exists() or jar.read_bytes() != JAR.read_bytes():
        with replacing(jar) as stream:
            stream.write(JAR.read_bytes())
    # It may hold a database's password.
    with replacing(own / _LAUNCH_FILE, mode=0o600) as stream:
        stream.write(json.dumps(_launch(settings).model_dump(), indent=2).encode())
    return jar


def _launch(settings: Settings) -> Launch:
    environment = {name: value for name, value in os.environ.items() if name.startswith(_REMEMBERED)}
    environment.pop("TASHIH_MODEL", None)
    environment |= {
        "TASHIH_HOME": str(settings.home.absolute()),
        "TASHIH_CACHE": str(settings.cache.absolute()),
    }
    if model := settings.model:
        folder = Path(model).expanduser()
        environment["TASHIH_MODEL"] = str(folder.absolute()) if folder.is_dir() else model
    command = [sys.executable, "-P", "-X", "utf8", "-m", "server", "serve", "--port", "0", "--attached"]
    return Launch(command=command, environment=environment)
