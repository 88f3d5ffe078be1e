"""A search whose translation must meet requirements: the second try, after a draft that did not.

Beside the decoder's candidates, a hypothesis may begin to spell whatever it still lacks. Doing so costs
probability, so hypotheses are ranked in two ways, by score and by how much they have met, and one is dropped
only for another that is as good in both. The model chooses the place, the ending and all other words.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nmt.engine.network import Floats
from nmt.engine.search import Beam, Candidates, Hypothesis, SearchSettings, Speller, Task, ends_in_a_loop
from nmt.engine.vocabulary import WORD_START
from nmt.text.requirements import Requirements

_WIDTH = 8
_SLACK = 3
"""Tokens by which a requirement may be late for nothing."""
_WAYS_TO_BEGIN = 2
_OPENING = tuple("\"'([„“‚‘«»-/")

# Costs, in log-probability.
_OFFENCE = 30.0
_RIVAL = 12.0
"""For a word of the model's own that translates what a requirement should."""
_LOOKING_AWAY = 6.0
"""For beginning a requirement while attending to another part of the source."""
_AFTERTHOUGHT = 10.0
_USUAL_TOKEN = 0.4
_A_TOKEN_OFF = 1.0
_WORTH_OF_MEETING = 8.0
_MARGIN_BEFORE = 4.0
"""Just before a requirement, unlikely articles stay in the beam: the word that follows may want one."""


class Cue(NamedTuple):
    """What the draft tells of one requirement."""

    due: int
    """Where it belongs, in tokens after the start token."""
    missed: bool = False
    columns: tuple[int, ...] = ()
    """The task's source tokens that it translates, if the draft has another word for them."""


class Shunned(NamedTuple):
    """How an offending word of the draft begins."""

    place: int
    letters: str
    earlier: int
    """How often the draft has those letters before it, as it does before a repetition."""


@dataclass(frozen=True)
class Guide:
    requirements: Requirements
    cues: Sequence[Cue | None]
    """None for a requirement that is waived."""
    shunned: Sequence[Shunned]
    lags: Sequence[int]
    """Of the task's heads."""
    longest: int | None = None
    """Each token past this many costs as a late one does."""


class _Path(NamedTuple):
    hypothesis: Hypothesis
    text: str
    parent: int = 0
    lacking: tuple[int, ...] = ()
    """The requirements that were not met when it was last judged."""
    offences: int = 0
    detours: float = 0.0
    """All its other costs."""
    spelling: int = 0
    """How many letters the requirement has that it is spelling."""
    own_word: bool = False
    """Whether its last token began a word that meets no requirement."""

    @property
    def value(self) -> float:
        return self.hypothesis.log_prob - self.detours - _OFFENCE * self.offences

    @property
    def score(self) -> float:
        """Not the mean of its tokens: that would reward padding, over which a requirement's cost spreads."""
        return self.value + _USUAL_TOKEN * len(self.hypothesis.tokens)

    @property
    def progress(self) -> float:
        spelled = 1 - len(self.hypothesis.letters) / (self.spelling + 1) if self.spelling else 0
        return spelled - len(self.lacking)


