import pytest

PAIR = {"source_lang": "en", "target_lang": "de"}


@pytest.fixture
def listed(client):
    def terms(**query):
        found = client.get("/api/v1/terms", query_string=PAIR | query).json["terms"]
        return [(term["target"], term["status"]) for term in found]

    return terms


def scale(target, status=None):
    return {"source": "scale", "target": target, "status": status}


def test_terms_are_added_ranked_found_and_removed(client, post, listed):
    assert post("terms", terms=[scale(" Waage\n")]) == {"added": 1, "known": 0}
    assert post("terms", terms=[scale("Waage")]) == {"added": 0, "known": 1}
    post("terms", terms=[scale("Skala")])
    assert post("terms", terms=[scale("Maßstab", "admitted")]) == {"added": 1, "known": 0}
    assert listed() == [("Skala", "preferred"), ("Waage", "admitted"), ("Maßstab", "admitted")]
    assert listed(q="MASS") == [("Maßstab", "admitted")]
    assert client.delete("/api/v1/terms", query_string=PAIR | scale("skala")).json == {"removed": 1}
    assert client.delete("/api/v1/terms", query_string=PAIR).status_code == 422
    assert client.delete("/api/v1/terms", query_string=PAIR | {"source": "Scale"}).json == {"removed": 2}
    assert client.delete("/api/v1/terms", query_string=PAIR | {"source": "scale"}).status_code == 404


@pytest.mark.parametrize(("target", "status"), [("Schuppe", 409), (" - ", 422), ("a" * 201, 422)])
def test_one_term_that_cannot_be_added_stops_all(post, listed, target, status):
    post("terms", terms=[scale("Schuppe", "deprecated")])
    post("terms", status, terms=[scale("Skala"), scale(target)])
    assert listed() == [("Schuppe", "deprecated")]
