"""What speaks for or against a link, as numbers to be weighed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nmt.alignment.coverage import KeyCoverage
from nmt.alignment.lattice import ALONE, Links, Shape, Spans
from nmt.alignment.ragged import Reals, starts_of
from nmt.alignment.side import ENDINGS, Side

SHAPES: list[Shape] = [
    *[(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2)],
    *[(3, 3), (1, 4), (4, 1), (1, 5), (5, 1)],
]
Features = Iterator[tuple[str, Reals]]

_NAMES = np.array(["{}-{}".format(*sorted(shape)) for shape in SHAPES])
_KINDS = {name: name == _NAMES for name in sorted(_NAMES.tolist())}
_MOVE_OF = np.zeros((6, 6), np.intp)
_MOVE_OF[tuple(np.transpose(SHAPES))] = np.arange(len(SHAPES))
_USUAL_SHARES = np.array([*(0.75 * 0.1 ** (sum(shape) - 2) + 0.002 for shape in SHAPES), 0.03, 0.03])
_USUAL_SPREAD, _USUAL_RICHNESS = 1.0, 0.4
_LINKS_TOGETHER, _STRETCHES_SAMPLED = 24, 8
_LINKS_TO_BELIEVE, _ERRORS_TO_BELIEVE = 12, 30
"""What is usual counts as this many links, so that a short document is not judged by itself alone."""
_SHORT = 20


class Habits(NamedTuple):
    """Of the translators of these documents."""

    ratio: float
    """Target letters for each source letter."""
    spread: float = _USUAL_SPREAD
    leanings: Reals = np.zeros(len(SHAPES) + len(ALONE))
    """For each move, the log of how much more often they make it than others do."""
    richness: float = _USUAL_RICHNESS
    """How much a right link's words usually find, so that finding little can count against a link."""


