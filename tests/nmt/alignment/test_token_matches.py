import numpy as np

from nmt.alignment.lattice import Links, Spans
from nmt.alignment.token_matches import Stretch, token_features

WORDS = np.random.default_rng(0).integers(-20, 20, (60, 96)).astype(np.int8)


def features(source, target, *links):
    """A sentence is the numbers of its words, and a link the two ends of its source and of its target."""
    a, b, c, d = np.array(links).T
    links = Links(Spans(a, b), Spans(c, d))
    stretches = (
        Stretch([WORDS[list(one)] for one in text], np.array(list(map(len, text))), spans)
        for text, spans in zip([source, target], links, strict=True)
    )
    return dict(token_features(links, *stretches))


def test_a_word_said_twice_has_only_one_partner():
    once = features([range(10)], [range(10)], (0, 1, 0, 1))["tokens matched"]
    twice = features([range(10)], [range(10)] * 2, (0, 1, 0, 2))["tokens matched"]
    assert abs(twice - once) < 0.25 * once


def test_a_merge_with_a_stranger_has_a_weak_edge():
    target = [range(8), range(8, 16), range(30, 38)]
    right, wrong = features([range(16)], target, (0, 1, 0, 2), (0, 1, 0, 3))["weakest edge"]
    assert right > -0.5 > -3 > wrong


def test_a_link_cut_short_begins_alike_and_ends_otherwise():
    found = features([range(24)], [range(12), range(12, 24)], (0, 1, 0, 2), (0, 1, 0, 1))
    assert np.ptp(found["same beginning"]) < 1e-6
    assert found["same end"][0] > found["same end"][1] + 2
