"""The fused model: the search with its experts, then the language model's revision, then the last guard."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from nmt.engine.scheduler import is_short
from nmt.engine.search import Brief, Candidates, Hypothesis, Predictions, Task
from nmt.engine.translator import Job, Translator
from nmt.fusion.consultation import Consultation
from nmt.fusion.evidence import LM_COLUMNS, Evidence, Experts, Panel
from nmt.fusion.examples import Example, ExampleReader, ReadExample
from nmt.fusion.lm_expert import LmExpert
from nmt.fusion.served_gate import ServedGate
from nmt.fusion.shelf import Shelf
from nmt.fusion.whitening import Whitening
from nmt.lm.reader import LanguageModel

_SENTENCES_AT_ONCE = 500
"""Their examples are all held in memory together."""


class Fusion:
    """One gate and one translator. Safe to share between threads."""

    def __init__(self, translator: Translator, whitening: Whitening, gate: ServedGate) -> None:
        # Our products are small, and NumPy's idle threads would spin against the engine's.
        threadpool_limits(1, "blas")
        self.translator, self.gate, self._panel = translator, gate, Panel(translator.dialect, whitening)
        self._dialect, self._scheduler = translator.dialect, translator.scheduler
        self.reader = ExampleReader(self._dialect, self._scheduler, translator.aligning, whitening)

    def decode(
        self,
        jobs: Sequence[Job],
        lm: LanguageModel | None = None,
        background: bool = False,
        shelf: Shelf | None = None,
    ) -> Iterator[tuple[int, Hypothesis]]:
        """A sentence for which no expert has anything to say gets the plain model's translation."""
        urgent = not background and is_short([job.task for job in jobs])
        with self._scheduler.urgently() if urgent else nullcontext():
            for first in range(0, len(jobs), _SENTENCES_AT_ONCE):
                cases = self.consult(jobs[first : first + _SENTENCES_AT_ONCE], urgent, shelf)
                tasks = [self._advised(case) if case.examples else case.job.task for case in cases]
                drafts = self._scheduler.run(tasks, urgent)
                if lm:
                    drafts = iter(self._revised(cases, dict(drafts), lm, urgent).items())
                yield from ((first + index, best) for index, best in self._guarded(cases, drafts, urgent))

    def consult(self, jobs: Sequence[Job], urgent: bool, shelf: Shelf | None = None) -> list[Consultation]:
        read: dict[Example, ReadExample] = {}
        cases = [Consultation(job, self._dialect, read) for job in jobs]
        read |= self.reader.read((example for case in cases for example in case.examples), urgent, shelf)
        return cases

    def show_drafts(
        self, cases: Sequence[Consultation], drafts: Sequence[Hypothesis], lm: LanguageModel
    ) -> None:
        """Let the language model read each case's draft."""
        read_draft = partial(LmExpert, lm, start=self._dialect.start, vocabulary=self._dialect.target)
        with ThreadPoolExecutor(self._scheduler.workers) as pool:
            for case, expert in zip(cases, pool.map(read_draft, drafts), strict=True):
                case.lm = expert

    def evidence(
        self, cases: Sequence[Consultation], targets: Sequence[Sequence[int]], urgent: bool = False
    ) -> Iterator[tuple[int, Evidence]]:
        """What the gate would read before each token of the given translations, and before their end."""
        tasks = [
            replace(case.job.task, forced=[self._dialect.start, *target], heads=())
            for case, target in zip(cases, targets, strict=True)
        ]
        for index, reading in self._scheduler.read(tasks, urgent):
            experts = [cases[index].experts()] * len(tasks[index].forced)
            neighbours = self._panel.neighbours(experts, reading.predictions.states)
            yield index, self._panel.evidence(experts, neighbours, reading.predictions)

    def _advised(self, case: Consultation) -> Task:
        def brief() -> Brief:
            experts = case.experts()
            return Brief(self._advise, experts, experts.memory.precedents if experts.memory else ())

        return replace(case.job.task, brief=brief)

    def _advise(self, experts: Sequence[Experts], predictions: Predictions) -> list[Candidates]:
        return self.gate.advise(self._panel, experts, predictions)

    def _revised(
        self, cases: Sequence[Consultation], drafts: dict[int, Hypothesis], lm: LanguageModel, urgent: bool
    ) -> dict[int, Hypothesis]:
        """Decode again from the first token where the language model changes the gate's choice."""
        # A completion has to be quick, and its words are the translator's. A second try has had its say.
        open_to_it = [
            index for index, case in enumerate(cases) if not (case.job.prefix or case.job.task.beam)
        ]
        chosen, first_drafts = [cases[index] for index in open_to_it], [drafts[index] for index in open_to_it]
        self.show_drafts(chosen, first_drafts, lm)
        restarts = []
        for at, evidence in self.evidence(chosen, [draft.tokens[:-1] for draft in first_drafts], urgent):
            with_lm, features = self.gate(evidence).argmax(1), evidence.features.copy()
            features[..., LM_COLUMNS] = 0
            changed = with_lm != self.gate(evidence._replace(features=features)).argmax(1)
            changed &= evidence.tokens[np.arange(len(with_lm)), with_lm] != first_drafts[at].tokens
            if changed.any():
                task, kept = self._advised(chosen[at]), int(changed.argmax())
                forced = [*task.forced, *first_drafts[at].tokens[:kept]]
                restarts.append(
                    (open_to_it[at], kept, replace(task, forced=forced, max_length=task.max_length - kept))
                )
        for at, rest in self._scheduler.run([task for *_, task in restarts], urgent):
            index, kept, _ = restarts[at]
            drafts[index] = drafts[index].continued(kept, rest)
        return drafts

    def _guarded(
        self, cases: Sequence[Consultation], found: Iterator[tuple[int, Hypothesis]], urgent: bool
    ) -> Iterator[tuple[int, Hypothesis]]:
        """Where a number, name or negation looks wrong, take the plain translation if it has fewer faults."""
        doubtful = []
        for index, best in found:
            if cases[index].examples and self._faults(cases[index], best):
                doubtful.append((index, best))
            else:
                yield index, best
        for at, plain in self._scheduler.run([cases[index].job.task for index, _ in doubtful], urgent):
            index, fused = doubtful[at]
            yield index, min(fused, plain, key=partial(self._faults, cases[index]))

    def _faults(self, case: Consultation, best: Hypothesis) -> int:
        text = self._dialect.target.spelled([*case.job.task.forced[1:], *best.tokens[:-1]])
        restored = case.job.prepared.restored(text).text if case.job.prepared else text
        return case.source.faults(restored) + (best.tokens[-1] != self._dialect.end)
