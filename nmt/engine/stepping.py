"""Taking the beams of a batch of sentences through the decoder together."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nmt.engine.decoder import Decoder
from nmt.engine.guessing import Guesser
from nmt.engine.network import Floats, Network, StepOutput
from nmt.engine.search import Advisor, Beam, Candidates, Hypothesis, Predictions, SearchSettings, Task
from nmt.engine.vocabulary import WORD_START

_CHEAP_ROWS = 4
"""Guesses fill a sentence's cells up to so many."""


class _Cell(NamedTuple):
    """What the decoder is given to read: the last token of a hypothesis, or a guess after it."""

    tokens: tuple[int, ...]
    parent: int = 0
    """The hypothesis's cell in the step before."""
    depth: int = 0
    """How many of the tokens are guessed."""


class _Lane:
    """One sentence of the batch. Its cells do not depend on the others', and so neither does its result."""

    def __init__(self, index: int, task: Task, settings: SearchSettings) -> None:
        self.index, self.task, self.beam = index, task, (task.beam or Beam)(task, settings)
        self.brief = task.brief() if task.brief else None
        self._guesser = Guesser(self.brief.precedents) if self.brief and settings.guesses else None
        self.cells = [_Cell(())]
        self.first_row = 0

    def advance(
        self, network: Network, output: StepOutput, attention: Floats, found: list[Candidates]
    ) -> None:
        """As far as the step's cells reach. `found` has the candidates of all the step's rows."""
        beam, cell_of = self.beam, {cell.tokens: at for at, cell in enumerate(self.cells)}
        read = self._recorded(attention)
        while beam.live and all(hypothesis.tokens in cell_of for hypothesis in beam.live):
            cells = [cell_of[hypothesis.tokens] for hypothesis in beam.live]
            rows = [self.first_row + cell for cell in cells]
            spell = partial(self._spell, network, output, found, rows)
            beam.explore(spell)
            candidates = [
                spell(at, hypothesis.letters) if hypothesis.letters else found[row]
                for at, (hypothesis, row) in enumerate(zip(beam.live, rows, strict=True))
            ]
            beam.advance(candidates, [read[cell] for cell in cells])
        self._fill_cells(cell_of)

    def _fill_cells(self, before: dict[tuple[int, ...], int]) -> None:
        live = dict.fromkeys(hypothesis.tokens for hypothesis in self.beam.live)
        room = min(self.beam.width, _CHEAP_ROWS) - len(live)
        self.cells = []
        for tokens in live:
            parent = before[tokens[:-1]]
            self.cells.append(_Cell(tokens, parent))
            if self._guesser and room > 0:
                beginning = (*self.task.forced, *tokens)
                guesses = self._guesser.after(
                    beginning, min(room, self.task.max_length - len(tokens) - 1), self.task.end
                )
                self.cells += [
                    _Cell((*tokens, *guesses[:depth]), parent, depth) for depth in range(1, len(guesses) + 1)
                ]
                # A step is saved only if all that stay live were guessed, the best above all.
                room = room - len(guesses) if guesses else 0

    def _recorded(self, attention: Floats) -> Sequence[Sequence[Floats]]:
        """From [all heads, Q, X], what each cell attended to. The first stands for all forced tokens."""
        if not self.task.heads:
            return [()] * len(self.cells)
        grid = list(attention[self.task.heads].swapaxes(0, 1))
        return [[cell] for cell in grid] if self.cells[0].tokens else [grid[: len(self.task.forced)]]

    def _spell(
        self,
        network: Network,
        output: StepOutput,
        found: list[Candidates],
        rows: list[int],
        at: int,
        letters: str,
    ) -> Candidates:
        task, row = self.task, rows[at]
        allowed = task.target.spelling(letters) or [task.target.unknown]
        allowed += [task.end] * (letters == WORD_START)
        scores = network.fetch(output.logits[row])[allowed] - output.normaliser[row]
        best = {allowed[i]: float(scores[i]) for i in np.argsort(-scores)[: self.beam.width + 1]}
        best |= {token: log_prob for log_prob, token in found[row] if token in allowed}
        return [(log_prob, token) for token, log_prob in best.items()]


def search(
    network: Network,
    tasks: Sequence[Task],
    settings: SearchSettings,
    pause: Callable[[], object] = lambda: None,
) -> Iterator[tuple[int, Hypothesis]]:
    """Gives each task's index and best hypothesis as soon as that task is finished."""
    decoder = Decoder(network, [task.source for task in tasks], pause)
    batch = [_Lane(index, task, settings) for index, task in enumerate(tasks)]
    output = decoder.force([task.forced for task in tasks])
    while True:
        found = _candidates(network, output, batch)
        for lane, attention in zip(batch, output.attention, strict=True):
            lane.advance(network, output, attention, found)
            if not lane.cells:
                yield lane.index, lane.beam.best
        going = [sentence for sentence, lane in enumerate(batch) if lane.cells]
        if not going:
            return
        if len(going) < len(batch):
            # The last sentences fill the gaps, so that few caches move.
            last = reversed(going)
            going = [sentence if batch[sentence].cells else next(last) for sentence in range(len(going))]
            decoder.keep(going)
            batch = [batch[sentence] for sentence in going]
        width = max(lane.beam.width for lane in batch)
        grid = [
            [(tokens[-1], parent, depth) for tokens, parent, depth in lane.cells]
            + [(-1, -1, 0)] * (width - len(lane.cells))
            for lane in batch
        ]
        output = decoder.advance(*np.array(grid).transpose(2, 0, 1))


def _candidates(network: Network, output: StepOutput, batch: Sequence[_Lane]) -> list[Candidates]:
    """The best next tokens after each row. An advisor is asked once for all the sentences that it advises."""
    found: list[Candidates] = []
    advised: defaultdict[Advisor, list[_Lane]] = defaultdict(list)
    for lane in batch:
        lane.first_row = len(found)
        if lane.brief:
            advised[lane.brief.advisor].append(lane)
            found += [[] for _ in lane.cells]
        else:
            best = np.s_[len(found) : len(found) + len(lane.cells), : lane.beam.width + 1]
            found += map(
                list, map(zip, output.best_log_probs[best].tolist(), output.best_tokens[best].tolist())
            )
    for advisor, lanes in advised.items():
        rows = [lane.first_row + at for lane in lanes for at in range(len(lane.cells))]
        beginnings = [(*lane.task.forced, *cell.tokens) for lane in lanes for cell in lane.cells]
        experts = [lane.brief.experts for lane in lanes if lane.brief for _ in lane.cells]
        ranked = output.best_log_probs[rows], output.best_tokens[rows]
        predictions = Predictions(beginnings, network.fetch(output.states[rows]), *ranked)
        for row, candidates in zip(rows, advisor(experts, predictions), strict=True):
            found[row] = candidates
    return found
