PAIR = {"source_lang": "en", "target_lang": "de"}
EDIT = {"id": "0" * 32, "source": "😀 <b0>Street</b0> 50%", "target": "Straße, street"}


def test_entries_come_with_their_hits(client, post):
    def search(**query):
        return client.get("/api/v1/concordance", query_string=PAIR | query)

    assert search(q="street").json == {"entries": [], "more": False}
    post("post-edits", edits=[EDIT])
    entry = {"source": "😀 Street 50%", "target": "Straße, street", "memory": "default"}
    assert search(q="STREET").json["entries"] == [entry | {"source_hits": [[2, 8]], "target_hits": [[8, 14]]}]
    assert search(q="street", side="source").json["entries"][0]["target_hits"] == []
    for query, status in ({"q": " "}, 422), ({"q": "\0"}, 422), ({"q": "a", "memory": "other"}, 404):
        assert search(**query).status_code == status
