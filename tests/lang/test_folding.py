import pytest

from lang.folding import fold_case


@pytest.mark.parametrize(
    ("one", "other"),
    [("IŞIK", "ışık"), ("İLK", "ilk"), ("I\u0307LK", "ilk"), ("INDEX", "index"), ("MASSE", "Maße")],
)
def test_cases_fold_together(one, other):
    assert fold_case(one) == fold_case(other)


def test_other_letters_stay_apart():
    assert fold_case("ŞIK") != fold_case("sık")
