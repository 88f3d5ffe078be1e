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


def test_guessed_tokens_see_their_own_beam_and_can_be_gone_on_from(network):
    sources = [[5, 6, 7], [8, 9, 10, 11, 12]]
    decoder = Decoder(network, sources)
    decoder.force([[3], [4, 13]])
    steps = [
        ([[20, 21, 22, 23], [30, 31, 32, -1]], [[0, 0, 0, 0], [0, 0, 0, -1]], [[0, 1, 2, 0], [0, 0, 1, 0]]),
        ([[24, 25, 26, -1], [33, -1, -1, -1]], [[1, 1, 3, -1], [2, -1, -1, -1]], [[0, 1, 0, 0], [0] * 4]),
    ]
    found = np.concatenate([decoder.advance(*map(np.array, step)).states for step in steps])
    read = [
        *((0, [3, *rest]) for rest in ([20], [20, 21], [20, 21, 22], [23])),
        *((1, [4, 13, *rest]) for rest in ([30], [31], [31, 32])),
        *((0, [3, *rest]) for rest in ([20, 21, 24], [20, 21, 24, 25], [23, 26])),
        (1, [4, 13, 31, 32, 33]),
    ]
    alone = [Decoder(network, [sources[at]]).force([target]).states[-1] for at, target in read]
    np.testing.assert_allclose(found, np.stack(alone), atol=1e-4)
