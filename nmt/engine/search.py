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

Candidates = list[tuple[float, int]]
"""Log-probabilities with their tokens."""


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
        self.live = [Hypothesis(letters=task.letters)]
        self.parents: list[int] = []
        self.advisor = task.advisor() if task.advisor else None
        self.finished: list[Hypothesis] = []

    @property
    def best(self) -> Hypothesis:
        return max(self.finished, key=lambda hypothesis: hypothesis.score)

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
            before = self.live[parent]
            tokens = (*before.tokens, token)
            letters = before.letters and before.letters[len(task.target.piece(token)) :]
            read = (*before.attention, *attention[parent])
            extended = Hypothesis(tokens, log_prob, read, letters, (*before.totals, log_prob))
            if token == task.end or length >= task.max_length:
                self.finished.append(extended)
            else:
                kept.setdefault(tokens[-settings.context :], (extended, parent))
        going = kept.values() if len(self.finished) < settings.beam else ()
        self.live, self.parents = [hypothesis for hypothesis, _ in going], [parent for _, parent in going]


def search(
    network: Network,
    tasks: Sequence[Task],
    settings: SearchSettings,
    pause: Callable[[], object] = lambda: None,
) -> Iterator[tuple[int, Hypothesis]]:
    """Gives each task's index and best hypothesis as soon as that task is finished."""
    decoder = Decoder(network, [task.source for task in tasks], pause)
    batch = [(index, Beam(task, settings)) for index, task in enumerate(tasks)]
    output = decoder.force([task.forced for task in tasks])
    while True:
        end = 0
        for (index, beam), attention in zip(batch, output.attention, strict=True):
            start, end = end, end + len(beam.live)
            candidates = _candidates(network, output, slice(start, end), beam, settings.beam + 1)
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
        tokens, parents = np.full((2, len(batch), settings.beam), -1)
        for sentence, (_, beam) in enumerate(batch):
            tokens[sentence, : len(beam.live)] = [hypothesis.tokens[-1] for hypothesis in beam.live]
            parents[sentence, : len(beam.live)] = beam.parents
        output = decoder.advance(tokens, parents)


def _recorded(attention: Floats, beam: Beam) -> Sequence[Sequence[Floats]]:
    """From [all heads, Q, X], what each live hypothesis attended to as it read its newest tokens."""
    if not beam.task.heads:
        return [()] * len(beam.live)
    cells = list(attention[beam.task.heads].swapaxes(0, 1))
    return [[cell] for cell in cells] if beam.parents else [cells[: len(beam.task.forced)]]


def _candidates(
    network: Network, output: StepOutput, rows: slice, beam: Beam, count: int
) -> list[Candidates]:
    """The best next tokens of each live hypothesis, among those that agree with its letters."""
    task, log_probs, tokens = beam.task, output.best_log_probs[rows], output.best_tokens[rows]
    if beam.advisor:
        beginnings = [(*task.forced, *hypothesis.tokens) for hypothesis in beam.live]
        found = list(
            beam.advisor(Predictions(beginnings, network.fetch(output.states[rows]), log_probs, tokens))
        )
    else:
        found = list(map(list, map(zip, log_probs[:, :count].tolist(), tokens[:, :count].tolist())))
    for index, hypothesis in enumerate(beam.live):
        if hypothesis.letters:
            allowed = task.target.spelling(hypothesis.letters) or [task.target.unknown]
            allowed += [task.end] * (hypothesis.letters == WORD_START)
            row = rows.start + index
            scores = network.fetch(output.logits[row])[allowed] - output.normaliser[row]
            best = {allowed[i]: float(scores[i]) for i in np.argsort(-scores)[:count]}
            best |= {token: log_prob for log_prob, token in found[index] if token in allowed}
            found[index] = [(log_prob, token) for token, log_prob in best.items()]
    return found
