"""A few translations of each segment, with what the language models make of them."""

import math
import random
import string
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from benchmarks.data import read_rows
from lang.codes import Pair
from lang.sentences import sentence_spans
from nmt.engine.search import Beam, Hypothesis, SearchSettings
from nmt.engine.stepping import search
from nmt.engine.vocabulary import WORD_START
from nmt.lm.opinion import Opinion
from nmt.lm.pretrained import Pretrained
from nmt.lm.reader import LanguageModel
from nmt.metrics.ter import count_edits
from nmt.models.loading import Model

STREAMS = ("debian-handbook", "emea", "jrc-acquis", "libreoffice-calc", "postgres-messages")
TRANSLATIONS = 5
_SOURCE_WORDS = range(5, 26)
_UNPRUNED = SearchSettings(beam=TRANSLATIONS, margin=math.inf, context=512)
_BATCH = 16
_LEAST_PROBABILITY = 1e-6


@dataclass
class Choices:
    """One segment's translations. The first is the plain one, which is the draft."""

    texts: list[str]
    decoder_scores: list[float]
    edits: list[int]
    reference_length: int
    lm_scores: dict[str, list[float]] = field(default_factory=dict)
    states: list[np.ndarray] = field(default_factory=list)


class _Finished(NamedTuple):
    hypotheses: list[Hypothesis]
    score: float = -math.inf


class _ListingBeam(Beam):
    """Hands over all that it finished, and gives up no hypothesis for being behind the best."""

    @property
    def best(self) -> _Finished:
        return _Finished(sorted(self.finished, key=lambda hypothesis: -hypothesis.score))


def sample(data: Path, pair: Pair, count: int) -> list[tuple[str, str]]:
    """Distinct single sentences with their references, equally from each stream, in random order."""
    columns = ("source", "target") if pair.source == "en" else ("target", "source")
    chance, chosen = random.Random(0), []
    for stream in STREAMS:
        rows = {row[columns[0]]: row[columns[1]] for row in read_rows(data, f"streams/en-de.{stream}")}
        usable = [
            (source, reference)
            for source, reference in rows.items()
            if len(source.split()) in _SOURCE_WORDS and len(sentence_spans(source, pair.source)) == 1
        ]
        chosen += chance.sample(usable, count // len(STREAMS))
    chance.shuffle(chosen)
    return chosen


def translate(model: Model, pair: Pair, segments: Sequence[tuple[str, str]]) -> list[Choices]:
    dialect, network = model.translator(pair).dialect, model.device.thrifty()
    tasks = [dialect.translating(dialect.source.encode(source).ids) for source, _ in segments]
    found: dict[int, list[Hypothesis]] = {}
    by_length = sorted(range(len(tasks)), key=lambda index: len(tasks[index].source))
    for start in range(0, len(tasks), _BATCH):
        indexes = by_length[start : start + _BATCH]
        batch = [tasks[index] for index in indexes]
        for place, plain in search(network, batch, SearchSettings()):
            found[indexes[place]] = [plain]
        listing = [replace(task, beam=_ListingBeam) for task in batch]
        for place, finished in search(network, listing, _UNPRUNED):
            found[indexes[place]] += finished.hypotheses
    lists = []
    for index, (_, reference) in enumerate(segments):
        scores: dict[str, float] = {}
        for hypothesis in found[index]:
            pieces = [dialect.target.piece(t) for t in hypothesis.tokens[:-1] if t != dialect.target.unknown]
            text = " ".join("".join(pieces).replace(WORD_START, " ").split())
            scores.setdefault(text or "?", hypothesis.score)
        texts = list(scores)[:TRANSLATIONS]
        counts = [count_edits(text, reference) for text in texts]
        edits = [count.edits for count in counts]
        lists.append(Choices(texts, [scores[text] for text in texts], edits, counts[0].reference_length))
    return lists


def first_changed_word(lm: LanguageModel, choices: Choices) -> list[float]:
    """How much likelier than the draft's is the word at which each translation leaves the draft."""
    draft, *others = (text.split() for text in choices.texts)
    forks = [
        next((i for i, (a, b) in enumerate(zip(draft, words, strict=False)) if a != b), None)
        for words in others
    ]
    opinions = lm.read(draft, [fork for fork in forks if fork is not None])
    return [0.0] + [
        0.0 if at is None else _log_prob(opinions[at], words[at]) - _log_prob(opinions[at], draft[at])
        for at, words in zip(forks, others, strict=True)
    ]


def every_word_masked(lm: LanguageModel, choices: Choices) -> tuple[list[float], list[np.ndarray]]:
    """Each translation's mean log-probability of a word, and its mean hidden state."""
    scores, pooled = [], []
    for words in map(str.split, choices.texts):
        states = lm.states(words, range(len(words)))
        scores.append(np.mean([_log_prob(opinion, words[i]) for i, opinion in lm.opinions(states).items()]))
        pooled.append(np.mean(list(states.values()), axis=0))
    return scores, pooled


def left_to_right(causal: Pretrained, choices: Choices) -> list[float]:
    """Each translation's mean log-probability of a token. The compiled model knows only word beginnings."""
    model, tokenizer, _ = causal
    texts = [torch.tensor([tokenizer.bos_token_id, *tokenizer.encode(text)]) for text in choices.texts]
    padded = torch.nn.utils.rnn.pad_sequence(texts, batch_first=True)
    logits = model(input_ids=padded[:, :-1], use_cache=False).logits
    return [
        -functional.cross_entropy(rows[: len(tokens) - 1], tokens[1:]).item()
        for rows, tokens in zip(logits, texts, strict=True)
    ]


def _log_prob(opinion: Opinion, word: str) -> float:
    return math.log(opinion.probability(word.rstrip(string.punctuation) or word) + _LEAST_PROBABILITY)
