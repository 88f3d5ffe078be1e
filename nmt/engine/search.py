"""Beam search for one sentence. `nmt.engine.stepping` runs it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from nmt.engine.network import Floats, Ints
from nmt.engine.vocabulary import Vocabulary

MAX_BEAM = 15
_LOOP_TURNS, _LOOP_TOKENS = 3, 12

Candidates = list[tuple[float, int]]
"""Log-probabilities with their tokens."""
Speller = Callable[[int, str], Candidates]
"""For a live hypothesis, the likeliest tokens that go on with given letters."""


@dataclass(frozen=True)
class SearchSettings:
    """The defaults drop half of the work of a full beam; BLEU is unchanged (docs/benchmarks.md)."""

    beam: int = 4
    margin: float = 0.8
    """A hypothesis whose log-probability is this far below the best of its length is dropped."""
    context: int = 3
    """Hypotheses that end in the same tokens, this many, go on alike, so only the best is kept."""
    batch_scale: float = 1.0
    """Of the device's batch size. Larger batches are faster and take more memory; results are the same."""
    guesses: bool = True
    """Whether a step may also read guessed tokens."""


class Predictions(NamedTuple):
    """What the decoder makes of several beginnings of translations."""

    beginnings: Sequence[Sequence[int]]
    """Each from the start token on."""
    states: Floats
    log_probs: Floats
    """[rows, CANDIDATES], best first."""
    tokens: Ints

    def only(self, rows: list[int]) -> "Predictions":
        if len(rows) == len(self.beginnings):
            return self
        beginnings = [self.beginnings[row] for row in rows]
        return Predictions(beginnings, self.states[rows], self.log_probs[rows], self.tokens[rows])


Advisor = Callable[[Sequence[Any], Predictions], Iterable[Candidates]]
"""Given each row's experts, gives other candidates in place of the decoder's."""


class Brief(NamedTuple):
    """What is known of a sentence beyond its source."""

    advisor: Advisor
    experts: Any = None
    precedents: Sequence[Sequence[int]] = ()
    """Translations that this one may resemble, for the `Guesser`."""


@dataclass(frozen=True)
class Task:
    """One sentence to translate."""

    source: Sequence[int]
    forced: Sequence[int]
    """The start token, and whatever must follow it."""
    end: int
    target: Vocabulary
    max_length: int
    min_length: int = 0
    """Both lengths count the tokens after the forced ones."""
    letters: str = ""
    """How the text after the forced tokens must begin, such as half a word."""
    heads: Sequence[int] = ()
    """The cross-attention heads to record."""
    brief: Callable[[], Brief] | None = None
    """Called when the search begins, so that a document's briefs do not all exist at once."""
    beam: "Callable[[Task, SearchSettings], Beam] | None" = None
    """Another kind of search than the usual one."""
    may_loop: bool = False
    """The source repeats itself, so the translation may too."""


@dataclass(slots=True)
class Hypothesis:
    tokens: tuple[int, ...] = ()
    log_prob: float = 0.0
    attention: tuple[Floats, ...] = ()
    """[the task's heads, X] for each token that the decoder has read: the forced ones, then all of `tokens`
    but the last."""
    letters: str = ""
    """Those of the task's letters that are still to come."""
    totals: tuple[float, ...] = ()
    """`log_prob` as it stood after each token."""

    @property
    def score(self) -> float:
        return self.log_prob / len(self.tokens)

    def continued(self, kept: int, rest: "Hypothesis") -> "Hypothesis":
        """The first `kept` tokens, then those of a search that was forced to begin with them."""
        before = self.totals[kept - 1] if kept else 0.0
        totals = (*self.totals[:kept], *(before + total for total in rest.totals))
        return Hypothesis(self.tokens[:kept] + rest.tokens, totals[-1], rest.attention, totals=totals)


class Beam:
    """The search for one sentence. The best hypothesis has the highest log-probability per token."""

    def __init__(self, task: Task, settings: SearchSettings) -> None:
        self.task, self._settings = task, settings
        self.width = settings.beam
        """The most hypotheses that can be live."""
        self.live = [Hypothesis(letters=task.letters)]
        self.finished: list[Hypothesis] = []
        self._looping: list[Hypothesis] = []

    @property
    def best(self) -> Hypothesis:
        return max(self.finished or self._looping, key=lambda hypothesis: hypothesis.score)

    def explore(self, spell: Speller) -> None:
        """Before each advance, a beam may ask about tokens that are not among the candidates."""

    def advance(self, candidates: Sequence[Candidates], attention: Sequence[Sequence[Floats]]) -> None:
        """Both arguments have an entry for each live hypothesis."""
        task, settings = self.task, self._settings
        length = len(self.live[0].tokens) + 1
        ranked = [
            (hypothesis.log_prob + log_prob, parent, token)
            for parent, hypothesis in enumerate(self.live)
            for log_prob, token in candidates[parent]
            if token != task.end or length > task.min_length
        ]
        ranked.sort(key=itemgetter(0), reverse=True)
        floor = ranked[0][0] - settings.margin
        if self.finished:
            # Below this, not even a free next token would catch up with the best finished hypothesis.
            floor = max(floor, self.best.score * (length + 1))
        kept: dict[tuple[int, ...], Hypothesis] = {}
        for log_prob, parent, token in ranked:
            if len(kept) == settings.beam or log_prob < floor:
                break
            extended = self._extended(self.live[parent], token, log_prob, attention[parent])
            if token == task.end or length >= task.max_length:
                self.finished.append(extended)
            elif not task.may_loop and ends_in_a_loop(extended.tokens):
                self._looping.append(extended)
            else:
                kept.setdefault(extended.tokens[-settings.context :], extended)
        self.live = list(kept.values()) if len(self.finished) < settings.beam else []

    def _extended(
        self, before: Hypothesis, token: int, log_prob: float, read: Sequence[Floats]
    ) -> Hypothesis:
        letters = before.letters and before.letters[len(self.task.target.piece(token)) :]
        totals = (*before.totals, log_prob)
        return Hypothesis((*before.tokens, token), log_prob, (*before.attention, *read), letters, totals)


def ends_in_a_loop(tokens: Sequence[int]) -> bool:
    """The same tokens three times in a row, or more often if they are few."""
    if tokens.count(tokens[-1]) < _LOOP_TURNS:
        return False
    for period in range(1, len(tokens) // _LOOP_TURNS + 1):
        length = max(_LOOP_TURNS * period, _LOOP_TOKENS)
        if tokens[-1 - period] == tokens[-1] and tokens[-length:-period] == tokens[period - length :]:
            return len(tokens) >= length
    return False
