from pathlib import Path

import pytest

from nmt.metrics.meteor import Meteor, MeteorCounts
from nmt.metrics.wordnet import WordNet


@pytest.fixture(scope="module")
def wordnet():
    folder = Path("/usr/share/wordnet")
    if not folder.is_dir():
        pytest.skip("Debian's wordnet-base is not installed")
    return WordNet(folder)


@pytest.mark.parametrize(
    ("language", "candidate", "reference", "counts"),
    [
        ("en", "the cat sat on the mat", "the cat sat on the mat", (6, 1, 6, 6)),
        ("en", "on the mat the cat sat", "the cat sat on the mat", (6, 2, 6, 6)),
        ("en", "the cat was sat on the mat", "the cat sat on the mat", (6, 2, 7, 6)),
        ("en", "Models converged.", "model converges .", (3, 1, 3, 3)),
        ("en", "a big car", "a large automobile", (1, 1, 3, 3)),
        ("en", "", "words", (0, 0, 0, 1)),
        ("de", "den Häusern", "den Haus", (2, 1, 2, 2)),
        ("tr", "IŞIK İçin kitaplar", "ışık için kitap", (3, 1, 3, 3)),
        ("pa", "ਇੱਕ ਕਿਤਾਬ", "ਇੱਕ ਕਿਤਾਬਾਂ", (1, 1, 2, 2)),
    ],
)
def test_counts(language, candidate, reference, counts):
    assert Meteor(language).count(candidate, reference) == MeteorCounts(*counts)


def test_score_by_plain_arithmetic():
    # P = 1/2 and R = 1, so the mean is 10/11; two chunks of four matches cost 1/16.
    assert MeteorCounts(4, 2, 8, 4).score == pytest.approx(100 * 10 / 11 * 15 / 16)
    assert MeteorCounts(0, 0, 0, 3).score == 0


def test_synonyms_match_also_when_inflected(wordnet):
    meteor = Meteor("en", wordnet)
    assert meteor.count("we bought big cars", "we purchased large automobiles") == MeteorCounts(4, 1, 4, 4)
    assert meteor.count("cats", "theories").matches == 0
    assert meteor.stages == ["exact", "stem", "synonym"]


def test_a_language_without_a_stemmer_says_so():
    assert Meteor("pa").stages == ["exact"]
