import numpy as np
import pytest

from nmt.lm.opinion import Beginnings, Opinion

CHANCES = {"a": 0.05, "the": 0.4, "then": 0.1, "therapy": 0.2, "two": 0.24, "ışık": 0.01}


@pytest.fixture
def opinion():
    return Opinion(np.log(np.float32(list(CHANCES.values()))) + 100, Beginnings(list(CHANCES), str))


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("", 1),
        ("t", 0.94),
        ("the", 0.7),
        ("therapy", 0.2),
        ("ther", 0.2 + 0.4 / 2),
        ("thence", 0.1 / 4),
        ("ış", 0.01),
        ("The", 0),
        ("世", 0),
    ],
)
def test_letters_get_the_tokens_that_begin_with_them_and_a_share_of_a_shorter_one(opinion, letters, expected):
    assert opinion.probability(letters) == pytest.approx(expected, abs=1e-4)


def test_the_best_come_first(opinion):
    assert opinion.best == ["the", "two", "therapy", "then"]
