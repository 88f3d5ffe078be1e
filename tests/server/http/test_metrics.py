from uuid import uuid4

from prometheus_client.parser import text_string_to_metric_families

from tmx.store.dashboard.tally import catch_up


def samples(client):
    answer = client.get("/metrics")
    assert answer.content_type.startswith("text/plain; version=0.0.4")
    families = text_string_to_metric_families(answer.text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_requests_are_counted_by_route_and_not_by_what_was_typed(client):
    client.get("/api/v1/jobs/12345")
    client.get("/gizli-cümle")
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    found = samples(client)
    assert found["tashih_request_seconds_count", "/api/v1/jobs/<int:job_id>", "404"] == 1
    assert found["tashih_request_seconds_count", "unknown", "404"] == 1
    assert found["tashih_request_seconds_count", "/metrics", "401"] == 1
    assert found["tashih_database_up",] == 1
    assert found["tashih_jobs", "queued"] == 0
    assert "gizli" not in str(found)


def test_the_edits_of_all_memories_are_added_up(client, post, services):
    post(
        "post-edits", edits=[{"id": str(uuid4()), "source": "A cat", "mt": "Ein Hund", "target": "Ein Kater"}]
    )
    catch_up(services.workspace.store)
    found = samples(client)
    assert [found[f"tashih_{name}",] for name in ("post_edits", "ter_edits", "ter_length")] == [1, 1, 2]
