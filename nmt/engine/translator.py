"""Segments in, translations out: sentences, prefixes, unknown characters and alignments."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lang.sentences import Link, Span, halves, sentence_spans
from nmt.engine.alignment import AlignmentHeads, links_in_order, strongest_links
from nmt.engine.dialect import Dialect
from nmt.engine.network import Floats
from nmt.engine.scheduler import Scheduler, is_short
from nmt.engine.search import Hypothesis, Task
from nmt.engine.vocabulary import WORD_START, Encoded


class Request(NamedTuple):
    text: str
    prefix: str = ""
    """How the translation must begin. It may end in the middle of a word."""
    align: bool = False
    examples: tuple[tuple[str, str], ...] = ()
    """Earlier sources with their translations, the newest first."""


@dataclass
class Translation:
    text: str = ""
    links: list[Link] = field(default_factory=list)
    """If asked for. The prefix has none."""
    warnings: list[str] = field(default_factory=list)
    tokens: list[tuple[Span, float]] = field(default_factory=list)
    """The place in `text` and the log-probability of each token after the prefix."""


@dataclass
class _Sentence:
    request: Request
    span: Span
    source: Encoded
    """With spans that count from the start of the segment."""
    prefix: str = ""
    translation: Translation = field(default_factory=Translation)


class Job(NamedTuple):
    """One sentence, ready for the search."""

    text: str
    prefix: str
    examples: Sequence[tuple[str, str]]
    task: Task


Decode = Callable[[Sequence[Job]], Iterator[tuple[int, Hypothesis]]]
"""Gives each job's index and translation, in any order."""


