import json
from uuid import uuid4

import pytest

from nmt.metrics.ter import QUICK_TOKENS, count_edits


def edit(**fields):
    return {"id": str(uuid4()), "source": "The house is small.", "target": "Das Haus ist winzig.", **fields}


def reported(tashih):
    return json.loads(tashih("report", "--json", "--segments").stdout)["segments"]


def test_a_post_edit_comes_back_as_an_exact_match_with_the_new_tags(post):
    post(
        "post-edits",
        edits=[edit(source="The house is <b0>small</b0>.", target="Das Haus ist <b0>winzig</b0>.")],
    )
    (match,) = post("translate", target_lang="de-AT", segments=[{"text": "The house is <i3>small</i3>."}])[
        "segments"
    ]
    assert (match["text"], match["origin"]) == ("Das Haus ist <i3>winzig</i3>.", "memory")


def test_ter_needs_a_starting_text(post):
    edits = [edit(mt="Das Haus ist <b0>klein</b0>."), edit(source="Other.", mt=None, author=None, new=1)]
    receipts = post("post-edits", edits=edits)["edits"]
    assert receipts == [
        {"id": edits[0]["id"], "ter": 20, "ter_edits": 1, "ter_length": 5},
        {"id": edits[1]["id"], "ter": None, "ter_edits": None, "ter_length": None},
    ]


def test_the_starting_text_is_found_by_the_suggestions_id(post):
    (shown,) = post("translate", segments=[{"text": "The house is small."}])["segments"]
    (receipt,) = post("post-edits", edits=[edit(suggestion_id=shown["id"])])["edits"]
    assert receipt["ter"] == pytest.approx(count_edits(shown["text"], "Das Haus ist winzig.").rate, abs=0.01)


def test_sending_again_stores_nothing_and_another_body_conflicts(post, tashih):
    first = edit(mt="Das Haus ist klein.", seconds=4, edited_at="2025-03-01T10:00:00+03:00")
    assert post("post-edits", edits=[first]) == post("post-edits", edits=[first])
    post(
        "post-edits",
        409,
        edits=[edit(source="Other.", mt="Anders."), first | {"target": "Das Haus ist eng."}],
    )
    assert [row["target"] for row in reported(tashih)] == ["Das Haus ist winzig."]


def test_a_long_edit_is_stored_now_and_scored_by_report(post, tashih):
    words = [f"Wort{number}" for number in range(2 * QUICK_TOKENS)]
    long = edit(mt=" ".join(words[1:]), target=" ".join(words))
    assert post("post-edits", edits=[long])["edits"][0]["ter"] is None
    assert reported(tashih)[0]["ter"] == pytest.approx(100 / len(words), abs=0.01)


def test_a_late_arrival_does_not_override_a_newer_edit(post):
    post("post-edits", edits=[edit(target="Neu.", edited_at="2025-03-01T10:00:00")])
    post("post-edits", edits=[edit(target="Alt.", edited_at="2025-03-01T12:00:00+03:00")])
    assert post("translate", segments=[{"text": "The house is small."}])["segments"][0]["text"] == "Neu."


def test_the_same_place_in_the_same_document_wins(post):
    places = {7: "Sieben.", "8": "Acht."}
    post("post-edits", edits=[edit(target=text, document="a.docx", place=at) for at, text in places.items()])
    segments = [{"text": "The house is small.", "document": "a.docx", "place": at} for at in ("7", 8)]
    assert [match["text"] for match in post("translate", segments=segments)["segments"]] == [
        "Sieben.",
        "Acht.",
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("id", "1"),
        ("target", None),
        ("author", "a\0"),
        ("seconds", -1),
        ("seconds", True),
        ("edited_at", "yesterday"),
    ],
)
def test_a_bad_field_is_named(post, field, value):
    error = post("post-edits", 422, edits=[edit(), edit(**{field: value})])
    assert error["message"].startswith(f"edits.1.{field}: ")
    assert list(error["detail"]["json"]) == [f"edits.1.{field}"]
