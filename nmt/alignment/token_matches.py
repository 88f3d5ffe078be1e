"""Which of the encoder's tokens stand for one another in a stretch of two texts.

Tokens compete for partners, so one that is well matched in the next sentence is of no use to this one. Only
the stretch takes part, which keeps the evidence the same in a document of any length.
"""

from collections.abc import Sequence

import numpy as np

from nmt.alignment.coarse import unit
from nmt.alignment.coverage import evidence
from nmt.alignment.evidence import Features
from nmt.alignment.lattice import Links, Spans
from nmt.alignment.ragged import Ints, Reals, ranges

_SHARPNESS, _LIKE_BY_CHANCE = 12, 0.3
"""Two tokens attract each other by exp(sharpness × (their cosine - that of chance))."""
_NO_PARTNER, _ROUNDS = 5, 5
_TOKENS_TO_BELIEVE = 50
_TRUST = 300
_EDGE_TOKENS = 2


class Stretch:
    """The tokens of the sentences that some links have on one side."""

    def __init__(self, tokens: Sequence[np.ndarray], sizes: Ints, spans: Spans) -> None:
        self.sizes, window = sizes, spans.window
        vectors = np.concatenate(tokens[window], dtype=np.float32)
        # The mean tells of the language and the subject.
        self.vectors = unit(vectors - vectors.sum(0) / (len(vectors) + _TOKENS_TO_BELIEVE))
        counts = sizes[window]
        self.owners = np.repeat(np.arange(window.start, window.stop), counts)
        self.members = np.repeat(np.eye(len(counts), dtype=np.float32), counts, axis=1)
        """[sentences, tokens]"""
        before = ranges(0 * counts, counts)
        self.edges = np.exp(-np.array([before, sizes[self.owners] - 1 - before], np.float32) / _EDGE_TOKENS)
        """How near each token is to its sentence's beginning, and to its end."""


def token_features(links: Links, source: Stretch, target: Stretch) -> Features:
    # Worked in place, since long sentences make it large.
    table = source.vectors @ target.vectors.T
    table -= _LIKE_BY_CHANCE
    table *= _SHARPNESS
    np.exp(table, out=table)
    # Sharp matches count by how far they exceed loose ones, which any words on one subject find.
    for name, power in ("tokens loosely found", 1), ("tokens found", 2):
        table **= power
        rows, columns = _balanced(table)
        to_target = (source.members * rows) @ table * columns
        to_source = (target.members * columns) @ table.T * rows
        found = evidence(_TRUST * to_target, target.owners, *links[::-1], target.sizes, source.sizes)
        yield name, found + evidence(_TRUST * to_source, source.owners, *links, source.sizes, target.sizes)
    matched = to_target @ target.members.T
    yield "tokens matched", links.totals(matched) / 5
    yield "weakest edge", _weakest_edge(links, matched, source.sizes, target.sizes)
    for edge, name in enumerate(["same beginning", "same end"]):
        own, other = source.members * rows * source.edges[edge], target.members * columns * target.edges[edge]
        at_edge = Links(*(_edges(spans)[edge] for spans in links))
        yield name, np.log(0.1 + 5 * links.totals(own @ table @ other.T, at_edge))


def _balanced(table: Reals) -> tuple[Reals, Reals]:
    """Sinkhorn's factors for the rows and the columns, with which no token has more than one partner."""
    rows: Reals = np.ones(len(table), np.float32)
    for _ in range(_ROUNDS):
        columns = 1 / (rows @ table + _NO_PARTNER)
        rows = 1 / (table @ columns + _NO_PARTNER)
    return rows, columns


def _edges(spans: Spans) -> tuple[Spans, Spans]:
    """The first sentence of each, and the last."""
    return Spans(spans.first, spans.first + 1), Spans(spans.end - 1, spans.end)


def _weakest_edge(links: Links, matched: Reals, source_sizes: Ints, target_sizes: Ints) -> Reals:
    """Of a merge's outer sentences, the least share of tokens that is matched within the link."""
    source, target = links
    shares = [
        *(links.totals(matched, Links(one, target)) / source_sizes[one.first] for one in _edges(source)),
        *(links.totals(matched, Links(source, one)) / target_sizes[one.first] for one in _edges(target)),
    ]
    return np.log(0.02 + np.min(shares, 0)) * (source.sizes + target.sizes > 2)
