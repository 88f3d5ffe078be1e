from lang.codes import Pair
from tests.tuning_helpers import add_version
from tmx.store.memories import Memory

PAIR = {"source_lang": "en", "target_lang": "de"}


def test_a_job_is_queued_once_listed_and_cancelled(post, client):
    job = post("retrain", status=202)
    assert (job["state"], job["cause"], job["pair"]) == ("queued", "asked", "en-de")
    post("retrain", status=409)
    post("retrain", memory="other", status=404)
    assert client.get("/api/v1/jobs").json == {"jobs": [job]}
    assert (
        post(f"jobs/{job['id']}/cancel")["state"]
        == client.get(f"/api/v1/jobs/{job['id']}").json["state"]
        == "cancelled"
    )
    assert client.get("/api/v1/jobs/99").status_code == 404


def test_versions_are_listed_chosen_and_rolled_back(post, client, services):
    def states(answer):
        return [model["state"] for model in answer["models"]]

    for _ in range(2):
        add_version(services.workspace, memory=Memory(Pair("en", "de"), "default"))
    assert states(client.get("/api/v1/models", query_string=PAIR).json) == ["kept", "in service"]
    assert states(post("models/rollback")) == ["in service", "kept"]
    assert states(post("models/use", version="base")) == ["kept", "kept"]
    post("models/use", version=3, status=404)
    assert states(post("models/use", version=2)) == ["kept", "in service"]
    # They were tuned from other weights than the server's.
    assert post("translate", segments=[{"text": "Yes."}])["model"] == "google-t5/t5-small"


def test_the_schedule_is_read_and_replaced(client):
    assert client.get("/api/v1/schedule", query_string=PAIR).json["after_edits"] == 200
    assert client.put("/api/v1/schedule", json=PAIR | {"daily_at": "02:30"}).status_code == 200
    for wrong in {"after_edits": 1}, {"daily_at": "02:30Z"}, {"daily_at": "late"}:
        assert client.put("/api/v1/schedule", json=PAIR | wrong).status_code == 422
    found = client.get("/api/v1/schedule", query_string=PAIR).json
    assert found == {"after_edits": None, "daily_at": "02:30:00", "ter_rise": None}
