"""Which source token each target token translates, read from cross-attention.

Only a few heads align, and they differ from model to model: the mean of all heads puts about a quarter of
t5-small's tags round the right words, and the best eight about four fifths. So a model's heads are chosen by
showing it names and numbers, whose alignment is known in any language.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lang.sentences import Link, Span
from nmt.engine.dialect import Dialect
from nmt.engine.network import Floats
from nmt.engine.scheduler import Scheduler
from nmt.engine.vocabulary import Encoded

_NAMES = (
    "Anna Berlin 17 Paris 2004 Microsoft David 86 Tokyo NATO Maria 350 Ankara Google 1923 Madrid 42 Linux"
)
_PROBES, _HEADS, _LINKS_A_TOKEN = 8, 8, 4


class AlignmentHeads(NamedTuple):
    heads: Sequence[int]
    """Counted through all layers."""
    lags: Sequence[int]
    """0 if the head finds a token's source while the token is being chosen, 1 if only as it is read back."""

    def each(self, attention: Floats, dialect: Dialect, source_length: int) -> Floats:
        """From [heads, tokens read, X] to [heads, target tokens, source tokens]."""
        first, tokens = len(dialect.instruction), attention.shape[1] - 1
        attention = attention[:, :, first : first + source_length]
        return np.stack([head[lag : lag + tokens] for head, lag in zip(attention, self.lags, strict=True)])


def choose_heads(dialect: Dialect, scheduler: Scheduler, count: int) -> AlignmentHeads:
    """The heads, among `count`, that best follow names into a list where they stand in another order."""
    every = AlignmentHeads([*range(count), *range(count)], [0] * count + [1] * count)
    draw, hits = random.Random(0), np.zeros(2 * count)
    for _ in range(_PROBES):
        names = draw.sample(_NAMES.split(), 8)
        texts = " ".join(names), " ".join(names[:2] + names[5:] + names[2:5])
        source, target = dialect.source.encode(texts[0]), dialect.target.encode(texts[1])
        same_name = _word_of_each_token(texts[1], target)[:, None] == _word_of_each_token(texts[0], source)
        if task := dialect.reading(source.ids, target.ids, every.heads):
            ((_, read),) = scheduler.read([task], urgent=True)
            hits += (every.each(read.attention, dialect, len(source.ids)) * same_name).sum((1, 2))
    best = np.argsort(-hits)[:_HEADS].tolist()
    return AlignmentHeads([every.heads[i] for i in best], [every.lags[i] for i in best])


def strongest_links(alignment: Floats, source: Sequence[Span], target: Sequence[Span]) -> list[Link]:
    strongest = np.argsort(-alignment, axis=1)[:, :_LINKS_A_TOKEN].tolist()
    return [(source[s], span, float(alignment[t, s])) for t, span in enumerate(target) for s in strongest[t]]


def links_in_order(source: Sequence[Span], target: Sequence[Span]) -> list[Link]:
    return [(source[t * len(source) // len(target)], span, 1.0) for t, span in enumerate(target) if source]


def _word_of_each_token(text: str, encoded: Encoded) -> np.ndarray:
    words = text.split()
    return np.array([words[text.count(" ", 0, end)] for _, end in encoded.spans])
