"""Beam search over a batch of sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from nmt.engine.decoder import Decoder
from nmt.engine.network import Floats, Ints, Network, StepOutput
from nmt.engine.vocabulary import WORD_START, Vocabulary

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


class Predictions(NamedTuple):
    """What the decoder makes of several beginnings of one sentence's translation."""

    beginnings: Sequence[Sequence[int]]
    """Each from the start token on."""
    states: Floats
    log_probs: Floats
    """[rows, CANDIDATES], best first."""
    tokens: Ints


Advisor = Callable[[Predictions], Sequence[Candidates]]
"""Gives other candidates in place of the decoder's."""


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
    advisor: Callable[[], Advisor] | None = None
    """Called when the search begins, so that a document's advisors do not all exist at once."""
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
        self.parents: list[int] = []
        self.advisor = task.advisor() if task.advisor else None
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
        kept: dict[tuple[int, ...], tuple[Hypothesis, int]] = {}
        for log_prob, parent, token in ranked:
            if len(kept) == settings.beam or log_prob < floor:
                break
            extended = self._extended(self.live[parent], token, log_prob, attention[parent])
            if token == task.end or length >= task.max_length:
                self.finished.append(extended)
            elif not task.may_loop and ends_in_a_loop(extended.tokens):
                self._looping.append(extended)
            else:
                kept.setdefault(extended.tokens[-settings.context :], (extended, parent))
        going = kept.values() if len(self.finished) < settings.beam else ()
        self.live, self.parents = [hypothesis for hypothesis, _ in going], [parent for _, parent in going]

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


def search(
    network: Network,
    tasks: Sequence[Task],
    settings: SearchSettings,
    pause: Callable[[], object] = lambda: None,
) -> Iterator[tuple[int, Hypothesis]]:
    """Gives each task's index and best hypothesis as soon as that task is finished."""
    decoder = Decoder(network, [task.source for task in tasks], pause)
    batch = [(index, (task.beam or Beam)(task, settings)) for index, task in enumerate(tasks)]
    output = decoder.force([task.forced for task in tasks])
    while True:
        end = 0
        for (index, beam), attention in zip(batch, output.attention, strict=True):
            start, end = end, end + len(beam.live)
            candidates = _candidates(network, output, slice(start, end), beam)
            beam.advance(candidates, _recorded(attention, beam))
            if not beam.live:
                yield index, beam.best
        going = [sentence for sentence, (_, beam) in enumerate(batch) if beam.live]
        if not going:
            return
        if len(going) < len(batch):
            # The last sentences fill the gaps, so that few caches move.
            last = reversed(going)
            going = [sentence if batch[sentence][1].live else next(last) for sentence in range(len(going))]
            decoder.keep(going)
            batch = [batch[sentence] for sentence in going]
        tokens, parents = np.full((2, len(batch), max(beam.width for _, beam in batch)), -1)
        for sentence, (_, beam) in enumerate(batch):
            tokens[sentence, : len(beam.live)] = [hypothesis.tokens[-1] for hypothesis in beam.live]
            parents[sentence, : len(beam.live)] = beam.parents
        output = decoder.advance(tokens, parents)


def _recorded(attention: Floats, beam: Beam) -> Sequence[Sequence[Floats]]:
    """From [all heads, Q, X], what each live hypothesis attended to as it read its newest tokens."""
    if not beam.task.heads:
        return [()] * len(beam.live)
    cells = list(attention[beam.task.heads].swapaxes(0, 1))
    return [[cell] for cell in cells[: len(beam.live)]] if beam.parents else [cells[: len(beam.task.forced)]]


def _candidates(network: Network, output: StepOutput, rows: slice, beam: Beam) -> list[Candidates]:
    """The best next tokens of each live hypothesis, among those that agree with its letters."""
    task, log_probs, tokens = beam.task, output.best_log_probs[rows], output.best_tokens[rows]
    count = beam.width + 1
    if beam.advisor:
        beginnings = [(*task.forced, *hypothesis.tokens) for hypothesis in beam.live]
        found = list(
            beam.advisor(Predictions(beginnings, network.fetch(output.states[rows]), log_probs, tokens))
        )
    else:
        found = list(map(list, map(zip, log_probs[:, :count].tolist(), tokens[:, :count].tolist())))

    def spell(index: int, letters: str) -> Candidates:
        allowed = task.target.spelling(letters) or [task.target.unknown]
        allowed += [task.end] * (letters == WORD_START)
        row = rows.start + index
        scores = network.fetch(output.logits[row])[allowed] - output.normaliser[row]
        best = {allowed[i]: float(scores[i]) for i in np.argsort(-scores)[:count]}
        best |= {token: log_prob for log_prob, token in found[index] if token in allowed}
        return [(log_prob, token) for token, log_prob in best.items()]

    for index, hypothesis in enumerate(beam.live):
        if hypothesis.letters:
            found[index] = spell(index, hypothesis.letters)
    beam.explore(spell)
    return found
