"""Sends the requests of `benchmarks.waits` to a real server, as a program or a browser would."""

import io
import json
import re
import subprocess
import time
import urllib.parse
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import HTTPException
from werkzeug.test import encode_multipart

from benchmarks.serving import Cost, cost_so_far
from benchmarks.waits.inputs import SIZES, Texts
from benchmarks.waits.requests import OPUS_CAT, Request, journeys
from server import app
from server.http import opus_cat
from server.http.services import Services

_MEMORY = {"source_lang": "en", "target_lang": "de", "memory": "default"}
_QUERY = urllib.parse.urlencode(
    _MEMORY | {"pair": "en-de", "srcLangCode": "en", "trgLangCode": "de", "modelTag": "default"}
)
_SHOWN = {
    "csrf": re.compile(r'name="csrf-token" content="(\w+)"'),
    "token": re.compile(r"/tokens/(\d+)/revoke"),
}


class Client:
    """It follows a redirection, so a form's time has the page that comes next."""

    def __init__(self, server: subprocess.Popen[str], first_line: str, token: str) -> None:
        lines = first_line, server.stdout.readline(), server.stdout.readline()
        self._address, self._opus_cat, link = (line.split()[-1] for line in lines)
        self._pid, self._token = server.pid, token
        self._seen = {"code": link.partition("code=")[2], "csrf": ""}
        self._browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())

    def cost_of(self, request: Request) -> Cost:
        sent, before = self._prepared(request), cost_so_far(self._pid)
        answer = self._answer(sent, request.status)
        cost = cost_so_far(self._pid, before)
        if refusal := re.search(r'class="notice bad" role="alert">(.+)<', answer):
            raise RuntimeError(f"{request.line}: {refusal[1]}")
        self._seen |= {name: found[1] for name, shown in _SHOWN.items() if (found := shown.search(answer))}
        if "/documents?" in request.line:
            while json.loads(self._answer(self._prepared(Request("GET /api/v1/documents/1"))))["reading"]:
                time.sleep(0.1)
        return cost

    def _answer(self, sent: urllib.request.Request, refused_with: int = 0) -> str:
        try:
            with self._browser.open(sent) as response:
                return response.read().decode()
        except HTTPError as error:
            if error.code != refused_with:
                raise RuntimeError(f"{sent.full_url}: {error.code} {error.read()[:2000]!r}") from None
            return ""

    def _prepared(self, request: Request) -> urllib.request.Request:
        method, path = request.line.format_map(self._seen).split()
        headers, body = {"X-CSRF-Token": self._seen["csrf"]}, request.body and request.body.read_bytes()
        if not path.startswith(("/sign-", "/account")):
            headers["Authorization"] = f"Bearer {self._token}"
        if request.json is not None:
            headers["Content-Type"], body = "application/json", json.dumps(_MEMORY | request.json).encode()
        elif request.form:
            fields = {
                name: _file(one) if isinstance(one, Path) else one for name, one in request.form.items()
            }
            boundary, body = encode_multipart(fields)
            headers["Content-Type"] = f'multipart/form-data; boundary="{boundary}"'
        address = self._opus_cat if path.startswith(OPUS_CAT) else self._address
        url = f"{address}{path}{'&' if '?' in path else '?'}{_QUERY}"
        return urllib.request.Request(url, body, headers, method=method)


def _file(path: Path) -> FileStorage:
    return FileStorage(io.BytesIO(path.read_bytes()), path.name)


def untimed_routes() -> list[str]:
    """A view that has several addresses needs timing at one."""
    services, texts = Services(None, None, ""), Texts([""] * 20, [("", "", "")] * 20)
    lines = {request.line for steps in journeys(SIZES["small"], texts).values() for request in steps}
    untimed = {}
    for site in app.create_app(services), opus_cat.create_app(services, ()):
        for rule in site.url_map.iter_rules():
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                untimed[site.view_functions[rule.endpoint], method] = f"{method} {rule}"
        for method, path in (line.format(token=1, code=1).partition("?")[0].split() for line in lines):
            with suppress(HTTPException):
                endpoint, _ = site.url_map.bind("").match(path, method)
                untimed.pop((site.view_functions[endpoint], method), None)
    return sorted(untimed.values())
