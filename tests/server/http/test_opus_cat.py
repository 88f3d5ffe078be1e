"""The requests that OPUS-CAT's connectors make."""

from uuid import uuid4

import pytest

from server.http.opus_cat import create_app
from tests.memory_helpers import dump

SOURCE = "The questionnaire was sent to all teachers."
TARGET = "Der Erhebungsbogen wurde an alle Lehrer geschickt."
CALL = {"tokenCode": "0", "srcLangCode": "eng", "trgLangCode": "deu", "input": SOURCE}


@pytest.fixture
def connector(services, post):
    for name in ("open", "closed"):
        post("memories", 201, name=name)
    for name in ("open", "closed", "default"):
        post("post-edits", memory=name, edits=[{"id": str(uuid4()), "source": SOURCE, "target": TARGET}])
    return create_app(services, ["open"]).test_client()


def test_only_an_opened_memory_is_read_and_nothing_is_written(connector, services):
    before = dump(services.workspace)
    for tag in (None, "", '""', "closed", "default", "open"):
        answer = connector.get("/MTRestService/TranslateJson", query_string={**CALL, "modelTag": tag}).json
        assert answer["translation"] == answer["Translation"]
        assert ("Erhebungsbogen" if tag == "open" else "Fragebogen") in answer["translation"]
    assert (
        "Fragebogen" in connector.post("/MtRestService/TranslatePost", query_string=CALL).json["translation"]
    )
    assert connector.post("/MtRestService/PreOrderBatch", query_string=CALL, json=[SOURCE]).status_code == 200
    job = {"Input": [{"Source": "a", "Target": "b"}]}
    assert connector.post("/MtRestService/Customize", query_string=CALL, json=job).status_code == 403
    assert connector.post("/api/v1/post-edits").status_code == 404
    assert dump(services.workspace) == before


def test_the_lists_and_the_status(connector):
    assert connector.get("/MtRestService/ListSupportedLanguagePairs?tokenCode=0").json == ["en-de"]
    assert connector.get("/MtRestService/GetLanguagePairModelTags", query_string=CALL).json == ["open"]
    assert "no memory" in connector.get("/MtRestService/CheckModelStatus", query_string=CALL).json
    assert connector.get("/MtRestService/TranslateJson?input=a").status_code == 422


def test_trados_can_put_its_tags_back(connector):
    answer = connector.get("/MtRestService/TranslateJson", query_string={**CALL, "modelTag": "open"}).json
    source, target = answer["SegmentedSourceSentence"], answer["SegmentedTranslation"]
    assert ["".join(side).replace("▁", " ") for side in (source, target)] == [SOURCE, TARGET]
    teachers, lehrer = source.index("▁teachers"), target.index("▁Lehrer")
    assert lehrer in answer["SegmentedAlignmentSourceToTarget"][str(teachers)]
    assert f"{teachers}-{lehrer}" in answer["AlignmentString"].split()
    assert (
        connector.get("/MtRestService/TranslateJson", query_string={**CALL, "input": ""}).json["translation"]
        == ""
    )


@pytest.mark.parametrize(
    "request_",
    [
        {"headers": {"Origin": "null"}},
        {"headers": {"Origin": "http://localhost"}},
        {"headers": {"Host": "localhost.example.org:8500"}},
        {"headers": {"Sec-Fetch-Site": "cross-site"}},
        {"headers": {"Referer": "http://example.org/"}},
        {"environ_base": {"REMOTE_ADDR": "192.0.2.1"}},
    ],
)
def test_web_pages_and_other_machines_are_refused(services, request_):
    client = create_app(services, []).test_client()
    assert client.get("/MTRestService/ListSupportedLanguagePairs", **request_).status_code == 403
