"""Comparing the engine with transformers on one checkpoint.

Whole translations are a poor test: 8-bit weights tip a near tie now and then, and all that follows differs.
So the engine reads the other's translation, and the two are compared step by step.
"""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from lang.codes import english_name
from nmt.engine.translator import Translator
from nmt.models.families import T5
from nmt.models.known_sentences import known_sentences
from nmt.training.general_text import GeneralText

_GENERAL_SENTENCES, _LONGEST = 17, 80
_ALLOWED_REGRET = 0.02


class Agreement(NamedTuple):
    sentences: int
    same_sources: int
    steps: int
    same_best: float
    regret: float
    """By how much transformers prefers its best token to ours: the mean, in nats."""
    worst: tuple[str, str, str]
    """A source, with our translation and theirs."""

    @property
    def agrees(self) -> bool:
        return self.same_sources == self.sentences and self.regret <= _ALLOWED_REGRET


class _Sentence(NamedTuple):
    regrets: np.ndarray[Any, Any]
    same_source: bool
    source: str
    theirs: str


def compare_with_transformers(checkpoint: Path, translator: Translator) -> Agreement:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with warnings.catch_warnings(action="ignore"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(checkpoint, dtype=torch.float32).eval()
    language = translator.dialect.pair.source
    general = GeneralText.shipped(language).tested[:_GENERAL_SENTENCES]
    sources = [*known_sentences(language), *(sentence.source for sentence in general)]
    found = [_compare(source, translator, tokenizer, model) for source in sources]
    regrets = np.concatenate([sentence.regrets for sentence in found])
    worst = max(found, key=lambda sentence: (not sentence.same_source, sentence.regrets.mean()))
    return Agreement(
        sentences=len(found),
        same_sources=sum(sentence.same_source for sentence in found),
        steps=len(regrets),
        same_best=float((regrets == 0).mean()),
        regret=float(regrets.mean()),
        worst=(worst.source, translator.unaided([worst.source])[0], worst.theirs),
    )


@torch.no_grad()
def _compare(source: str, translator: Translator, tokenizer: Any, model: Any) -> _Sentence:
    dialect = translator.dialect
    instruction = "".join(map(dialect.source.piece, dialect.instruction)) + " " * bool(dialect.instruction)
    if model.config.model_type == T5:
        instruction = "translate {} to {}: ".format(*map(english_name, dialect.pair))
    inputs = tokenizer(instruction + source, return_tensors="pt")
    written = model.generate(**inputs, num_beams=1, do_sample=False, max_length=_LONGEST)[0].tolist()
    task = dialect.reading(dialect.source.encode(source).ids, written[1:-1] or written[1:], ())
    assert task
    logits = model(**inputs, decoder_input_ids=torch.tensor([task.forced])).logits[0]
    logits[:, model.config.pad_token_id] = -torch.inf
    ((_, reading),) = translator.scheduler.read([task], urgent=True)
    ours = torch.tensor(reading.predictions.tokens[:, :1], dtype=torch.long)
    return _Sentence(
        regrets=(logits.max(1).values - logits.gather(1, ours)[:, 0]).numpy(),
        same_source=inputs.input_ids[0].tolist() == list(task.source),
        source=source,
        theirs=tokenizer.decode(written, skip_special_tokens=True),
    )
