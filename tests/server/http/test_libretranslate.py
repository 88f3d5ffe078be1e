import threading
from urllib.error import HTTPError

import pytest
from libretranslatepy import LibreTranslateAPI
from werkzeug.serving import make_server

from lang.codes import Pair
from tmx.store.log import all_entries
from tmx.store.memories import Memory, create_memory

PAIR = Pair("en", "de")
SOURCE = "The questionnaire was sent to all teachers."
TARGET = "Der Erhebungsbogen wurde an alle Lehrer geschickt."


@pytest.fixture
def address(app):
    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def call(app):
    def send(path, status=200, **fields):
        body = {"api_key": "secret", "source": "en", "target": "de", **fields}
        response = app.test_client().post(path, json=body)
        assert response.status_code == status, response.text
        assert status == 200 or response.json.keys() == {"error"}
        return response.json

    return send


def test_the_real_client_and_a_suggestion_as_a_post_edit(address, call, services):
    client = LibreTranslateAPI(address, "secret")
    assert client.languages()[0] == {"code": "en", "name": "English", "targets": ["de"]}
    assert client.detect("Bu çalışmada öğrencilerin görüşleri incelenmiştir.")[0]["language"] == "tr"
    shown = client.translate(SOURCE, "auto", "de")
    assert "Fragebogen" in shown
    for _ in range(2):
        assert call("/suggest", q=SOURCE, s=TARGET) == {"success": True}
    (entry,) = all_entries(services.workspace.store, Memory(PAIR, "default"))
    assert (str(entry.start.target), entry.start.engine) == (shown, "google-t5/t5-small")
    assert entry.effort.edits > 0
    assert "Erhebungsbogen" in client.translate("The questionnaire was sent to all parents.", "en", "de")
    with pytest.raises(HTTPError, match="403"):
        LibreTranslateAPI(address, "wrong").translate(SOURCE, "en", "de")


def test_the_answer_is_shaped_like_the_question(call, app):
    call("/suggest", q=SOURCE, s=TARGET)
    answer = call("/translate", q=[SOURCE, "12"], source="auto", alternatives=2)
    assert (answer["translatedText"], answer["alternatives"]) == ([TARGET, "12"], [[], []])
    assert [found["language"] for found in answer["detectedLanguage"]] == ["en", "en"]
    assert call("/translate", q=TARGET, source="auto")["translatedText"] == TARGET
    query = {"q": SOURCE, "source": "en", "target": "de", "api_key": "secret"}
    assert app.test_client().post("/translate", query_string=query).json == {"translatedText": TARGET}


def test_html_keeps_its_markup(call):
    html = '<h1>Good morning</h1><p class="a">The <a href="/x?a=1&amp;b=2">house</a> is small.</p>'
    expected = '<h1>Guten Morgen</h1><p class="a">Das <a href="/x?a=1&amp;b=2">Haus</a> ist klein.</p>'
    assert call("/translate", q=html, format="html") == {"translatedText": expected}


def test_the_address_names_the_memory(call, services):
    create_memory(services.workspace.store, PAIR, "Işık")
    assert "several memories" in call("/suggest", 400, q=SOURCE, s=TARGET)["error"]
    call("/memory/Işık/suggest", q=SOURCE, s=TARGET)
    assert call("/memory/Işık/translate", q=SOURCE)["translatedText"] == TARGET
    assert "Erhebungsbogen" not in call("/memory/default/translate", q=SOURCE)["translatedText"]
    call("/memory/other/translate", 400, q=SOURCE)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"q": 3},
        {"q": "a" * 20_001},
        {"q": "a", "source": "??"},
        {"q": "a", "format": "pdf"},
        {"q": "a" * 9_000_000},
    ],
    ids=range(6),
)
def test_bad_input_is_400(call, fields):
    call("/translate", 400, **fields)


@pytest.mark.parametrize("body", ["{", "[]"])
def test_a_body_that_is_no_object_is_400(app, body):
    response = app.test_client().post("/translate", data=body, content_type="application/json")
    assert (response.status_code, list(response.json)) == (400, ["error"])
