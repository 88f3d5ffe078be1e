"""Segments in, translations out: sentences, prefixes, second tries and alignments."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lang.sentences import Link, Span, clause_spans, halves, sentence_spans
from nmt.engine.alignment import AlignmentHeads, links_in_order, strongest_links
from nmt.engine.dialect import Dialect
from nmt.engine.scheduler import Scheduler, is_short
from nmt.engine.search import Hypothesis, Task
from nmt.engine.sentence import Request, Sentence, Translation
from nmt.text.preparation import Prepared

_LONGEST_TOKEN = 16
"""In characters."""


class Job(NamedTuple):
    """One sentence, ready for the search."""

    text: str
    prefix: str
    examples: Sequence[tuple[str, str]]
    task: Task
    prepared: Prepared | None = None
    """The way back from the model's text, if that is not the user's."""


Decode = Callable[[Sequence[Job]], Iterator[tuple[int, Hypothesis]]]
"""Gives each job's index and translation, in any order."""
Work = Sequence[tuple[Sentence, Job]]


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
        work = [item for sentences in segments.values() for item in _jobs(sentences)]
        decode = decode or (lambda jobs: self.scheduler.run([job.task for job in jobs]))
        for done, _ in enumerate(self._settle(work, decode), 1):
            progress(done, len(work))
        return [_joined(request, segments[request], (0, len(request.text))) for request in requests]

    def unaided(self, sentences: Sequence[str]) -> list[str]:
        """What the model alone writes, with nothing prepared, copied or corrected."""
        dialect = self.dialect
        tasks = [task for text in sentences if (task := dialect.translating(dialect.source.encode(text).ids))]
        found = sorted(self.scheduler.run(tasks), key=lambda result: result[0])
        return [dialect.target.spelled(best.tokens[:-1]).strip() for _, best in found]

    def align(self, pairs: Sequence[tuple[str, str]], background: bool = False) -> list[list[Link]]:
        """Links between sources and given translations. A pair too long for the model is linked in order."""
        dialect, heads = self.dialect, self.aligning.heads
        encoded = [dialect.encode_pair(*pair) for pair in pairs]
        links = [links_in_order(source.spans, target.spans) for source, target in encoded]
        work = [
            (i, task) for i, (s, t) in enumerate(encoded) if (task := dialect.reading(s.ids, t.ids, heads))
        ]
        tasks = [task for _, task in work]
        for index, read in self.scheduler.read(tasks, not background and is_short(tasks)):
            source, target = encoded[work[index][0]]
            alignment = self.aligning.each(read.attention, dialect, len(source.ids)).mean(0)
            links[work[index][0]] = strongest_links(alignment, source.spans, target.spans)
        return links

    def _settle(self, work: Work, decode: Decode, may_split: bool = True) -> Iterator[Sentence]:
        """Gives each sentence as its translation is written. Most first drafts have no fault, and cost
        nothing more. One that lost its way is made again by clauses, and any other by a guided search."""
        faulty, split = [], []
        for index, best in decode([job for _, job in work]) if work else ():
            sentence, job = work[index]
            draft = sentence.draft(job.task, best)
            if may_split and draft.lost_its_way and (clauses := self._clauses(sentence)):
                split.append((sentence, clauses))
            elif again := draft.second_try():
                faulty.append((sentence, draft, again[0], job._replace(task=again[1])))
            else:
                yield sentence.write(draft)
        for index, rest in decode([job for *_, job in faulty]) if faulty else ():
            sentence, first, kept, _ = faulty[index]
            second = sentence.draft(first.task, first.best.continued(kept, rest))
            yield sentence.write(second if second.improves_on(first) else first)
        if split:
            list(self._settle([item for _, clauses in split for item in _jobs(clauses)], decode, False))
        for sentence, clauses in split:
            sentence.translation = _joined(sentence.request, clauses, sentence.span)
            yield sentence

    def _clauses(self, sentence: Sentence) -> list[Sentence]:
        request = sentence.request
        spans = [] if sentence.prefix else clause_spans(request.text, sentence.span, self.dialect.pair.source)
        return [clause for span in spans for clause in self._fit(request, span)] if len(spans) > 1 else []

    def _sentences(self, request: Request) -> list[Sentence]:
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

    def _fit(self, request: Request, span: Span) -> list[Sentence]:
        """Split a sentence until even a translation three times as long would fit the model."""
        length, room = span[1] - span[0], self.dialect.max_length // 3
        if length <= _LONGEST_TOKEN * room:
            sentence = Sentence(request, span, self.dialect, self.aligning)
            if len(sentence.source.ids) <= room or length == 1:
                return [sentence] if sentence.source.ids else []
        parts = halves(request.text, span, self.dialect.pair.source)
        return [sentence for half in parts for sentence in self._fit(request, half)]


def _jobs(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Job]]:
    last_begun = max(0, sum(bool(sentence.prefix) for sentence in sentences) - 1)
    for sentence in sentences[last_begun:]:
        if not sentence.needs_the_model:
            sentence.copy()
        elif task := sentence.task():
            prepared, examples = sentence.prepared, sentence.request.examples
            yield sentence, Job(prepared.plain, sentence.prefix, examples, task, prepared)


def _joined(request: Request, sentences: Sequence[Sentence], span: Span) -> Translation:
    """The sentences' translations, with the source's white space between and around them."""
    if not sentences:
        return Translation(request.prefix or request.text)
    whole, end = Translation(), span[0]
    for sentence in sentences:
        if not sentence.prefix and not whole.text[-1:].isspace():
            whole.text += _white_space(request.text[end : sentence.span[0]])
        shift, part = len(whole.text), sentence.translation
        whole.links += [(source, (a + shift, b + shift), weight) for source, (a, b), weight in part.links]
        whole.tokens += [((a + shift, b + shift), log_prob) for (a, b), log_prob in part.tokens]
        whole.text += part.text
        whole.warnings += part.warnings
        end = sentence.span[1]
    whole.text += _white_space(request.text[end : span[1]])
    whole.warnings = list(dict.fromkeys(whole.warnings))
    return whole


def _white_space(gap: str) -> str:
    return "".join(filter(str.isspace, gap))
