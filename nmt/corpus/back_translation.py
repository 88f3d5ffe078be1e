"""Pairs from text in the target language alone (Sennrich et al. 2016): a model writes their sources."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from lang.codes import Pair
from lang.proportion import repetition
from lang.sentences import sentence_spans
from nmt.corpus.filters import Rules, fault_of
from nmt.corpus.synthetic import Synthetic, traces
from nmt.corpus.words import bare
from nmt.engine.translator import Request, Translator

_AT_ONCE = 2000
_RULES = Rules()


class BackTranslated(NamedTuple):
    cost: float
    """The model's loss on its own translation, in nats a token."""
    pair: Synthetic


def sentences_of(lines: Sequence[str], language: str) -> dict[str, str]:
    """Each different sentence, with the trace of the line in which it stood."""
    sentences: dict[str, str] = {}
    for line in lines:
        cut = (line[start:end] for start, end in sentence_spans(line, language))
        sentences |= dict.fromkeys((text for text in cut if len(text) <= _RULES.longest), traces(line))
    return sentences


def back_translate(
    sentences: dict[str, str], backwards: Translator, progress: Callable[[int, int], object]
) -> list[BackTranslated]:
    """The lowest cost first. Copies and loops cost a model little, so they are filtered out."""
    targets, found = list(sentences), []
    pair = Pair(*reversed(backwards.dialect.pair))
    for start in range(0, len(targets), _AT_ONCE):
        some = targets[start : start + _AT_ONCE]

        def report(done: int, total: int, start: int = start, size: int = len(some)) -> None:
            progress(start + min(size, done * size // total), len(targets))

        for target, made in zip(some, backwards.translate(list(map(Request, some)), report), strict=True):
            source = " ".join(made.text.split())
            if made.tokens and not made.warnings and not _is_faulty(source, target, pair):
                cost = -fmean(log_prob for _, log_prob in made.tokens)
                found.append(BackTranslated(cost, Synthetic(source, target, sentences[target])))
    return sorted(found)


def _is_faulty(source: str, target: str, pair: Pair) -> bool:
    if fault_of(source, target, pair, _RULES) or bare(source) == bare(target) or repetition(target, source):
        return True
    # A lost model may write little but full stops.
    return 2 * len(bare(source)) / len(source) < len(bare(target)) / len(target)
