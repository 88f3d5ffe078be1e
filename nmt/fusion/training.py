"""Fitting a gate to what people really wrote next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from nmt.engine.translator import Job
from nmt.fusion.evidence import LM_COLUMNS, LM_SLOTS, MEMORY_COLUMNS, MEMORY_SLOTS, SLOTS, Evidence
from nmt.fusion.examples import Example, by_sentence
from nmt.fusion.fusion import Fusion
from nmt.fusion.gates import Gate
from nmt.lm.reader import LanguageModel

_LONGEST = 90
_REFIT_RATE, _REFIT_EPOCHS, _REFIT_BATCH = 5e-4, 3, 128
_DROPPED = ((MEMORY_SLOTS, MEMORY_COLUMNS, 0.03), (LM_SLOTS, LM_COLUMNS, 0.15))
"""How often each expert is left out, so that the gate works with any of them."""


class Lessons(NamedTuple):
    """One row for each token of some references."""

    features: Tensor
    log_probs: Tensor
    answers: Tensor
    """The slot of the token that was written, or SLOTS for any other."""

    @classmethod
    def of(cls, evidence: Evidence, written: Sequence[int]) -> Self:
        hits = np.pad(evidence.tokens == np.array(written)[:, None], ((0, 0), (0, 1)), constant_values=True)
        features = torch.from_numpy(evidence.features).half()
        return cls(features, torch.from_numpy(evidence.log_probs).float(), torch.from_numpy(hits.argmax(1)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(torch.cat, zip(*parts, strict=True)))


def lessons_of(
    taught: Sequence[tuple[tuple[str, str], Sequence[tuple[str, str]]]],
    fusion: Fusion,
    lm: LanguageModel | None,
    every: int = 1,
) -> Lessons | None:
    """From pairs, each with the examples that the memory had for it. None if all are too long.

    The language model reads every so many sentences, and only the plain model's draft of them: shown the
    reference, even to the right of a word, it would give the answer away.
    """
    dialect, jobs, references = fusion.translator.dialect, [], []
    for pair, examples in taught:
        for source, target in by_sentence(Example(*pair), dialect.pair):
            ids, reference = (side.ids for side in dialect.encode_pair(source, target))
            if ids and max(len(ids), len(reference)) < _LONGEST and (task := dialect.translating(ids)):
                jobs.append(Job(source, "", examples, task))
                references.append(reference)
    if not jobs:
        return None
    cases = fusion.consult(jobs, urgent=False)
    if lm:
        drafts = dict(fusion.translator.scheduler.run([job.task for job in jobs[::every]]))
        fusion.show_drafts(cases[::every], [drafts[index] for index in range(len(drafts))], lm)
    found = {
        at: Lessons.of(evidence, [*references[at], dialect.end])
        for at, evidence in fusion.evidence(cases, references)
    }
    return Lessons.joined([found[at] for at in range(len(jobs))])


def loss(gate: Gate, lessons: Lessons) -> Tensor:
    return torch.nn.functional.nll_loss(gate(lessons.features.float(), lessons.log_probs), lessons.answers)


def refit(gate: Gate, lessons: Lessons) -> tuple[float, float]:
    """Adjust a trained gate gently. Gives its loss before and after, on a last quarter that is kept back."""
    cut = -(-3 * len(lessons.answers) // 4)
    shown, unseen = (
        Lessons(*(column[part] for column in lessons)) for part in (slice(cut), slice(cut, None))
    )
    before = loss(gate.eval(), unseen).item()
    torch.manual_seed(0)
    fit(gate, shown, _REFIT_EPOCHS, rate=_REFIT_RATE, batch=_REFIT_BATCH)
    return before, loss(gate, unseen).item()


def fit(
    gate: Gate,
    lessons: Lessons,
    epochs: int,
    report: Callable[[int, float], object] = lambda *_: None,
    rate: float = 5e-3,
    batch: int = 512,
) -> None:
    """The lessons must be of segments that neither the memory nor the model had seen, or the gate learns
    to trust them blindly."""
    steps = -(-len(lessons.answers) // batch)
    optimiser = torch.optim.AdamW(gate.parameters(), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=epochs * steps, pct_start=0.1)
    gate.train()
    for epoch in range(1, epochs + 1):
        total = 0.0
        for rows in torch.randperm(len(lessons.answers)).split(batch):
            value = loss(gate, _with_experts_dropped(Lessons(*(column[rows] for column in lessons))))
            optimiser.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(gate.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += value.item()
        report(epoch, total / steps)
    gate.eval()


def _with_experts_dropped(batch: Lessons) -> Lessons:
    features, log_probs, answers = batch
    for slots, columns, rate in _DROPPED:
        dropped = torch.rand(len(answers)) < rate
        features[dropped, :, columns] = 0
        log_probs[dropped, slots] = -torch.inf
        answers[dropped & (answers >= slots.start) & (answers < slots.stop)] = SLOTS
    return batch
