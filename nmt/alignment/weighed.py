"""Aligning by weighed evidence: once, and again with what the surest links have taught."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from nmt.alignment.coarse import rough_path, unit
from nmt.alignment.corridor import Corridor
from nmt.alignment.dictionary import learn_dictionary
from nmt.alignment.evidence import SHAPES, Evidence, Features
from nmt.alignment.lattice import BLOCK_DIAGONALS, Lattice, Links, Spans, other_moves
from nmt.alignment.meanings import Likeness
from nmt.alignment.ragged import Ints, Ragged, Reals
from nmt.alignment.side import borders_of

Weights = Mapping[str, float]
Advance = Callable[[int], None]
"""Is told for how many more sentences the work is done."""

_RADIUS, _RADIUS_AT_ANCHORS = 4, 3
_TAUGHT_FROM, _ANCHORED_FROM = 0.6, 0.8
_ROOM_FOR_DOUBT = 8
"""The corridor is laid anew if a path between two anchors could stray further from it than this."""
_MOST_WIDENINGS, _BETWEEN_ANCHORS = 4, 3
_LEAST_COSINE, _LEAST_SHARED = 0.65, 0.7
_HASHED_WIDTH = 512
_USUAL_PASSES = 3


class Aligning:
    """What is known of some documents so far. With a `likeness`, the encoder's evidence counts too."""

    def __init__(
        self,
        evidence: Evidence,
        given: Sequence[Ragged],
        likeness: Likeness | None,
        weights: Weights,
        advance: Advance = lambda sentences: None,
    ) -> None:
        self.evidence, self.given, self.likeness, self._weights = evidence, given, likeness, weights
        self._advance = advance
        self._borders = borders_of(*evidence.sides)
        nothing = Spans(*np.zeros((2, 0), np.intp))
        self._dictionary = learn_dictionary(evidence.sides, Links(nothing, nothing), given)
        self.habits = evidence.first_habits()
        self._anchored = -1
        source, target = [side.wholes for side in likeness.sides] if likeness else self._hashed_keys()
        self._lay(
            Corridor.around(rough_path(unit(source), unit(target), self._borders), _RADIUS, self._borders)
        )

    def result(self) -> tuple[Links, Reals]:
        """The links whose confidences have the greatest product, and those confidences."""
        if self.likeness:
            # Beside encoding, a further pass costs nothing.
            self.learn()
        for _ in range(_MOST_WIDENINGS):
            if not self.learn():
                break
        confidences = self.lattice.confidences(self.lattice.chances(self.scores()))
        path = self.lattice.best_path(np.log(confidences))
        return self.lattice.links(*path), confidences[path]

    def learn(self) -> bool:
        """A dictionary and the translator's habits. Tells whether the corridor has changed too."""
        chances = self.lattice.chances(self.scores())
        points, moves = np.nonzero(chances[:, : len(SHAPES)] > _TAUGHT_FROM)
        sure = self.lattice.links(points, moves)
        self._dictionary = learn_dictionary(self.evidence.sides, sure, self.given)
        self.habits = self.evidence.habits(sure, self.lattice.counts(chances), self._dictionary)
        # The encoder's rough path is sure enough.
        return not self.likeness and self._widen(_anchors(sure.at(chances[points, moves] > _ANCHORED_FROM)))

    def vouches_for(self, links: Links) -> bool:
        """Whether more than their lengths speaks for these pairs."""
        if self.likeness:
            return bool(self.likeness.cosines(links).mean() >= _LEAST_COSINE)
        return bool(self.evidence.shared(links, self._dictionary).mean() >= _LEAST_SHARED)

    def lasting_features(self, links: Links) -> Features:
        yield from self.evidence.lasting_features(links)
        if self.likeness:
            yield from self.likeness.features(links)

    def learned_features(self, links: Links) -> Features:
        return self.evidence.learned_features(links, self.habits, self._dictionary)

    def lone_features(self) -> Features:
        """Of the moves that are no links."""
        leanings = self.habits.leanings[len(SHAPES) :]
        yield "alone", other_moves(1, 0, 0)
        yield "leaning alone", other_moves(leanings, leanings, 0)
        yield "gap", other_moves(0, 1, 0)
        yield "in a gap", other_moves(0, 0, 1)

    def scores(self) -> Reals:
        scores = self._lasting_scores + self._link_scores(self.learned_features)
        scores[:, len(SHAPES) :] = self._weighed(self.lone_features())
        return scores

    def _lay(self, corridor: Corridor) -> None:
        self.lattice = Lattice(corridor, self._borders, SHAPES)
        self._lasting_scores = self._link_scores(self.lasting_features)

    def _link_scores(self, features: Callable[[Links], Features]) -> Reals:
        def score(links: Links) -> Reals:
            self._advance(BLOCK_DIAGONALS // _USUAL_PASSES)
            return self._weighed(features(links))

        return self.lattice.scored(score)

    def _weighed(self, features: Features) -> Reals:
        names, values = zip(*features, strict=True)
        weights = [self._weights.get(name, 0) for name in names]
        return np.array(weights, np.float32) @ np.array(values, np.float32)

    def _widen(self, anchors: Ints) -> bool:
        """Where no links are sure the path may lie elsewhere. It gives up once that brings no new anchors."""
        wide, narrow = Corridor.through(anchors, _RADIUS_AT_ANCHORS, self._borders), self.lattice.corridor
        beyond = np.maximum(narrow.low - wide.low, wide.high - narrow.high).max() - _RADIUS_AT_ANCHORS
        if beyond <= _ROOM_FOR_DOUBT or len(anchors) <= 1.02 * self._anchored:
            return False
        self._anchored = len(anchors)
        self._lay(wide)
        return True

    def _hashed_keys(self) -> list[Reals]:
        """A vector for each sentence, of the keys that both sides have, the rare ones counting most."""
        sides = self.evidence.sides
        vectors = [np.zeros((len(side.lengths), _HASHED_WIDTH), np.float32) for side in sides]
        for name in "number", "spelling", "long_sound":
            keys = [side.keys[name] for side in sides]
            kinds = 1 + max(own.values.max(initial=0) for own in keys)
            counts = np.array([np.bincount(own.values, minlength=kinds) for own in keys])
            most = np.maximum(counts.max(0), 1)
            draw = np.random.default_rng(kinds)
            weights = counts.min(0) / most * np.log1p(len(vectors[0]) / most) * draw.choice([-1, 1], kinds)
            places = draw.integers(_HASHED_WIDTH, size=kinds)
            for own, vector in zip(keys, vectors, strict=True):
                np.add.at(
                    vector, (own.row_of_value, places[own.values]), weights.astype(np.float32)[own.values]
                )
        return vectors


def _anchors(sure: Links) -> Ints:
    """The points in the midst of four sure links with hardly anything between them."""
    ends = np.column_stack([spans.end for spans in sure])
    joins = (sure.source.first + sure.target.first)[1:] - ends[:-1].sum(1) <= _BETWEEN_ANCHORS
    return ends[1:-2][joins[:-2] & joins[1:-1] & joins[2:]]
