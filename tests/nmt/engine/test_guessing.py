import pytest

from nmt.engine.guessing import Guesser

END = 1


@pytest.mark.parametrize(
    ("precedents", "beginning", "guesses"),
    [
        ([], [0, 5], []),
        ([[0, 5, 6, 7, 8, 9, 10, 11, 12, END]], [0, 5, 6, 7], [8, 9]),
        ([[0, 5, 6, 7, 8, 9, 10, 11, 12, END]] * 9, [0, 5], [6, 7, 8]),
        ([[0, 5, 6, 7, END]] * 9, [0, 5, 6], [7]),
        # One token in common is too little, and so is a context that goes on in many ways.
        ([[0, 4, 6, 7, END]], [0, 5, 6], []),
        ([[0, 5, other, END] for other in range(6, 12)], [0, 5], []),
        ([[0, 4, 6, 7, END], [0, 5, 6, 8, END]], [0, 5, 6], [8]),
    ],
)
def test_it_guesses_as_far_as_it_is_likely_to_be_right(precedents, beginning, guesses):
    assert Guesser(precedents).after(beginning, 3, END) == guesses
