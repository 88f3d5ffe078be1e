import re


def test_the_page_loads_only_our_own_files(client):
    page = client.get("/docs")
    links = re.findall(r'(?:src|href)="([^"]*)"', page.text)
    assert len(links) == 4
    for link in links:
        assert link.startswith("/docs/files/")
        with client.get(link) as response:
            assert response.status_code == 200
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_the_description_is_whole(client):
    response = client.get("/openapi.json")
    spec = response.json
    routes = ("health", "translate", "prepare", "stale", "post-edits", "memories", "imports")
    assert spec["paths"].keys() >= {f"/api/v1/{route}" for route in routes}
    assert spec["paths"]["/api/v1/translate"]["post"]["security"] == [{"token": []}]
    assert (
        set(re.findall(r'"#/components/schemas/([^"]*)"', response.text))
        <= spec["components"]["schemas"].keys()
    )
