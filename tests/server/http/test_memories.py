import gzip

import pytest

from tests.memory_helpers import current, log, tmx, tu

PAIR = {"source_lang": "tr-TR", "target_lang": "en"}
TMX = tmx(tu("Işık söndü.", "The light went out.")).encode()


@pytest.fixture
def upload(client):
    return lambda body, **query: client.post("/api/v1/imports", data=body, query_string={**PAIR, **query})


def test_memories_are_created_once_and_listed_by_pair(client, post):
    assert post("memories", 201, name=" Dergi ") == {"name": "Dergi"}
    post("memories", 409, name="Dergi")
    post("memories", 422, name="")
    for pair, names in ("en-de", ["default", "Dergi"]), ("tr-en", ["default"]):
        listed = client.get(f"/api/v1/memories?source_lang={pair[:2]}&target_lang={pair[3:]}").json
        assert listed == {"memories": [{"name": name} for name in names], "restricted": False}
    assert client.get("/api/v1/memories").json["message"] == "source_lang: Field required"


def test_a_file_is_learned_once_under_a_harmless_name(upload, services, home):
    assert upload(gzip.compress(TMX), name="../tm/Işık.TMX").json == {"added": 1, "skipped": {}}
    assert upload(gzip.compress(TMX)).json == {"added": 0, "skipped": {"known": 1}}
    assert current(services.workspace, "Işık söndü.") == "The light went out."
    assert not [path for path in home.parent.rglob("*") if "upload" in path.name or path.suffix == ".tmx"]


@pytest.mark.parametrize("body", [TMX, gzip.compress(TMX)[:-9], gzip.compress(TMX[:-9]), b""], ids=range(4))
def test_a_bad_file_is_named_and_stores_nothing(upload, services, body):
    response = upload(body, name="old.tmx")
    assert (response.status_code, response.json["message"][:7]) == (422, "old.tmx")
    assert not log(services.workspace)


def test_a_file_that_unpacks_past_the_limit_is_refused(upload, monkeypatch):
    monkeypatch.setattr("server.http.memories.MAX_UNPACKED_BYTES", 1 << 20)
    assert "over 1 MiB" in upload(gzip.compress(b" " * (2 << 20))).json["message"]
