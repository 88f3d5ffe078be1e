"""Working on an uploaded document through the API.

Load with `pytest_plugins = ["tests.documents"]`. PYTEST_DONT_REWRITE, since it is also imported.
"""

import threading
from contextlib import closing
from datetime import timedelta
from uuid import uuid4

import pytest

from server.app import create_app
from server.http.services import Services
from server.jobs.filling import Filler
from server.models import Models
from server.preparation import Preparation
from server.settings import Settings
from tests.visitors import browser_of


def xliff(*units, languages=("en", "de")):
    """A unit is a source, or all that stands in its `trans-unit`."""
    whole = (unit if "<source>" in unit else f"<source>{unit}</source>" for unit in units)
    body = "".join(f'<trans-unit id="{n}">{unit}</trans-unit>\n' for n, unit in enumerate(whole, 1))
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="paper" '
        f'datatype="html" source-language="{languages[0]}" target-language="{languages[1]}">'
        f"<body>{body}</body></file></xliff>"
    )


def written(parts):
    return "".join(part if isinstance(part, str) else part["tag"] for part in parts)


class Office:
    """A server without its threads: `work` does what they would."""

    def __init__(self, workspace, models):
        self.workspace, self.store, self.models = workspace, workspace.store, models
        self.app = create_app(Services(workspace, models, "secret"))
        self.owner = self.client()

    def client(self, user=None):
        return browser_of(self.app, self.store, user)

    def upload(self, content, name="paper.xlf", by=None, status=201, **query):
        client = by or self.owner
        response = client.post("/api/v1/documents", query_string={"name": name, **query}, data=content)
        assert response.status_code == status, response.text
        return Open(client, response.json["id"]) if status == 201 else response.json["message"]

    def filler(self, models=None):
        return Filler(self.workspace, models or self.models, Preparation(), timedelta())

    def work(self):
        self.filler().read(threading.Event())
        self.filler().fill(threading.Event())


class Open:
    def __init__(self, client, document_id):
        self.client, self.id, self.url = client, document_id, f"/api/v1/documents/{document_id}"

    def by(self, client):
        return Open(client, self.id)

    @property
    def state(self):
        return self.client.get(self.url).json

    def rows(self, *positions):
        at = ",".join(map(str, positions or range(1, self.state["size"] + 1)))
        return self.client.get(f"{self.url}/segments?at={at}").json["segments"]

    def texts(self):
        return [(row["state"], written(row["target"])) for row in self.rows()]

    def put(self, position, target, state="confirmed", status=200, **fields):
        fields = {"id": str(uuid4()), "base": self.rows(position)[0]["version"], **fields}
        body = {"target": [target] if isinstance(target, str) else target, "state": state, **fields}
        response = self.client.put(f"{self.url}/segments/{position}", json=body)
        assert response.status_code == status, response.text
        return response.json

    def ask(self, route, **fields):
        response = self.client.post(f"/documents/{self.id}/{route}", json=fields)
        assert response.status_code == 200, response.text
        return response.json

    def download(self, folder, **query):
        response = self.client.post(f"{self.url}/download", query_string=query)
        assert response.status_code == 200, response.text
        path = folder / response.headers["Content-Disposition"].partition("filename=")[2]
        path.write_bytes(response.data)
        return path


@pytest.fixture(scope="module")
def models(model_cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASHIH_CACHE", str(model_cache))
        settings = Settings.from_environment()
    with closing(Models(settings, "google-t5/t5-small")) as loaded:
        yield loaded


@pytest.fixture
def office(sqlite, models):
    return Office(sqlite, models)


@pytest.fixture
def each_office(each_database, models):
    return Office(each_database, models)
