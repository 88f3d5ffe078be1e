from contextlib import closing

import pytest

from lang.codes import Pair
from server.app import create_app
from server.http.services import Services
from server.models import Models
from server.settings import Settings
from server.workspace import Workspace


@pytest.fixture
def services(home):
    settings = Settings.from_environment()
    with closing(Workspace(settings)) as workspace, closing(Models(settings, "google-t5/t5-small")) as models:
        yield Services(workspace, models, "secret", "http://127.0.0.1:1", Pair("en", "de"))


@pytest.fixture
def app(services):
    return create_app(services)


@pytest.fixture
def client(app):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer secret"
    return client


@pytest.fixture
def post(client):
    """Posts to an English-German route, checks the status, and gives the JSON."""

    def send(route, status=200, **fields):
        response = client.post(f"/api/v1/{route}", json={"source_lang": "en", "target_lang": "de", **fields})
        assert response.status_code == status, response.text
        assert status < 300 or response.json.keys() == {"message", "detail"}
        return response.json

    return send
