import pytest

from nmt.errors import EngineBusy, ModelError
from server.http.limits import MAX_BODY_BYTES
from tmx.errors import StorageError


@pytest.mark.parametrize("route", ["translate", "post-edits"])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b'{"source_lang": "en"', 400, "line 1 column"),
        (b'{"extra": NaN}', 400, "not valid JSON"),
        (b'{"extra": "\\ud800"}', 400, "not valid JSON"),
        (b'{"extra": "\xe7ay"}', 400, "UTF-8"),
        (b"[" * 300 + b"]" * 300, 400, "recursion limit"),
        (b"[]", 422, "The body: Input should be a JSON object"),
        (b"\xef\xbb\xbf{}", 422, "source_lang: Field required"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "over 8 MiB"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_body_is_named(client, route, body, status, cause):
    response = client.post(f"/api/v1/{route}", data=body)
    assert (response.status_code, response.json.keys()) == (status, {"message", "detail"})
    assert cause in response.json["message"]


@pytest.mark.parametrize(
    ("path", "status"), [("/unknown", 404), ("/api/v1/translate", 405), ("/docs/files/x", 404)]
)
def test_flasks_own_errors_have_the_same_shape(client, path, status):
    response = client.get(path)
    assert (response.status_code, response.json.keys()) == (status, {"message", "detail"})


def failing_with(app, client, error):
    @app.get("/failing")
    def failing():
        raise error

    return client.get("/failing")


@pytest.mark.parametrize(("kind", "status"), [(EngineBusy, 503), (StorageError, 503), (ModelError, 422)])
def test_our_errors_keep_their_message(app, client, kind, status):
    response = failing_with(app, client, kind("what to do"))
    assert (response.status_code, response.json["message"]) == (status, "what to do")
    assert ("Retry-After" in response.headers) == (status == 503)


def test_a_crash_shows_its_text_to_neither_client_nor_log(app, client, caplog):
    response = failing_with(app, client, KeyError("a confidential sentence"))
    assert (response.status_code, response.json.keys()) == (500, {"message", "detail"})
    assert "KeyError" in caplog.text
    assert "confidential" not in caplog.text + response.text