class GuidedBeam(Beam):
    def __init__(self, guide: Guide, task: Task, settings: SearchSettings) -> None:
        super().__init__(task, settings)
        self.width, self._guide = max(_WIDTH, settings.beam), guide
        self._lagging = np.array(guide.lags, bool)
        self._rivalled = [list(cue.columns) for cue in guide.cues if cue and cue.columns]
        self._paths = [self._judged(_Path(self.live[0], task.target.spelled(task.forced[1:])))]
        self._ended: list[_Path] = []
        self._spell: Speller

    @property
    def best(self) -> Hypothesis:
        return max(self._ended, key=lambda path: (path.progress, path.score)).hypothesis

    def explore(self, spell: Speller) -> None:
        self._spell = spell

    def advance(self, candidates: Sequence[Candidates], attention: Sequence[Sequence[Floats]]) -> None:
        task, length = self.task, len(self.live[0].tokens) + 1
        options = []
        for parent, (path, read) in enumerate(zip(self._paths, attention, strict=True)):
            ranked = sorted(candidates[parent], reverse=True)
            would_end = ranked[0][1] == task.end
            costs = self._lateness(path) + self._rivalry(path, read)
            costs += _AFTERTHOUGHT * bool(would_end and path.lacking and path.text.endswith((".", "?", "!")))
            path = path._replace(parent=parent, detours=path.detours + costs)
            options += self._continuations(path, ranked, read)
            if not path.hypothesis.letters:
                options += self._beginnings(path, would_end, read)
        going: list[_Path] = []
        for path in self._undominated(options):
            ends = path.hypothesis.tokens[-1] == task.end or length >= task.max_length
            (self._ended if ends else going).append(path)
        if self._ended:
            floor = max(path.score for path in self._ended) - _USUAL_TOKEN
            going = [path for path in going if path.score >= floor and len(self._ended) < self.width]
        elif not going:
            self._ended = [self._step(path, 0.0, task.end, attention[0]) for path in self._paths[:1]]
        self._paths = going
        self.live = [path.hypothesis for path in going]

    def _continuations(self, path: _Path, ranked: Candidates, read: Sequence[Floats]) -> list[_Path]:
        """Judging takes time, so it stops at the first candidate that cannot come near the best."""
        task, found, best, margin = self.task, [], -np.inf, self._margin(path)
        may_end = not path.lacking and len(path.hypothesis.tokens) >= task.min_length
        for log_prob, token in ranked:
            if path.value + log_prob < best - margin:
                break
            if token == task.end and not may_end:
                continue
            found.append(self._step(path, log_prob, token, read))
            # A token that undoes a requirement, as `5` does after `12`, sets no standard.
            if len(found[-1].lacking) <= len(path.lacking):
                best = max(best, found[-1].value)
        return found

    def _beginnings(self, path: _Path, would_end: bool, read: Sequence[Floats]) -> list[_Path]:
        position, found, begun = self._position(path), [], set()
        for index in path.lacking:
            cue, text = self._guide.cues[index], self._guide.requirements.all[index].text
            if not cue or text in begun or (cue.due - position > 2 * _SLACK * cue.missed and not would_end):
                continue
            begun.add(text)
            cost = _A_TOKEN_OFF * min(max(0, cue.due - position - 1), 2 * _SLACK)
            if cue.columns and not self._lagging.all():
                cost += _LOOKING_AWAY * (1 - read[-1][~self._lagging][:, list(cue.columns)].sum(1).max())
            for letters in _spellings(text, path.text):
                hypothesis = replace(path.hypothesis, letters=letters)
                start = path._replace(
                    hypothesis=hypothesis, detours=path.detours + cost, spelling=len(letters)
                )
                ways = sorted(self._spell(path.parent, letters), reverse=True)[:_WAYS_TO_BEGIN]
                found += [self._step(start, log_prob, token, read) for log_prob, token in ways]
        return found

    def _step(self, path: _Path, log_prob: float, token: int, read: Sequence[Floats]) -> _Path:
        task, before = self.task, path.hypothesis
        hypothesis = self._extended(before, token, before.log_prob + log_prob, read)
        if token == task.end:
            return path._replace(hypothesis=hypothesis)
        piece = task.target.spelled([token])
        text, detours, own_word = path.text + piece, path.detours, False
        if not before.letters:
            own_word = piece.strip()[:1].isalnum() and not (piece[0].isalnum() and path.text[-1:].isalnum())
            detours += _RIVAL * self._begins_an_offence(path, text)
            detours += _OFFENCE * (not task.may_loop and ends_in_a_loop(hypothesis.tokens))
        path = path._replace(hypothesis=hypothesis, text=text, detours=detours, own_word=own_word)
        return path if hypothesis.letters else self._judged(path._replace(spelling=0))

    def _judged(self, path: _Path) -> _Path:
        places, offences = self._guide.requirements.judge(path.text)
        lacking = tuple(at for at, place in enumerate(places) if not place and self._guide.cues[at])
        own_word = path.own_word and len(lacking) >= len(path.lacking)
        return path._replace(lacking=lacking, offences=len(offences), own_word=own_word)

    def _rivalry(self, path: _Path, read: Sequence[Floats]) -> float:
        """What the last token translated is known only now that the decoder has read it."""
        if not (path.own_word and self._rivalled):
            return 0.0
        attention = np.where(self._lagging[:, None], read[-1], path.hypothesis.attention[-1]).mean(0)
        share = max(attention[columns].sum() for columns in self._rivalled)
        return _RIVAL * float(np.clip(4 * share - 1, 0, 1))

    def _begins_an_offence(self, path: _Path, text: str) -> bool:
        """Refusing only a word's last token would leave the model to misspell it."""
        return any(
            abs(self._position(path) - place) < 3 * _SLACK
            and text.count(letters) > max(earlier, path.text.count(letters))
            for place, letters, earlier in self._guide.shunned
        )

    def _lateness(self, path: _Path) -> float:
        position, longest = self._position(path), self._guide.longest
        late = sum(position > cue.due + _SLACK for cue in self._missed(path)) - bool(path.spelling)
        return _A_TOKEN_OFF * (max(0, late) + (longest is not None and position > longest))

    def _margin(self, path: _Path) -> float:
        waiting = any(-1 <= cue.due - self._position(path) <= _SLACK for cue in self._missed(path))
        return max(_MARGIN_BEFORE * bool(waiting or path.spelling), self._settings.margin)

    def _missed(self, path: _Path) -> list[Cue]:
        return [cue for index in path.lacking if (cue := self._guide.cues[index]) and cue.missed]

    def _position(self, path: _Path) -> int:
        return len(self.task.forced) - 1 + len(path.hypothesis.tokens)

    def _undominated(self, options: list[_Path]) -> list[_Path]:
        """The furthest of all, then the best with each set of requirements, then those that promise most."""
        kept: list[tuple[bool, bool, float, _Path]] = []
        seen = set()
        best: dict[frozenset[int], float] = {}
        for path in sorted(options, key=lambda path: (path.progress, path.value), reverse=True):
            state = path.hypothesis.tokens[-self._settings.context :], path.hypothesis.letters, path.lacking
            lacking = frozenset(path.lacking)
            standard = max((value for other, value in best.items() if other <= lacking), default=-np.inf)
            if state not in seen and path.value >= standard - self._margin(path):
                leads = path.value > standard and not path.spelling
                kept.append((bool(kept), not leads, -path.value - _WORTH_OF_MEETING * path.progress, path))
                best[lacking] = max(best.get(lacking, -np.inf), path.value)
            seen.add(state)
        return [path for *_, path in sorted(kept, key=lambda entry: entry[:3])[: self.width]]


def _spellings(text: str, written: str) -> list[str]:
    """As a new word and, after a quotation mark or for a symbol, joined to what is written."""
    if not any(map(str.isalnum, written)) and text.split()[0].isalpha() and text.split()[0].islower():
        text = text[0].upper() + text[1:]
    letters = WORD_START.join(text.split())
    if written.endswith(" "):
        return [letters]
    joins = written.endswith(_OPENING) or (written and not (text[0].isalnum() and written[-1].isalnum()))
    return [WORD_START + letters, *[letters] * bool(joins)]
