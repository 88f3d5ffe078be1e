import math

import pytest

from nmt.engine.translator import Translation
from server.usecases.translation.confidence import word_confidences
from tmx.segment import Segment


def test_a_word_has_the_product_of_its_tokens_and_its_place_among_the_tags():
    half = math.log(0.5)
    translation = Translation(
        "Ab cde f", tokens=[((2, 3), half), ((3, 4), half), ((4, 6), half), ((6, 8), half)]
    )
    tagged = "Ab <b0>cde</b0><x1/>f"
    words = word_confidences(translation, Segment.parse(tagged))
    assert [tagged[word.start : word.end] for word in words] == ["Ab", "cde", "f"]
    assert [word.confidence for word in words] == pytest.approx([1, 0.125, 0.5])
