"""A real server whose engine is held still, so that requests pile up as they would under too much load."""

import http.client
import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from nmt.engine.turns import TURNS, Rank
from server import admission
from server.admission import MOST_AT_ONCE
from server.http import listening, opus_cat
from server.system import System
from server.usecases.translation import request

LANGUAGES = {"source_lang": "en", "target_lang": "de"}


@pytest.fixture
def full(services):
    with ExitStack() as requests:
        for number in range(MOST_AT_ONCE[Rank.AWAITED]):
            requests.enter_context(services.admission.admitting(f"model {number}", Rank.AWAITED))
        yield


@pytest.fixture
def ask(app):
    """Sends a request over a socket, and gives the response."""
    connections = {}
    with listening.listen("127.0.0.1", 0) as listener:
        server, address = listening._server(app, listener, connections), listener.getsockname()
        threading.Thread(target=server.run, daemon=True).start()

        def send(route, **fields):
            with closing(http.client.HTTPConnection(*address, timeout=120)) as link:
                body = json.dumps(LANGUAGES | fields) if fields else None
                link.request(
                    "POST" if body else "GET", f"/api/v1/{route}", body, {"Authorization": "Bearer secret"}
                )
                response = link.getresponse()
                response.read()
                return response

        yield send
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(connections.clear)


def test_a_flood_is_refused_while_edits_are_stored_and_then_all_goes_on(ask, services, monkeypatch):
    monkeypatch.setattr(admission, "PACE_SECONDS", 600)
    arrived, release, translate = threading.Semaphore(0), threading.Event(), System.translate

    def held(*given):
        arrived.release()
        assert release.wait(120)
        return translate(*given)

    monkeypatch.setattr(System, "translate", held)
    segments, most = [{"text": "Yes."}], MOST_AT_ONCE[Rank.AWAITED]
    with ThreadPoolExecutor(most) as clients:
        try:
            waiting = [clients.submit(ask, "translate", segments=segments) for _ in range(most)]
            assert all(arrived.acquire(timeout=120) for _ in waiting)
            refused = ask("translate", segments=segments)
            assert (refused.status, refused.headers["Retry-After"]) == (503, "2")
            edit = {"id": str(uuid.uuid4()), "source": "No.", "target": "Nein."}
            assert ask("post-edits", edits=[edit]).status == ask("health").status == 200
            assert ask("stale", segments=[]).status == 200
        finally:
            release.set()
        assert {answer.result().status for answer in waiting} == {200}
    assert ask("translate", segments=segments).status == 200


@pytest.mark.usefixtures("full")
def test_every_route_that_translates_says_when_to_come_back(client, services):
    asked = LANGUAGES | {"segments": [{"text": "It rains."}]}
    connector = opus_cat.create_app(services, ()).test_client()
    refusals = [
        client.post("/api/v1/translate", json=asked),
        client.post("/api/v1/translate", json=asked | {"prefetch": True, "plain": True}),
        connector.get("/MTRestService/TranslateJson?srcLangCode=en&trgLangCode=de&input=Rain"),
        client.post("/translate", json={"q": "It rains.", "source": "en", "target": "de"}),
    ]
    assert [one.status_code for one in refusals] == [503, 503, 503, 429]
    assert {one.headers["Retry-After"] for one in refusals} == {"2"}
    assert refusals[0].json["detail"] == {"busy": True}


def test_a_file_beside_translators_is_done_in_parts_with_the_same_result(post, monkeypatch):
    texts = ["The house by the river is small.", "42", "It rains.", "We thank you all.", "It rains."]
    segments = [{"text": text} for text in texts]
    whole = post("translate", segments=segments)["segments"]
    monkeypatch.setattr(request, "_SHORT_CHARACTERS", 10)
    monkeypatch.setattr(request, "_PART_BESIDE_TRANSLATORS", 2)
    parts, translate = [], System.translate
    monkeypatch.setattr(System, "translate", lambda *given: parts.append(given) or translate(*given))
    assert TURNS.translators_are_about
    in_parts = post("translate", segments=segments)["segments"]
    assert [one["text"] for one in in_parts] == [one["text"] for one in whole]
    assert [(system.background, len(asked)) for system, asked, _ in parts] == [
        (True, 1),
        (True, 2),
        (True, 1),
    ]
