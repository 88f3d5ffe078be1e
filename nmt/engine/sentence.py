"""One sentence on its way through the model: from the user's text to a task, and from tokens to text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lang.folding import lower
from lang.rewriting import Edit, Rewritten, Span
from lang.sentences import Link, has_words
from lang.terms import TermHit
from nmt.engine.alignment import AlignmentHeads, links_in_order, strongest_links
from nmt.engine.dialect import Dialect
from nmt.engine.draft import Draft
from nmt.engine.search import Hypothesis, Task, ends_in_a_loop
from nmt.text.requirements import Requirements


class Request(NamedTuple):
    text: str
    prefix: str = ""
    """How the translation must begin. It may end in the middle of a word."""
    align: bool = False
    examples: tuple[tuple[str, str], ...] = ()
    """Earlier sources with their translations, the newest first."""
    terms: tuple[TermHit, ...] = ()
    from_program: bool = False
    """A program's message, in which `%1` is a placeholder whatever the language."""


@dataclass
class Translation:
    text: str = ""
    links: list[Link] = field(default_factory=list)
    """If asked for. The prefix has none."""
    warnings: list[str] = field(default_factory=list)
    tokens: list[tuple[Span, float]] = field(default_factory=list)
    """The place in `text` and the log-probability of each token after the prefix."""


class Sentence:
    def __init__(self, request: Request, span: Span, dialect: Dialect, aligning: AlignmentHeads) -> None:
        self.request, self.span, self._dialect, self._aligning = request, span, dialect, aligning
        self.prepared = dialect.prepare(request.text[slice(*span)], request.from_program)
        self.source = dialect.source.encode(self.prepared.source.text)
        self.prefix = ""
        self.translation = Translation()

    @cached_property
    def requirements(self) -> Requirements:
        start, end = self.span
        hits = [hit for hit in self.request.terms if start <= hit.span[0] < end]
        shifted = [hit._replace(span=(hit.span[0] - start, hit.span[1] - start)) for hit in hits]
        return Requirements(self.prepared, shifted)

    @property
    def needs_the_model(self) -> bool:
        words = self.prepared.without_literals(self.prepared.source.text)
        return bool(self.prefix or self.requirements.has_terms) or has_words(words, self._dialect.pair.source)

    def task(self) -> Task | None:
        """None if the prefix leaves no room for more."""
        ids = self.source.ids
        heads = self._aligning.heads if self.request.align or self.requirements.all else ()
        task = self._dialect.translating(ids, self.prepared.target(self._begun).text, heads)
        may_loop = any(ends_in_a_loop(ids[:end]) for end in range(1, len(ids) + 1))
        return replace(task, may_loop=True) if task and may_loop else task

    def draft(self, task: Task, best: Hypothesis) -> Draft:
        alignment = None
        if best.attention:
            attention = np.stack([*best.attention, best.attention[-1]], axis=1)
            written = len(task.forced) - 1 + len(best.tokens) - (best.tokens[-1] == task.end)
            alignment = self._aligning.each(attention, self._dialect, len(self.source.ids)).mean(0)[:written]
        text, lags = self.prepared.source.text, self._aligning.lags
        return Draft(text, self.source, self.requirements, task, best, alignment, lags)

    def copy(self) -> None:
        """For a sentence with nothing to translate."""
        text = self.prepared.restored(self.prepared.source.text).text
        marks = [mark.span() for mark in re.finditer(r"\S", text)]
        self.translation = Translation(text, links_in_order(self._source_spans, marks) * self.request.align)

    def write(self, draft: Draft) -> Self:
        first, mending, letters = len(draft.task.forced) - 1, draft.mending(), draft.lost_letters()
        mended = Rewritten.of(draft.text).edited([*mending, *letters])
        rest = self.prepared.restored(mended.text, draft.typed)
        rest = rest.edited(_spare_spaces(self._begun, rest.text))
        rest = rest.edited(self._as_a_clause(rest.text))
        shift = len(self._begun)
        spans = [
            (a + shift, b + shift) for a, b in (rest.place(mended.place(s)) for s in draft.spans[first:])
        ]
        links = []
        if self.request.align and draft.alignment is not None:
            links = strongest_links(draft.alignment[first:], self._source_spans, spans)
        lost = not all(letter for _, letter in letters)
        warnings = [
            *["The model did not finish this translation."] * (not draft.finished),
            *["The model could not write a character of this translation."] * lost,
            *["A placeholder or symbol was put back; check its place."] * bool(mending),
        ]
        log_probs = np.diff([0, *draft.best.totals]).tolist()
        self.translation = Translation(
            self._begun + rest.text, links, warnings, list(zip(spans, log_probs, strict=False))
        )
        return self

    def _as_a_clause(self, text: str) -> Iterator[Edit]:
        """The model makes a whole sentence of a part of one."""
        source, (start, end) = self.request.text, self.span
        if end < len(source.rstrip()) and source[end - 1] in ",;:" and text.endswith("."):
            yield (len(text) - 1, len(text)), source[end - 1]
        goes_on = source[max(0, start - 2) : start] in (", ", "; ") and source[start].islower()
        if goes_on and not self.prefix and (first := re.match(r"(?:, )?(\w+)", text)):
            small = lower(first[1], self._dialect.pair.target)
            ordinary = first[1].istitle() and len(small) > 1 and self._dialect.target.has_word(small)
            yield first.span(), small if ordinary else first[1]

    @cached_property
    def _begun(self) -> str:
        return self.prepared.completed(self.prefix)

    @property
    def _source_spans(self) -> list[Span]:
        """In the request's text."""
        shift = self.span[0]
        return [(a + shift, b + shift) for a, b in map(self.prepared.source.origin, self.source.spans)]


def _spare_spaces(before: str, text: str) -> list[Edit]:
    """Those at either end, unless one parts the text from what stands before it."""
    start = 0 if before[-1:].strip() else len(text) - len(text.lstrip())
    end = max(start, len(text.rstrip()))
    return [(span, "") for span in ((0, start), (end, len(text))) if span[0] < span[1]]
