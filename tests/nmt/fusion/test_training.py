import pytest
import torch

from nmt.fusion.evidence import LM_COLUMNS, MEMORY_COLUMNS
from nmt.fusion.training import lessons_of
from nmt.lm.reader import LanguageModel

SOURCE = "Such findings rarely persuade sceptical officials to abandon their cherished plans."
EXAMPLES = [("Such plans rarely persuade anyone.", "Solche Pläne überzeugen selten jemanden.")]


@pytest.fixture(scope="module")
def lm(model_cache):
    return LanguageModel("distilbert/distilgpt2", model_cache)


@pytest.fixture
def lessons(fusion, lm, monkeypatch):
    """Gives a reference's lessons, and all that the language model was shown for them."""
    read = lm.read

    def make(reference):
        shown = []
        monkeypatch.setattr(lm, "read", lambda *given: shown.append(given) or read(*given))
        return lessons_of([((SOURCE, reference), EXAMPLES)], fusion, lm), shown

    return make


def test_no_reference_token_reaches_the_language_model_or_an_earlier_lesson(fusion, translate, lessons):
    draft, encode = translate(SOURCE), fusion.translator.dialect.target.encode
    start = " ".join(draft.split()[:5])
    kept = len(encode(start).ids)
    one, shown_one = lessons(draft)
    other, shown_other = lessons(f"{start} Geheimnis der Referenz")
    assert shown_one == shown_other
    assert [words for words, _ in shown_one] == [draft.split()]
    # The lesson for token number `kept` has a different answer, yet the same input.
    assert one.features[: kept + 1, :, LM_COLUMNS].any() and one.features[: kept + 1, :, MEMORY_COLUMNS].any()
    torch.testing.assert_close(one.features[: kept + 1], other.features[: kept + 1], atol=1e-3, rtol=0)
    assert one.answers[kept] != other.answers[kept]


def test_with_a_language_model_tags_and_prefixes_still_work(translate, lm):
    assert translate(SOURCE, *EXAMPLES, lm=lm).startswith("Solche")
    assert translate(SOURCE, prefix="Derartige Bef", lm=lm).startswith("Derartige Befunde")
