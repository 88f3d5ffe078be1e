"""How well the other side of a link accounts for each word, as in IBM model 1.

Each sentence of the other side *offers* a word some probability. The word's evidence is the log of how much
more the linked sentences offer than as many tokens drawn from the whole document would.
"""

import numpy as np

from nmt.alignment.lattice import Spans
from nmt.alignment.ragged import Ints, Ragged, Reals, starts_of
from nmt.alignment.side import Side

LONGEST_SPAN = 5
_UNSEEN_TOKENS, _LEAST_CHANCE = 200, 1 / 2000
_TRUST = 0.3


class KeyCoverage:
    """Of one side's keys by the other's offers."""

    def __init__(self, side: Side, keys: Ragged, other: Side, offers: Ragged, strengths: Reals) -> None:
        # A key is numbered anew in each document, which has frequencies of its own.
        span = 1 + int(max(keys.values.max(initial=0), offers.values.max(initial=0)))
        offered, offer_numbers = np.unique(
            other.documents[offers.row_of_value] * span + offers.values, return_inverse=True
        )
        wanted = side.documents[keys.row_of_value] * span + keys.values
        numbers = offered.searchsorted(wanted)
        self._keys = Ragged(numbers, keys.starts).only(np.append(offered, -1)[numbers] == wanted)
        is_wanted = np.bincount(self._keys.values, minlength=len(offered))[offer_numbers] > 0
        self._offers = Ragged(offer_numbers, offers.starts).only(is_wanted)
        tokens = np.bincount(other.documents, other.tokens)[offered // span] + _UNSEEN_TOKENS
        chance = np.bincount(offer_numbers, strengths, len(offered)) / tokens + _LEAST_CHANCE
        self._odds = (_TRUST * strengths / chance[offer_numbers])[is_wanted]
        self._key_rows, self._offer_rows = self._keys.row_of_value, self._offers.row_of_value
        self._tokens = side.tokens, other.tokens
        self._slots = np.full(len(offered), -1)
        self.known = self._keys.starts
        """Before each sentence, how many keys the other document has something to offer for."""

    def __call__(self, spans: Spans, other: Spans) -> Reals:
        if not len(self._key_rows):
            return np.zeros(len(spans.end))
        rows, columns = spans.window, other.window
        mine = slice(self._keys.starts[rows.start], self._keys.starts[rows.stop])
        theirs = slice(self._offers.starts[columns.start], self._offers.starts[columns.stop])
        offered, width = self._offers.values[theirs], columns.stop - columns.start
        self._slots[offered] = np.arange(len(offered))
        slots, wanted = self._slots[offered], self._slots[self._keys.values[mine]]
        self._slots[offered] = -1
        cells = (self._offer_rows[theirs] - columns.start) * len(offered) + slots
        table = np.bincount(cells, self._odds[theirs], width * len(offered)).reshape(width, len(offered))
        odds = table.take(wanted[wanted >= 0], axis=1).astype(np.float32)
        return evidence(odds, self._key_rows[mine][wanted >= 0], spans, other, *self._tokens)


def evidence(
    odds: Reals, owners: Ints, spans: Spans, other: Spans, tokens: Ints, other_tokens: Ints
) -> Reals:
    """`odds` is [the other window's sentences, words], and `owners` has each word's sentence.

    Gives a sum over the words of each link. A word counts by one over the root of its sentence's length,
    since the words of a sentence are far from independent witnesses.
    """
    rows, columns = spans.window, other.window
    width, running = len(odds), starts_of(other_tokens[columns]).astype(np.float32)
    logs = np.zeros((LONGEST_SPAN, *odds.shape), np.float32)
    offered = np.zeros_like(odds)
    for back in range(min(LONGEST_SPAN, width)):
        offered[: width - back] += odds[back:]
        sizes = running[back + 1 :] - running[: width - back]
        np.multiply(offered[: width - back], 1 / sizes[:, None], out=logs[back, : width - back])
    logs += 1
    # Column r of `before` picks the words of the sentences before the r-th.
    before = owners[:, None] < np.arange(rows.start, rows.stop + 1)
    shares = before / np.sqrt(tokens[owners, None], dtype=np.float32)
    sums = np.log(logs, out=logs).reshape(LONGEST_SPAN * width, len(owners)) @ shares
    at = ((other.sizes - 1) * width + other.first - columns.start) * before.shape[1] - rows.start
    return sums.take(at + spans.end) - sums.take(at + spans.first)
