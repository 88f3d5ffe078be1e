"""The local owner's token."""

import secrets
from pathlib import Path

from filelock import FileLock

from tmx.atomic import replacing


def owner_token(home: Path) -> str:
    """The token under `home`, made at the first call in a file that only its owner can read."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / "token"
    with FileLock(home / "token.lock"):
        token = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.exists() else ""
        if not token:
            token = secrets.token_hex(32)
            with replacing(path, mode=0o600) as stream:
                stream.write(f"{token}\n".encode())
    return token
