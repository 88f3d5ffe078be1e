"""A language model's opinion of the next token. It reads the decoder's draft, and nothing else."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nmt.engine.network import Floats, Ints
from nmt.engine.search import Hypothesis
from nmt.engine.vocabulary import WORD_START, Vocabulary
from nmt.lm.reader import LanguageModel, Opinion

FEATURES = ("judged", "lm_log_prob", "lm_share")
_JUDGED_WORDS = 6
_DOUBT = 0.2
"""A word is judged if the log-probability of its first token is at least this far below zero."""


class LmExpert:
    """For one sentence. A hypothesis is at a word of the draft when it ends as the draft does before it."""

    def __init__(self, model: LanguageModel, draft: Hypothesis, start: int, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        pieces = list(map(vocabulary.piece, draft.tokens[:-1]))
        starts = [at for at, piece in enumerate(pieces) if at == 0 or piece.startswith(WORD_START)]
        words = ["".join(pieces[a:b]).lstrip(WORD_START) or "-" for a, b in pairwise([*starts, len(pieces)])]
        doubt = -np.diff([0, *draft.totals])[starts]
        doubtful = [int(word) for word in np.argsort(-doubt)[:_JUDGED_WORDS] if doubt[word] > _DOUBT]
        written = (start, *draft.tokens)
        uses = Counter(written)
        self._after: dict[tuple[int, ...], tuple[Opinion, list[int]]] = {}
        for word, opinion in (model.read(words, doubtful) if doubtful else {}).items():
            proposed = [ids[0] for ids in (vocabulary.encode(text).ids for text in opinion.best) if ids]
            context = written[: starts[word] + 1]
            self._after[context[-2:]] = opinion, proposed
            if uses[context[-1]] == 1:
                self._after[context[-1:]] = opinion, proposed

    def opinion(self, beginning: Sequence[int], given: Ints, count: int) -> tuple[Ints, Floats]:
        """`count` candidates of its own, -1 where it has none, and FEATURES of the given ones and those."""
        own = np.full(count, -1)
        found = self._after.get(tuple(beginning[-2:])) or self._after.get(tuple(beginning[-1:]))
        if not found:
            return own, np.zeros((len(given) + count, len(FEATURES)), np.float32)
        opinion, proposed = found
        new = [token for token in dict.fromkeys(proposed) if token not in given][:count]
        own[: len(new)] = new
        pieces = [self._vocabulary.piece(token) if token >= 0 else "" for token in (*given, *own)]
        judged = [len(piece) > 1 and piece[0] == WORD_START for piece in pieces]
        chances = np.array(
            [opinion.probability(p[1:]) if j else 0 for p, j in zip(pieces, judged, strict=True)]
        )
        features = [judged, 1 + np.log(chances + 1e-6) / 14, chances / (chances.sum() + 1e-6)]
        return own, np.array(features, np.float32).T
