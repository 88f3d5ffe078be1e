"""ModernMT's recipe: before each sentence, tune the base model on the best match in the memory."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from benchmarks.recipes_tuning import Example, Learner
from nmt.engine.search import SearchSettings
from nmt.engine.stepping import search
from nmt.steps import t5
from nmt.steps.gpu import TorchNetwork

MAX_EPOCHS, MAX_RATE = 4, 1e-4
_ORDERS = range(1, 5)
_SMOOTHING = 0.1
_FULL_BEAM = SearchSettings(beam=5, margin=math.inf, context=512)
_BATCH = 16


def match_score(source: str, stored: str) -> float:
    """Half F1-BLEU and half the memory's context weight, which is 1 for a sole memory."""
    ours, theirs = _ngrams(source), _ngrams(stored)
    shorter, longer = sorted((ours[0].total(), theirs[0].total()))
    if longer > 2 * shorter:
        return 0.0
    shared = [(a & b).total() + _SMOOTHING for a, b in zip(ours, theirs, strict=True)]
    recall, precision = (
        math.prod(count / (grams.total() + _SMOOTHING) for count, grams in zip(shared, side, strict=True))
        ** (1 / len(_ORDERS))
        for side in (ours, theirs)
    )
    return precision * recall / (precision + recall) + 0.5


def translate_adapted(learner: Learner, memory: Sequence[Example], source: str) -> str:
    match = max(reversed(memory), key=lambda example: match_score(source, example.source))
    score = match_score(source, match.source)
    if score == 1:
        return match.target
    steps = [[match]] * int(MAX_EPOCHS * score)
    learner.tune(steps, MAX_RATE * math.sqrt(score), dropout=True, betas=(0.9, 0.98), smoothing=0.1)
    (translation,) = translate(learner, [source])
    learner.restore()
    return translation


def translate(learner: Learner, texts: Sequence[str]) -> list[str]:
    """By our search over the weights as they stand: converting them for each sentence would take longer."""
    dialect, model = learner.dialect, learner.model
    network = TorchNetwork(*t5.build(model.config.to_dict(), model.state_dict()), "cpu")
    order, outputs = sorted(set(texts), key=lambda text: (len(text), text)), {}
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        tasks = [dialect.translating(dialect.source.encode(text).ids) for text in batch]
        for index, best in search(network, tasks, _FULL_BEAM):
            pieces = (dialect.target.piece(token) for token in best.tokens if token != dialect.end)
            outputs[batch[index]] = "".join(pieces).replace("▁", " ").strip()
    return [outputs[text] for text in texts]


@cache
def _ngrams(text: str) -> list[Counter[tuple[str, ...]]]:
    words = re.findall(r"\w+|[^\w\s]", text)
    return [Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1)) for n in _ORDERS]
