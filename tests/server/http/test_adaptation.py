"""One simulated correction, and the very next suggestion."""

import uuid

import pytest

OLD = "The questionnaire was sent to all teachers."
NEW = "We thank everyone who returned the <b0>questionnaire</b0>."


@pytest.fixture
def correct(post):
    def send(term, **fields):
        edit = {
            "id": str(uuid.uuid4()),
            "source": OLD,
            "target": f"Der {term} wurde an alle Lehrer geschickt.",
        }
        post("post-edits", edits=[edit], **fields)

    return send


@pytest.fixture
def suggest(post):
    return lambda text=NEW, **fields: post("translate", segments=[{"text": text}], **fields)["segments"][0]


def test_a_correction_counts_at_once_until_it_is_replaced_or_forgotten(correct, suggest, tashih):
    plain = suggest()["text"]
    correct("Erhebungsbogen")
    assert "<b0>Erhebungsbogen</b0>" in suggest()["text"]
    correct("Testbogen")
    assert "<b0>Testbogen</b0>" in suggest()["text"]
    tashih("memory", "forget", "--source", OLD, "--yes")
    assert suggest()["text"] == plain


def test_a_correction_counts_when_another_process_stored_it(suggest, tashih, tmp_path):
    assert "Erhebungsbogen" not in suggest()["text"]
    table = f"source\ttarget\n{OLD}\tDer Erhebungsbogen wurde an alle Lehrer geschickt.\n"
    (tmp_path / "edits.tsv").write_text(table, encoding="utf-8")
    tashih("learn", "edits.tsv", "--pair", "en-de")
    assert "Erhebungsbogen" in suggest()["text"]


def test_only_a_reference_shows_in_another_memory_and_own_entries_win(correct, suggest, tashih):
    tashih("memory", "create", "archive", "--pair", "en-de")
    tashih("memory", "create", "client", "--pair", "en-de", "--reference", "archive")
    correct("Erhebungsbogen", memory="archive")
    assert "Erhebungsbogen" in suggest(memory="client")["text"]
    assert "Erhebungsbogen" not in str(suggest(memory="default"))
    correct("Testbogen", memory="client")
    assert "Testbogen" in suggest(memory="client")["text"]
    assert "Testbogen" not in str(suggest(memory="archive"))


def test_matches_and_word_confidence_come_back(correct, suggest):
    correct("Erhebungsbogen")
    answer = suggest("The questionnaire was sent to all <i0>parents</i0>.")
    (match,) = answer["matches"]
    assert (match["source"], match["memory"]) == (OLD, "default")
    assert 75 < match["score"] < 100
    words = [answer["text"][word["start"] : word["end"]] for word in answer["words"]]
    assert words[:5] == ["Der", "Erhebungsbogen", "wurde", "an", "alle"]
    assert all(0 < word["confidence"] <= 1 for word in answer["words"])


def test_a_memory_s_language_model_is_the_one_that_is_loaded(correct, post, tashih):
    correct("Erhebungsbogen")
    tashih("memory", "set", "default", "--pair", "en-de", "--lm", "./no-such-model")
    refusal = post("translate", 422, segments=[{"text": NEW}])
    assert "no-such-model" in refusal["message"]