class Translator:
    """Safe to share between threads."""

    def __init__(self, dialect: Dialect, scheduler: Scheduler, aligning: AlignmentHeads) -> None:
        self.dialect, self.scheduler, self.aligning = dialect, scheduler, aligning

    def translate(
        self,
        requests: Sequence[Request],
        progress: Callable[[int, int], object] = lambda done, total: None,
        decode: Decode | None = None,
    ) -> list[Translation]:
        """`progress` is told how many sentences are done, and of how many. Without `decode`, the plain
        model searches alone."""
        segments = {request: self._sentences(request) for request in dict.fromkeys(requests)}
        work = [item for sentences in segments.values() for item in self._jobs(sentences)]
        jobs = [job for _, job in work]
        found = decode(jobs) if decode else self.scheduler.run([job.task for job in jobs])
        for done, (index, best) in enumerate(found, 1):
            sentence, job = work[index]
            sentence.translation = self._write(sentence, job.task, best)
            progress(done, len(work))
        return [_joined(request, segments[request]) for request in requests]

    def align(self, pairs: Sequence[tuple[str, str]]) -> list[list[Link]]:
        """Links between sources and given translations. A pair too long for the model is linked in order."""
        dialect, heads = self.dialect, self.aligning.heads
        encoded = [(dialect.source.encode(source), dialect.target.encode(target)) for source, target in pairs]
        links = [links_in_order(source.spans, target.spans) for source, target in encoded]
        work = [
            (i, task) for i, (s, t) in enumerate(encoded) if (task := dialect.reading(s.ids, t.ids, heads))
        ]
        tasks = [task for _, task in work]
        for index, read in self.scheduler.read(tasks, is_short(tasks)):
            source, target = encoded[work[index][0]]
            links[work[index][0]] = strongest_links(
                self._alignment(read.attention, source), source.spans, target.spans
            )
        return links

    def _sentences(self, request: Request) -> list[_Sentence]:
        """The sentences of a prefix are taken to translate the source's, one for one."""
        pair, prefix = self.dialect.pair, request.prefix
        sentences = [
            s for span in sentence_spans(request.text, pair.source) for s in self._fit(request, span)
        ]
        if prefix:
            starts = [start for start, _ in sentence_spans(prefix, pair.target)[1 : len(sentences)]]
            for sentence, start, end in zip(sentences, [0, *starts], [*starts, len(prefix)], strict=False):
                sentence.prefix = sentence.translation.text = prefix[start:end]
        return sentences

    def _fit(self, request: Request, span: Span) -> list[_Sentence]:
        """Split a sentence until even a translation three times as long would fit the model."""
        start, end = span
        ids, spans = self.dialect.source.encode(request.text[start:end])
        if len(ids) > self.dialect.max_length // 3 and end - start > 1:
            return [sentence for half in halves(request.text, span) for sentence in self._fit(request, half)]
        return (
            [_Sentence(request, span, Encoded(ids, [(start + a, start + b) for a, b in spans]))]
            if ids
            else []
        )

    def _jobs(self, sentences: Sequence[_Sentence]) -> list[tuple[_Sentence, Job]]:
        last_begun = max(0, sum(bool(sentence.prefix) for sentence in sentences) - 1)
        work = []
        for sentence in sentences[last_begun:]:
            aligned = sentence.request.align or self.dialect.source.unknown in sentence.source.ids
            heads = self.aligning.heads if aligned else ()
            if task := self.dialect.translating(sentence.source.ids, sentence.prefix, heads):
                text = sentence.request.text[slice(*sentence.span)]
                work.append((sentence, Job(text, sentence.prefix, sentence.request.examples, task)))
        return work

    def _write(self, sentence: _Sentence, task: Task, best: Hypothesis) -> Translation:
        """An unknown token in the output gets the letters of the unknown source token that it attends to."""
        dialect, source = self.dialect, sentence.source
        warnings = [] if best.tokens[-1] == dialect.end else ["The model did not finish this translation."]
        unknown = {
            index: sentence.request.text[slice(*source.spans[index])]
            for index, token in enumerate(source.ids)
            if token == dialect.source.unknown
        }
        alignment = (
            self._alignment(np.stack(best.attention, axis=1), source)[len(task.forced) - 1 :]
            if task.heads
            else None
        )
        text, spans, typed = sentence.prefix, [], len(task.letters)
        for position, token in enumerate(best.tokens[:-1]):
            if token != dialect.target.unknown:
                piece = dialect.target.piece(token).replace(WORD_START, " ")
            elif unknown and alignment is not None:
                piece = unknown.pop(max(unknown, key=alignment[position].__getitem__))
            else:
                piece = ""
                warnings.append("The model could not write a character of this translation.")
            piece, typed = piece[typed:], max(0, typed - len(piece))
            piece = piece if text[-1:].strip() else piece.lstrip()
            spans.append((len(text), len(text) + len(piece)))
            text += piece
        text = sentence.prefix + text[len(sentence.prefix) :].rstrip()
        warnings += [
            f"The model does not know {s!r} and left it out." for s in unknown.values() if s not in text
        ]
        links = [] if alignment is None else strongest_links(alignment, source.spans, spans)
        return Translation(
            text, links, warnings, list(zip(spans, np.diff([0, *best.totals]).tolist(), strict=False))
        )

    def _alignment(self, attention: Floats, source: Encoded) -> Floats:
        """[target tokens, source tokens]"""
        return self.aligning.each(attention, self.dialect, len(source.ids)).mean(0)


def _joined(request: Request, sentences: Sequence[_Sentence]) -> Translation:
    """The sentences' translations, with the source's white space between and around them."""
    if not sentences:
        return Translation(request.prefix or request.text)
    whole, end = Translation(), 0
    for sentence in sentences:
        if not sentence.prefix and not whole.text[-1:].isspace():
            whole.text += request.text[end : sentence.span[0]]
        shift, part = len(whole.text), sentence.translation
        whole.links += [(source, (a + shift, b + shift), weight) for source, (a, b), weight in part.links]
        whole.tokens += [((a + shift, b + shift), log_prob) for (a, b), log_prob in part.tokens]
        whole.text += part.text
        whole.warnings += part.warnings
        end = sentence.span[1]
    whole.text += request.text[end:]
    whole.warnings = list(dict.fromkeys(whole.warnings))
    return whole
