"""The local owner's token."""

import hmac
import secrets
from pathlib import Path

from filelock import FileLock

from tmx.atomic import replacing

TOKEN_FILE = "token"


def owner_token(home: Path) -> str:
    """The token under `home`, made at the first call in a file that only its owner can read."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / TOKEN_FILE
    with FileLock(home / "token.lock"):
        token = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.exists() else ""
        if not token:
            token = secrets.token_hex(32)
            with replacing(path, mode=0o600) as stream:
                stream.write(f"{token}\n".encode())
    return token


def is_token(offered: str, token: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), token.encode())


def proof_of(token: str, address: str, challenge: str) -> str:
    """Shows that the server at `address` knows the token. Relayed to another address, it is wrong."""
    return hmac.new(token.encode(), f"tashih {address} {challenge}".encode(), "sha256").hexdigest()


def metrics_token(token: str) -> str:
    """For a monitor, which should be able to read no text."""
    return hmac.new(token.encode(), b"metrics", "sha256").hexdigest()
