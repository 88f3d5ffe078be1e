import random

import pytest
from sacrebleu.metrics.lib_ter import BeamEditDistance

from nmt.metrics.banded import banded_distance


@pytest.mark.parametrize("seed", range(4))
def test_equals_sacrebleu_at_any_slope(seed):
    chance = random.Random(seed)
    for _ in range(100):
        vocabulary = chance.choice([2, 10, 500])
        text = [str(chance.randrange(vocabulary)) for _ in range(chance.randrange(2, 220))]
        cut = chance.randrange(1, len(text))
        other = chance.choice([text[cut:] + text[:cut], text[cut:], text[:cut], text[cut : cut + 3]])
        words, goal = chance.sample([text, other], 2)
        assert banded_distance(words, goal) == BeamEditDistance(goal)(words)[0]