class Evidence:
    """From the two texts alone: lengths, punctuation, and what both spell or pronounce alike."""

    def __init__(self, source: Side, target: Side) -> None:
        self.sides = source, target
        self._copies = {
            name: [
                KeyCoverage(
                    own, own.keys[name], other, other.keys[name], np.ones(len(other.keys[name].values))
                )
                for own, other in [(source, target), (target, source)]
            ]
            for name in ("number", "mark", "spelling", "sound", "long_sound")
        }
        self._lengths = [starts_of(side.lengths) for side in self.sides]
        self._root_tokens = [np.append(0, np.sqrt(side.tokens).cumsum()) for side in self.sides]
        self._stops = [starts_of(side.stops) for side in self.sides]
        self._brackets = [starts_of(side.open_brackets) for side in self.sides]
        self._counts = [_counts(side) for side in self.sides]
        self._seams = [_seams(side) for side in self.sides]

    def first_habits(self) -> Habits:
        """A missing part misleads the ratio of the totals, and merged sentences that of the means."""
        source, target = (side.lengths for side in self.sides)
        return Habits(float(sorted([1, target.sum() / source.sum(), target.mean() / source.mean()])[1]))

    def habits(self, sure: Links, move_counts: Reals, dictionary: Sequence[KeyCoverage]) -> Habits:
        source, target = (spans.total(running) for spans, running in zip(sure, self._lengths, strict=True))
        ratio = float((target.sum() + 200 * self.first_habits().ratio) / (source.sum() + 200))
        errors = np.minimum(self._length_errors(sure, ratio)[0], 4)
        spread = (errors.sum() + _ERRORS_TO_BELIEVE * _USUAL_SPREAD) / (len(errors) + _ERRORS_TO_BELIEVE)
        shares = (move_counts + _LINKS_TO_BELIEVE * _USUAL_SHARES) / (move_counts.sum() + _LINKS_TO_BELIEVE)
        return Habits(ratio, float(spread), np.log(shares / _USUAL_SHARES), self._richness(sure, dictionary))

    def lasting_features(self, links: Links) -> Features:
        """Those that no learning changes."""
        source, target = links
        moves = _MOVE_OF[source.sizes, target.sizes]
        for name, is_one in _KINDS.items():
            yield name, is_one[moves]
        endings = [side.endings[spans.end - 1] for side, spans in zip(self.sides, links, strict=True)]
        yield "other ending", endings[0] != endings[1]
        yield "same rare ending", (endings[0] == endings[1]) & (endings[0] > 0)
        small = [side.begins_small[spans.first] for side, spans in zip(self.sides, links, strict=True)]
        yield "other case", small[0] != small[1]
        unclosed = [spans.total(running) != 0 for spans, running in zip(links, self._brackets, strict=True)]
        yield "cuts brackets", np.add(*unclosed, dtype=np.float32)
        stops = np.abs(source.total(self._stops[0]) - target.total(self._stops[1]))
        yield "other stops", np.minimum(stops, 3)
        yield "same stops in a merge", (stops == 0) & (moves > 0)
        for name, running in self._counts[0].items():
            yield name, source.total(running) + target.total(self._counts[1][name])
        inner = [Spans(spans.first, spans.end - 1) for spans in links]
        for name, running in self._seams[0].items():
            yield name, inner[0].total(running) + inner[1].total(self._seams[1][name])
        for name, coverages in self._copies.items():
            yield f"{name} found", _found(links, *coverages)
        # Not for words: in a long document nearly every one has a look-alike somewhere.
        of_source, of_target = self._copies["number"]
        yield "number sought", source.total(of_source.known) + target.total(of_target.known)

    def learned_features(self, links: Links, habits: Habits, dictionary: Sequence[KeyCoverage]) -> Features:
        yield "leaning", habits.leanings[_MOVE_OF[links.source.sizes, links.target.sizes]]
        errors, lengths = self._length_errors(links, habits.ratio)
        errors /= habits.spread
        yield "length error", np.minimum(errors, 12)
        yield "log length error", np.log1p(errors**2)
        yield "squared length error", np.minimum(errors, 4) ** 2 / 4
        yield "log spread", np.full(len(errors), np.log(habits.spread))
        yield "log length", np.log(lengths)
        yield "dictionary found", _found(links, *dictionary)
        yield "finds expected", habits.richness * self._roots(links)

    def _richness(self, sure: Links, dictionary: Sequence[KeyCoverage]) -> float:
        firsts = range(0, len(sure.source.end), _LINKS_TOGETHER)
        roots = _LINKS_TO_BELIEVE * 4.0
        found = roots * _USUAL_RICHNESS
        for first in firsts[:: 1 + len(firsts) // _STRETCHES_SAMPLED]:
            links = sure.at(slice(first, first + _LINKS_TOGETHER))
            # Links that lie far apart would need a large table.
            if sum(spans.window.stop - spans.window.start for spans in links) < 10 * _LINKS_TOGETHER:
                roots += self._roots(links).sum()
                for coverages in dictionary, self._copies["sound"], self._copies["long_sound"]:
                    found += _found(links, *coverages).sum()
        return found / roots

    def shared(self, links: Links, dictionary: Sequence[KeyCoverage]) -> Reals:
        """How much the two sides have in common that chance seldom brings about."""
        each = dictionary, self._copies["number"], self._copies["long_sound"]
        return np.sum([_found(links, *coverages) for coverages in each], 0)

    def _roots(self, links: Links) -> Reals:
        return links.source.total(self._root_tokens[0]) + links.target.total(self._root_tokens[1])

    def _length_errors(self, links: Links, ratio: float) -> tuple[Reals, Reals]:
        """Gale and Church: the difference of two lengths grows as the root of their sum."""
        source = links.source.total(self._lengths[0]) * ratio**0.5
        target = links.target.total(self._lengths[1]) / ratio**0.5
        lengths = source + target + _SHORT
        return np.abs(source - target) / np.sqrt(lengths), lengths


def _found(links: Links, of_source: KeyCoverage, of_target: KeyCoverage) -> Reals:
    return of_source(*links) + of_target(*links[::-1])


def _counts(side: Side) -> dict[str, np.ndarray]:
    """Running counts of what makes a sentence likelier to be linked, or to be left alone."""
    return {
        "tokens": starts_of(side.tokens) / 20,
        "log tokens": np.append(0, np.log(side.tokens).cumsum()),
        "numbers": side.keys["number"].starts,
        "fragments": starts_of(side.is_fragment),
        "wordless": starts_of(side.is_wordless),
        "open ends": starts_of(side.endings == len(ENDINGS) - 1),
    }


def _seams(side: Side) -> dict[str, np.ndarray]:
    """Running counts of the kinds of place between two sentences, which a link may span."""
    seams = {f"spans {name}": side.endings == number for number, name in enumerate(ENDINGS) if number}
    seams["spans small letter"] = np.append(side.begins_small[1:], False)
    seams["spans abbreviation"] = side.ends_short
    seams["spans paragraphs"] = np.append(side.begins_paragraph[1:], False)
    return {name: starts_of(is_one) for name, is_one in seams.items()}
