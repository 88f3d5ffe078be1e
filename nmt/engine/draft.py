"""A sentence's translation as the model wrote it, and what to do about its faults."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from lang.proportion import is_too_long, is_too_short
from lang.rewriting import Edit, Span, overlap
from nmt.engine.guided import Cue, Guide, GuidedBeam, Shunned
from nmt.engine.network import Floats
from nmt.engine.search import Hypothesis, Task
from nmt.engine.vocabulary import Encoded
from nmt.text.requirements import Need, Requirements, Verdict

_WORDS_REOPENED = 3
"""Before a fault, so that an article or a preposition can agree with the new word."""
_LEAST_SHARE = 0.25
"""Of a word's attention, for it to count as the translation of a part of the source."""
_FEW_WORDS = 3
_TELLING_LETTERS = 4
_SUSPECT = 0.7
"""A draft this short beside its source, that also lacks a requirement, has dropped a clause."""
_FEWEST_TOKENS, _MOST_TOKENS = 0.7, 1.5
"""For each token of the source, in the second try after a draft that was far too short or long."""


@dataclass
class Draft:
    """Tokens count from the one after the start token, so those of a typed prefix are among them."""

    source: str
    encoded: Encoded
    requirements: Requirements
    task: Task
    best: Hypothesis
    alignment: Floats | None
    """[tokens, source tokens]"""
    lags: Sequence[int]

    @cached_property
    def tokens(self) -> list[int]:
        return [*self.task.forced[1:], *self.best.tokens[: -1 if self.finished else None]]

    @property
    def finished(self) -> bool:
        return self.best.tokens[-1] == self.task.end

    @cached_property
    def text(self) -> str:
        return self.task.target.spelled(self.tokens)

    @cached_property
    def spans(self) -> list[Span]:
        ends = np.cumsum([len(self.task.target.spelled([token])) for token in self.tokens]).tolist()
        return list(zip([0, *ends], ends, strict=False))

    @cached_property
    def typed(self) -> int:
        """How much of `text` the translator gave."""
        forced = self.task.target.spelled(self.task.forced[1:])
        return min(len(forced) + len(self.task.letters), len(self.text))

    @cached_property
    def verdict(self) -> Verdict:
        places, offences = self.requirements.judge(self.text)
        return Verdict(places, [span for span in offences if span[1] > self.typed])

    @cached_property
    def faults(self) -> int:
        lengths = is_too_short(self.source, self.text) + is_too_long(self.source, self.text[self.typed :])
        return self.verdict.faults + lengths + (not self.finished)

    @property
    def lost_its_way(self) -> bool:
        """Much is left out, or it never came to an end: one requirement more would not mend that."""
        lacks_something = None in self.verdict.places and len(self.text) < _SUSPECT * len(self.source)
        return lacks_something or not self.finished or is_too_short(self.source, self.text)

    def improves_on(self, first: "Draft") -> bool:
        """Offences weigh most. A sentence made up to hold a requirement is worse than a warning."""
        if self.finished and len(self.verdict.offences) != len(first.verdict.offences):
            return len(self.verdict.offences) < len(first.verdict.offences)
        ends = [len(re.findall(r"\w{3}[.?!]\W? \W?\w", draft.text)) for draft in (first, self)]
        old, new = (set(re.findall(r"\w+", draft.text.lower())) for draft in (first, self))
        made_up = ends[1] > ends[0] or (len(old) > _FEW_WORDS and not old & new)
        return self.faults < first.faults and (first.lost_its_way or not made_up)

    def second_try(self) -> tuple[int, Task] | None:
        """How many of the search's tokens can stay, and a guided search for the rest."""
        if not self.faults:
            return None
        task, cues, source_length = self.task, self._cues(), len(self.encoded.ids)
        shunned = [self._shunned(span) for span in self.verdict.offences]
        troubles = [*(cue.due for cue in cues if cue and cue.missed), *(word.place for word in shunned)]
        longest, shortest = None, task.min_length
        if is_too_short(self.source, self.text):
            shortest = int(_FEWEST_TOKENS * source_length) - len(task.forced)
            troubles.append(len(self.tokens))
        if is_too_long(self.source, self.text[self.typed :]) or not self.finished:
            longest = len(task.forced) + int(_MOST_TOKENS * source_length)
            troubles.append(min(source_length // 2, len(self.tokens)))
        if not troubles:
            return None
        starts = [at for at, (start, _) in enumerate(self.spans) if self.text.startswith(" ", start)]
        earlier = [0, *(at for at in starts if at <= min(troubles))][-1 - _WORDS_REOPENED :]
        kept = min(max(0, earlier[0] - len(task.forced) + 1), len(self.best.tokens) - 1)
        tokens = self.best.tokens[:kept]
        return kept, replace(
            task,
            forced=[*task.forced, *tokens],
            letters=task.letters[len(task.target.spelled(tokens)) :],
            max_length=task.max_length - kept,
            min_length=max(0, shortest - kept),
            beam=partial(GuidedBeam, Guide(self.requirements, cues, shunned, self.lags, longest)),
        )

    def lost_letters(self) -> list[Edit]:
        """A guess at each character that the model could not write, or nothing."""
        target, edits = self.task.target, []
        for token, (at, _) in zip(self.tokens, self.spans, strict=True):
            if token == target.unknown and at >= self.typed:
                rest = None if self.text[:at][-1:].isalnum() else re.match(r"[a-zß-ÿ]+", self.text[at:])
                edits.append(((at, at), target.lost_capital(rest[0]) if rest else ""))
        return edits

    def mending(self) -> list[Edit]:
        """The last resort for literals: each once and in turn, about where the alignment points."""
        places, offences = self.requirements.place_literals(self.text)
        if all(places) and not offences:
            return []
        cues, wanted = self._cues(), self.requirements.all
        spare = [span for span in offences if span[0] >= self.typed]
        edits, done = [], self.typed
        for place, cue, requirement in zip(places, cues, wanted, strict=False):
            in_turn = self.requirements.keeps_its_turn(requirement)
            if place:
                done = max(done, place[1]) if in_turn else done
            elif in_turn and spare and spare[0][0] >= done:
                edits.append((spare.pop(0), requirement.text))
                done = edits[-1][0][1]
            else:
                gap = self._gap_before(cue.due if cue else len(self.spans))
                at = max(done if in_turn else self.typed, gap)
                edits.append(((at, at), f" {requirement.text}"))
                done = at if in_turn else done
        return [*edits, *(((a - self.text.endswith(" ", self.typed, a), b), "") for a, b in spare)]

    def _cues(self) -> list[Cue | None]:
        """Requirements that read alike are met in order, so their cues are given out in the draft's order."""
        wanted, alike = self.requirements.all, defaultdict(list)
        for index, requirement in enumerate(wanted):
            alike[requirement.need, requirement.text].append(index)
        cues: list[Cue | None] = [None] * len(wanted)
        for indexes in alike.values():
            places = [place for index in indexes if (place := self.verdict.places[index])]
            unmet = list(indexes)
            for place in places if len(places) < len(indexes) else ():
                unmet.remove(max(unmet, key=lambda i: self._share(wanted[i].source, place)))
            found = [Cue(self._token_at(start)) for start, _ in places]
            if len(places) < len(indexes):
                found += filter(None, (self._missed(index, bool(places)) for index in unmet))
            for index, cue in zip(indexes, sorted(found), strict=False):
                cues[index] = cue
        return cues

    def _missed(self, index: int, met_elsewhere: bool) -> Cue | None:
        """None where the translator has typed something else, or a term is not said again (`it`)."""
        need, source, *_ = self.requirements.all[index]
        taken = [place for place in self.verdict.places if place]
        words = [
            w.span() for w in re.finditer(r"\w+", self.text) if not any(overlap(w.span(), p) for p in taken)
        ]
        shares = [self._share(source, word) for word in words]
        if max(shares, default=0) < _LEAST_SHARE:
            return None if met_elsewhere and need is Need.TERM else Cue(self._after_neighbour(source), True)
        # A longer word is likelier to be the translation, and a short one its article.
        weights = [share * min(end - start, 6) for share, (start, end) in zip(shares, words, strict=True)]
        first = best = int(np.argmax(weights))
        while first and shares[first - 1] > 2 * _LEAST_SHARE:
            first -= 1
        if need is not Need.LITERAL and words[best][1] <= self.typed:
            return None
        before = len(self.task.source) - len(self.encoded.ids) - 1
        columns = tuple(before + at for at, inside in enumerate(self._inside(source)) if inside)
        return Cue(self._token_at(words[first][0]), True, columns)

    def _inside(self, source: Span) -> list[bool]:
        return [source[0] < end <= source[1] for _, end in self.encoded.spans]

    def _share(self, source: Span, target: Span) -> float:
        if self.alignment is None:
            return 0.0
        rows = self.alignment[self._token_at(target[0]) : self._token_at(target[1] - 1) + 1]
        return float(rows[:, self._inside(source)].sum() / max(rows.sum(), 1e-6))

    def _after_neighbour(self, source: Span) -> int:
        """For what was dropped: the place that best parts what the source has before it from the rest."""
        if self.alignment is None:
            return len(self.tokens)
        before = np.array([end <= source[0] for _, end in self.encoded.spans])
        leaning = self.alignment[:, before].sum(1) - self.alignment[:, ~before].sum(1)
        return int(np.concatenate([[0], leaning.cumsum()]).argmax())

    def _shunned(self, offence: Span) -> Shunned:
        letters = self.text[slice(*offence)][:_TELLING_LETTERS]
        return Shunned(self._token_at(offence[0]), letters, self.text.count(letters, 0, offence[0]))

    def _token_at(self, offset: int) -> int:
        return bisect_right(self.spans, offset, key=lambda span: span[1])

    def _gap_before(self, token: int) -> int:
        """The offset of the space before the token's word, or the end of the last word."""
        if token < len(self.spans):
            return max(0, self.text.rfind(" ", 0, self.spans[token][0] + 1))
        return len(self.text.rstrip(".?!:"))
