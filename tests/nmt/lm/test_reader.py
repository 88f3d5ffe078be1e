import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from nmt.errors import ModelError
from nmt.lm.pretrained import load_pretrained
from nmt.lm.reader import LanguageModel
from nmt.models.checkpoint import Checkpoint

TEXT = "the patients were divided into two groups, and compared."
DRAFT = TEXT.split()
LETTERS = "acdgiptw"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("önbellek")


@pytest.fixture(scope="module")
def bert(tiny_checkpoint, cache):
    return LanguageModel(str(tiny_checkpoint()), cache)


@pytest.fixture(scope="module")
def gpt2(model_cache):
    return LanguageModel("distilbert/distilgpt2", model_cache)


@pytest.fixture(params=["bert", "gpt2"])
def lm(request):
    return request.getfixturevalue(request.param)


def chances(opinion):
    return [opinion.probability(letters) for letters in LETTERS]


def chances_in_transformers(name, text):
    """Of the same letters, at the mask or else after the text."""
    model, tokenizer, masked = load_pretrained(Checkpoint(name).fetch())
    tokens = tokenizer.encode(text)
    place = tokens.index(tokenizer.mask_token_id) if masked else -1
    probabilities = model(torch.tensor([tokens])).logits[0, place].softmax(0).tolist()
    pieces = tokenizer.convert_ids_to_tokens(range(len(probabilities)))
    if "##s" in pieces:
        inside = {*tokenizer.all_special_tokens, ".", ",", "##s", "##ੀ"}
        pieces = ["" if piece in inside else f"Ġ{piece}" for piece in pieces]

    def total(letters):
        found = zip(pieces, probabilities, strict=True)
        return sum(chance for piece, chance in found if piece.startswith(f"Ġ{letters}") and len(piece) > 1)

    return [total(letter) / total("") for letter in LETTERS]


def test_bert_agrees_with_transformers_and_sees_the_punctuation_of_the_masked_word(bert):
    expected = chances_in_transformers(bert.name, TEXT.replace("groups", "[MASK]"))
    assert chances(bert.read(DRAFT, [6])[6]) == pytest.approx(expected, rel=0.1)
    assert chances(bert.read(TEXT.replace(",", "").split(), [6])[6]) != pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(("family", "mask"), [("distilbert", " [MASK]"), ("roberta", "<mask>")])
def test_other_masked_families_agree_with_transformers(tiny_checkpoint, cache, family, mask):
    lm = LanguageModel(str(tiny_checkpoint(family)), cache)
    expected = chances_in_transformers(lm.name, " two" + mask + ", and")
    assert chances(lm.read(["two", "groups,", "and"], [1])[1]) == pytest.approx(expected, rel=0.1)
    assert lm.read(DRAFT * 9, [50]).keys() == {50}


def test_gpt2_agrees_with_transformers(gpt2):
    opinions = gpt2.read(DRAFT, [4, 0, 6])
    assert opinions[4].best[0] == "into"
    for index, opinion in opinions.items():
        expected = chances_in_transformers(gpt2.name, " ".join(["<|endoftext|>", *DRAFT[:index]]))
        assert chances(opinion) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("other", ["cafes and", "—", "ਘਰੀ", "ਘਰ"])
def test_an_opinion_never_depends_on_the_word_that_it_judges(lm, other):
    for index in range(6):
        changed = [*DRAFT[:index], other, *DRAFT[index + 1 :]]
        before, after = (lm.read(words, range(8))[index] for words in (DRAFT, changed))
        assert chances(before) == pytest.approx(chances(after), abs=1e-3)


def test_neighbours_are_not_masked_together(bert):
    together = bert.read(DRAFT, [4, 2, 3])
    for index in 2, 3, 4:
        assert chances(together[index]) == pytest.approx(chances(bert.read(DRAFT, [index])[index]), abs=1e-4)


def test_an_uncased_model_ignores_case_and_accents_and_a_cased_one_does_not(bert, gpt2):
    uncased, cased = (lm.read(DRAFT, [4])[4] for lm in (bert, gpt2))
    assert uncased.probability("CAFÉ") == uncased.probability("cafe") > 0
    assert cased.probability("Into") < cased.probability("into") / 10


def test_a_draft_that_spells_a_special_token_is_only_text(bert):
    spelled, spaced = (bert.states(["the", word], [0])[0] for word in ("[MASK]", "[ mask ]"))
    assert np.array_equal(spelled, spaced)


def test_a_long_draft_is_read_around_its_doubtful_words(bert, gpt2):
    words = DRAFT * 200
    assert bert.read(words, [1799, 0, 900]).keys() == {0, 900, 1799}
    near, far = (bert.states([*words[:at], "cafe", *words[at + 1 :]], [0, 900])[900] for at in (901, 1000))
    assert np.array_equal(far, bert.states(words, [0, 900])[900])
    assert not np.array_equal(far, near)
    opinions = gpt2.read(words, [0, 904, 1796])
    assert [opinions[index].best[0] for index in (904, 1796)] == ["into", "two"]


def test_drafts_with_little_to_read(lm):
    assert lm.read([], []) == lm.read(DRAFT, []) == {}
    assert all(len(lm.read(words, [len(words) - 1])) == 1 for words in (["a"], ["\u200b", "?"], ["a" * 5000]))


def test_threads_get_what_one_thread_gets(lm):
    def read(index):
        return chances(lm.read(DRAFT, [index])[index])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(9))) == list(map(read, range(9)))


def test_a_warm_start_compiles_nothing_and_never_loads_torch(bert, cache):
    program = (
        "import sys, pathlib; from nmt.lm.reader import LanguageModel;"
        "LanguageModel(sys.argv[1], pathlib.Path(sys.argv[2]), print).read(['the'], [0]);"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, bert.name, cache], text=True) == "[]\n"


def test_a_broken_folder_is_one_line_and_leaves_nothing_in_the_cache(tiny_checkpoint, tmp_path):
    folder = tiny_checkpoint()
    (folder / "vocab.txt").unlink()
    with pytest.raises(ModelError, match=r"^cannot use the model .*: it has no vocabulary.*$"):
        LanguageModel(str(folder), tmp_path)
    assert not list(tmp_path.glob("lm/*/"))


def test_a_whole_word_has_the_chance_that_the_opinion_gives_it(bert):
    assert bert.whole_word("patient") is bert.whole_word("groupss") is None
    chance = bert.chances(DRAFT, [1, 2])[1][bert.whole_word("Patients")]
    assert chance == pytest.approx(bert.read(DRAFT, [1, 2])[1].probability("patients"), rel=1e-3)
