import pytest

from server.http.limits import MAX_SEGMENT_CHARACTERS, MAX_SEGMENTS


def test_segments_come_back_in_order_with_their_tags(post):
    texts = ["The house is <b0>small</b0>.<x1/>", "", "Thank you."]
    answer = post("translate", segments=[{"text": text} for text in texts])
    house, empty, thanks = answer["segments"]
    assert "t5-small" in answer["model"]
    assert (house["text"], house["origin"], house["warnings"]) == (
        "Das Haus ist <b0>klein</b0>.<x1/>",
        "mt",
        [],
    )
    assert (empty["text"], empty["origin"]) == ("", "copy")
    assert "dank" in thanks["text"].lower()
    assert len({segment["id"] for segment in answer["segments"]}) == 3


def test_a_prefix_is_kept_and_nulls_and_unknown_fields_are_ignored(post):
    segment = {"text": "The house is small.", "prefix": "Das Gebäude", "terms": None, "place": None, "new": 1}
    (answer,) = post("translate", memory=None, client="a plugin", segments=[segment])["segments"]
    assert answer["text"].startswith("Das Gebäude ist")


def test_a_term_is_used(post):
    terms = [
        {"source": source, "target": target}
        for source, target in [("House", "Gebäude"), ("small", "klein"), ("door", "Tür")]
    ]
    (answer,) = post("translate", segments=[{"text": "The house is small.", "terms": terms}])["segments"]
    assert (answer["text"], answer["warnings"]) == ("Das Gebäude ist klein.", [])


def test_no_segments_give_no_segments(post):
    assert post("translate", segments=[])["segments"] == []


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"segments": None}, 422, "segments: Field required"),
        ({"segments": ["text"]}, 422, "segments.0: Input should be a JSON object"),
        ({"segments": [{"text": "a"}, {"text": 1}]}, 422, "segments.1.text"),
        ({"segments": [{"text": "a\0"}]}, 422, "NUL"),
        (
            {"segments": [{"text": "a" * (MAX_SEGMENT_CHARACTERS + 1)}]},
            422,
            f"at most {MAX_SEGMENT_CHARACTERS}",
        ),
        ({"segments": [{"text": "a"}] * (MAX_SEGMENTS + 1)}, 422, f"at most {MAX_SEGMENTS}"),
        ({"target_lang": "German"}, 422, "not a language code"),
        ({"target_lang": "en-GB"}, 422, "same language"),
        ({"memory": "client-1"}, 404, "client-1"),
    ],
)
def test_a_bad_request_is_named(post, fields, status, cause):
    assert cause in post("translate", status, **{"segments": [{"text": "Hello."}], **fields})["message"]
