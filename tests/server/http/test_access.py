import re

import pytest

from server.tokens import proof_of


def test_nothing_but_health_and_languages_answer_without_the_token(app):
    paths = {re.sub("<.*>", "swagger-ui.css", rule.rule) for rule in app.url_map.iter_rules()}
    paths |= {"/", "/unknown", "//docs", "/api/v1/health/"}
    answered = set()
    for path in paths:
        for method in ("GET", "POST", "PUT", "OPTIONS"):
            response = app.test_client().open(path, method=method)
            if response.status_code not in (401, 403):
                answered.add(path.removeprefix("/memory/swagger-ui.css"))
            else:
                assert response.json.keys() in ({"message", "detail"}, {"error"})
    assert answered == {
        "/api/v1/health",
        "/health",
        "/languages",
        "/sign-in",
        "/sign-in/link",
        "/assets/swagger-ui.css",
    }
    assert app.test_client().get("/api/v1/health").json == {"status": "ok"}


@pytest.mark.parametrize(
    "header",
    [
        "",
        "secret",
        "Bearer",
        "Bearer ",
        "Bearer secre",
        "Bearer secret2",
        "Bearer é",
        "Bearer a=b",
        "Basic !",
    ],
)
def test_a_wrong_token_is_refused(app, header):
    response = app.test_client().post("/api/v1/translate", headers={"Authorization": header})
    assert (response.status_code, response.www_authenticate.type) == (401, "bearer")


def test_a_password_opens_the_docs_and_nothing_else(app):
    browser = app.test_client()
    assert browser.get("/docs").www_authenticate.type == "basic"
    assert browser.get("/docs", auth=("anyone", "wrong")).status_code == 401
    assert browser.get("/docs", auth=("anyone", "secret")).status_code == 200
    assert browser.post("/api/v1/post-edits", auth=("anyone", "secret")).status_code == 401


def test_the_proof_holds_only_for_this_token_address_and_challenge(app):
    proof = app.test_client().get("/api/v1/health?challenge=7", headers={"Host": "127.0.0.1:2"}).json["proof"]
    assert proof == proof_of("secret", "http://127.0.0.1:1", "7")
    others = [("other", "http://127.0.0.1:1", "7"), ("secret", "http://127.0.0.1:2", "7")]
    assert proof not in [proof_of(*given) for given in [*others, ("secret", "http://127.0.0.1:1", "8")]]
