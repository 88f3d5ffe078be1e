"""The token, the servers that are running, and the OmegaT plugin."""

import json
import os
import secrets
import urllib.request
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path

from server.announcement import served_at
from server.doctor.finding import Finding
from server.omegat.install import JAR, installed_jar, own_folder, recorded_launch
from server.settings import Settings
from server.tokens import TOKEN_FILE, owner_token, proof_of

_INSTALL = "Close OmegaT, and run `tashih omegat install`."


def check_token(home: Path) -> Iterator[Finding]:
    file = home / TOKEN_FILE
    try:
        token = owner_token(home)
    except OSError as error:
        yield Finding(f"{file}: {error.strerror}", "Run Tashih as the user who owns that folder.")
        return
    if os.name == "posix" and file.stat().st_mode & 0o077:
        yield Finding(
            f"others may read {file}", "Delete it, so that a new one is made, and restart the server."
        )
    else:
        yield Finding(f"it is in {file}")
    for address in served_at(home):
        yield _check_server(address, token)


def _check_server(address: str, token: str) -> Finding:
    challenge, restart = secrets.token_hex(16), "Stop that server and start it again."
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with without_proxy.open(f"{address}/api/v1/health?challenge={challenge}", timeout=10) as answer:
            proof = json.load(answer).get("proof")
    except (OSError, ValueError, HTTPException):
        return Finding(f"the server at {address} does not answer", restart)
    if proof != proof_of(token, address, challenge):
        return Finding(f"the server at {address} has another token", restart)
    return Finding(f"the server at {address} knows it")


def check_plugin(config: Path, settings: Settings) -> Iterator[Finding]:
    jar, outbox = installed_jar(config), own_folder(config) / "outbox"
    if not jar.exists():
        yield Finding(f"it is not in {config}; translators add it with `tashih omegat install`")
    elif jar.read_bytes() != JAR.read_bytes():
        yield Finding(f"{jar} is of another version", _INSTALL)
    elif not (launch := recorded_launch(config)) or not Path(launch.command[0]).exists():
        yield Finding("it cannot start the server, since Tashih has been moved or reinstalled", _INSTALL)
    elif (home := launch.environment.get("TASHIH_HOME")) != str(settings.home.absolute()):
        yield Finding(f"it keeps its memories in {home}, and this command in {settings.home}", _INSTALL)
    else:
        yield Finding(f"{jar} is up to date")
        if (model := launch.environment.get("TASHIH_MODEL")) and not settings.model:
            yield Finding(f"it uses the model {model}; commands do only with --model or TASHIH_MODEL")
    if waiting := len(list(outbox.glob("*.json"))):
        yield Finding(f"post-edits in its outbox: {waiting}; they are sent while OmegaT is open")
    if refused := len(list(outbox.glob("refused/*.json"))):
        yield Finding(
            f"post-edits that the server refused: {refused}",
            f"Each has its cause in a .txt in {outbox / 'refused'}. Mend that, and move it up one folder.",
        )
