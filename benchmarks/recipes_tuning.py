"""Tuning all the weights of a checkpoint, as both peers' recipes do."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM

from nmt.engine.dialect import Dialect

_IGNORED = -100


class Example(NamedTuple):
    source: str
    target: str


class Learner:
    def __init__(self, checkpoint: Path, dialect: Dialect, bfloat16: bool = False) -> None:
        self.dialect, self._bfloat16 = dialect, bfloat16
        self.model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint)
        self._base = [weight.detach().clone() for weight in self.model.parameters()]

    @torch.no_grad()
    def restore(self) -> None:
        for weight, base in zip(self.model.parameters(), self._base, strict=True):
            weight.copy_(base)

    def tune(
        self,
        batches: Iterable[Sequence[Example]],
        rate: float,
        dropout: bool,
        betas: tuple[float, float] = (0.9, 0.999),
        smoothing: float = 0.0,
    ) -> None:
        """One step a batch, by a fresh Adam at a constant rate."""
        torch.manual_seed(0)
        self.model.train(dropout)
        optimiser = torch.optim.Adam(self.model.parameters(), rate, betas, fused=True)
        for batch in batches:
            self.loss(batch, smoothing).backward()
            optimiser.step()
            optimiser.zero_grad()
        self.model.eval()

    def loss(self, batch: Sequence[Example], smoothing: float = 0.0) -> torch.Tensor:
        dialect = self.dialect
        sources = self._padded([*dialect.instruction, *dialect.source.encode(e.source).ids] for e in batch)
        labels = self._padded(dialect.target.encode(e.target).ids for e in batch)
        with torch.autocast("cpu", enabled=self._bfloat16):
            logits = self.model(
                input_ids=sources.clamp(min=0),
                attention_mask=sources != _IGNORED,
                decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(labels),
                use_cache=False,
            ).logits
        return torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), ignore_index=_IGNORED, label_smoothing=smoothing
        )

    def batches(self, examples: Sequence[Example], tokens: int, epochs: int) -> list[list[Example]]:
        """Of like lengths, up to `tokens` source subwords each, shuffled anew for each epoch."""
        batches: list[list[Example]] = []
        room = 0
        for size, example in sorted((len(self.dialect.source.encode(e.source).ids) + 1, e) for e in examples):
            if size > room:
                batches.append([])
                room = tokens
            batches[-1].append(example)
            room -= size
        shuffler = random.Random(0)
        return [batch for _ in range(epochs) for batch in shuffler.sample(batches, len(batches))]

    def _padded(self, rows: Iterable[list[int]]) -> torch.Tensor:
        ended = [torch.tensor([*row, self.dialect.end]) for row in rows]
        return pad_sequence(ended, batch_first=True, padding_value=_IGNORED)
