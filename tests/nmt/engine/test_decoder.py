import numpy as np
import pytest

from nmt.engine.decoder import Decoder
from nmt.steps.gpu import TorchNetwork
from nmt.steps.loading import load_steps


@pytest.fixture(scope="module")
def network(random_marian):
    return TorchNetwork(*load_steps(random_marian()[0]), "cpu")


def test_beams_that_share_a_cache_see_only_their_own_ancestors(network):
    """Beams fork, die and outgrow the cache, and a sentence leaves; each must equal decoding it alone."""
    draw = np.random.default_rng(0)
    sources = [draw.integers(3, 999, length).tolist() for length in (4, 19, 7)]
    beams = [[draw.integers(3, 999, length).tolist()] for length in (1, 16, 5)]
    decoder = Decoder(network, sources)
    decoder.force([only for (only,) in beams])
    for step in range(40):
        if step == 25:
            decoder.keep([0, 2])
            del sources[1], beams[1]
        tokens, parents = draw.integers(3, 999, (len(beams), 4)), np.full((len(beams), 4), -1)
        for sentence, before in enumerate(beams):
            count = draw.integers(1, 5)
            parents[sentence, :count] = draw.integers(0, len(before), count)
            beams[sentence] = [[*before[parents[sentence, k]], tokens[sentence, k]] for k in range(count)]
        found = decoder.advance(tokens, parents).states
        pairs = [
            (source, target) for source, targets in zip(sources, beams, strict=True) for target in targets
        ]
        alone = [Decoder(network, [source]).force([target]).states[-1] for source, target in pairs]
        np.testing.assert_allclose(found, np.stack(alone), atol=1e-4)
