"""The real server, in a process of its own."""

import http.client
import json
import subprocess
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from server.settings import Settings
from server.tokens import owner_token
from server.usecases.signing_in import owner_link
from server.workspace import Workspace


class Server:
    def __init__(self, home, *options):
        self.home = home
        command = [
            sys.executable,
            "-P",
            "-m",
            "server",
            "serve",
            "--port",
            "0",
            "--model",
            "google-t5/t5-small",
        ]
        self.process = subprocess.Popen(
            [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )

    def wait_until_listening(self):
        line = self.process.stdout.readline()
        assert line.startswith("Listening on http://127.0.0.1:"), self.process.stderr.read()
        self.address = urlsplit(line.split()[-1]).netloc

    def sign_in_link(self):
        with closing(Workspace(Settings.from_environment())) as workspace:
            return owner_link(workspace.store, f"http://{self.address}")

    def post(self, route, headers=None, **fields):
        body = json.dumps({"source_lang": "en", "target_lang": "de", **fields})
        headers = {"Authorization": f"Bearer {owner_token(self.home)}", **(headers or {})}
        with closing(http.client.HTTPConnection(self.address, timeout=600)) as connection:
            connection.request("POST", f"/api/v1/{route}", body, headers)
            response = connection.getresponse()
            return response.status, json.load(response)


@pytest.fixture
def start(home):
    started = []

    def start_server(*options):
        started.append(server := Server(home, *options))
        server.wait_until_listening()
        return server

    yield start_server
    for server in started:
        with server.process:
            server.process.kill()
